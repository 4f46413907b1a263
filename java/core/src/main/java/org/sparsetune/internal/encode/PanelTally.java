package org.sparsetune.internal.encode;

import java.util.EnumMap;
import java.util.Map;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;

/** How many of a panel's entries went to each layout. */
public record PanelTally(int firstRow, int rows, Map<Layout, Long> entries) {
  PanelTally(int firstRow, int rows) {
    this(firstRow, rows, new EnumMap<>(Layout.class));
  }

  /**
   * Tiles that read the work buffer span panels, so {@link #countRestAsPacked} accounts for them.
   */
  void count(Tile tile) {
    if (!tile.has(Tile.FROM_WORK) && tile.entries() > 0) {
      entries.merge(tile.layout(), (long) tile.entries(), Long::sum);
    }
  }

  /** Counts as packed whatever no tile has claimed of {@code size} entries. */
  void countRestAsPacked(long size) {
    long rest = size;
    for (long counted : entries.values()) {
      rest -= counted;
    }
    if (rest > 0) {
      entries.put(Layout.PACK, rest);
    }
  }
}
