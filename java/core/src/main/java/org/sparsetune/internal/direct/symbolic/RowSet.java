package org.sparsetune.internal.direct.symbolic;

import java.util.Arrays;

/** The rows of one front as a set of bits, which sorts them and tells each one's place. */
final class RowSet {
  private final long[] words;
  private final int[] rowsBefore;
  private final int[] used;
  private int usedCount;

  RowSet(int rows) {
    words = new long[Math.ceilDiv(rows, Long.SIZE)];
    rowsBefore = new int[words.length];
    used = new int[words.length];
  }

  void add(int row) {
    int word = row >>> 6;
    if (words[word] == 0) {
      used[usedCount++] = word;
    }
    words[word] |= 1L << row;
  }

  void addAll(int from, int to) {
    for (int row = from; row != to; row++) {
      add(row);
    }
  }

  /** Returns the rows in ascending order. */
  int[] sorted() {
    Arrays.sort(used, 0, usedCount);
    int count = 0;
    for (int k = 0; k < usedCount; k++) {
      rowsBefore[used[k]] = count;
      count += Long.bitCount(words[used[k]]);
    }
    int[] rows = new int[count];
    for (int k = 0, next = 0; k < usedCount; k++) {
      for (long bits = words[used[k]]; bits != 0; bits &= bits - 1) {
        rows[next++] = used[k] * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return rows;
  }

  /** Returns where a row is in the last result of {@link #sorted}. */
  int placeOf(int row) {
    return rowsBefore[row >>> 6] + Long.bitCount(words[row >>> 6] & ((1L << row) - 1));
  }

  void clear() {
    while (usedCount > 0) {
      words[used[--usedCount]] = 0;
    }
  }
}
