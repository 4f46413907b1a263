package org.sparsetune.internal.format.symmetric;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.sparsetune.internal.format.tile.Entries;

/** The few entries of a nearly symmetric matrix that found no twin. They come in any order. */
final class StrayEntries {
  private record Entry(int row, int column, int source) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      return row != other.row ? row - other.row : column - other.column;
    }
  }

  private final List<Entry> entries = new ArrayList<>();

  void add(int row, int column, int source) {
    entries.add(new Entry(row, column, source));
  }

  /** Replaces some rows by these entries, which it then forgets. */
  void moveTo(Entries rows) {
    Collections.sort(entries);
    rows.clear();
    rows.reserve(entries.size());
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      rows.add(entry.column, entry.source);
      if (i + 1 == entries.size() || entries.get(i + 1).row != entry.row) {
        rows.endRow(entry.row);
      }
    }
    entries.clear();
  }
}
