package org.sparsetune.internal.encode;

import java.util.Set;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.hardware.Caches;

/**
 * What an encoding is made for.
 *
 * @param layouts those that the back end runs
 * @param taskEntries the most entries that an ordinary task should hold
 * @param streaming whether the matrix comes from beyond the private caches on each call
 * @param fewValues whether value dictionaries are likely, which makes padding nearly free
 */
public record Target(
    int threads,
    Caches caches,
    Set<Layout> layouts,
    int taskEntries,
    boolean streaming,
    boolean fewValues) {
  /** Short enough to balance threads and not to hold up a garbage collection. */
  public static final int TASK_ENTRIES = 1 << 18;

  boolean runs(Layout layout) {
    return layouts.contains(layout);
  }

  int prefetchFlag() {
    return streaming ? Tile.PREFETCH : 0;
  }
}
