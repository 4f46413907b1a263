package org.sparsetune.internal.matrix;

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

  /**
   * Returns where a row or column ends, counted from 0.
   *
   * @param start where it begins, counted from 0
   * @param next the pointer that follows its own
   */
  int check(int line, int start, long next) {
    long end = next - base;
    if (end < start || end > Math.min(indices, values)) {
      throw misplaced(line, start, end);
    }
    return (int) end;
  }

  private IllegalArgumentException misplaced(int line, int start, long end) {
    String found = "%s[%d] is %d, ".formatted(byRows ? "rowPtr" : "colPtr", line + 1, end + base);
    return new IllegalArgumentException(
        found
            + (end < start
                ? "less than the %d before it".formatted(start + base)
                : "but %s has %d entries and values has %d"
                    .formatted(byRows ? "colIdx" : "rowIdx", indices, values)));
  }
}
