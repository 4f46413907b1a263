package org.sparsetune;

import java.util.function.IntToLongFunction;

/** Checks the row or column pointers of compressed input as they are read. */
record Pointers(
    boolean byRows,
    int lines,
    int base,
    long length,
    IntToLongFunction pointer,
    long indices,
    long values) {
  Pointers {
    String name = byRows ? "rowPtr" : "colPtr";
    if (length <= lines) {
      throw new IllegalArgumentException(
          "%s has %d entries, but %d %s need %d"
              .formatted(name, length, lines, byRows ? "rows" : "columns", lines + 1L));
    }
    if (pointer.applyAsLong(0) != base) {
      throw new IllegalArgumentException(
          "%s[0] is %d, but indices start at %d".formatted(name, pointer.applyAsLong(0), base));
    }
  }

  /** Returns where a row or column ends that begins at {@code start}, both counted from 0. */
  int end(int line, int start) {
    long end = pointer.applyAsLong(line + 1) - base;
    if (end >= start && end <= Math.min(indices, values)) {
      return (int) end;
    }
    String found = "%s[%d] is %d, ".formatted(byRows ? "rowPtr" : "colPtr", line + 1, end + base);
    throw new IllegalArgumentException(
        found
            + (end < start
                ? "less than the %d before it".formatted(start + base)
                : "but %s has %d entries and values has %d"
                    .formatted(byRows ? "colIdx" : "rowIdx", indices, values)));
  }
}
