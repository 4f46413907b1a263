package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Cells;

/** Sorts lists of distinct columns that lie off the heap. It needs at most 1 MiB of the heap. */
final class ColumnSorter {
  private static final int MOST_ON_HEAP = 1 << 16;

  /** A bitmap beats comparisons for so many columns, if they average this many to a word. */
  private static final int LEAST_FOR_BITMAP = 24;

  private static final int LEAST_PER_WORD = 4;

  // The last list, as it was given and in order.
  private int[] given = {};
  private int[] sorted = {};
  private int size;

  /** One bit for each column. It is all zeros between calls. */
  private long[] bitmap = {};

  /** Writes the list's first {@code count} ints, in ascending order, from a position. */
  void sort(Cells list, int count, Cells target, long position) {
    if (count > MOST_ON_HEAP) {
      int lower = partition(list, count);
      sort(list, lower, target, position);
      Cells upper = new Cells(list.segment.asSlice((long) lower * Integer.BYTES));
      sort(upper, count - lower, target, position + lower);
    } else if (count > 0) {
      if (!isLastShifted(list, count)) {
        sortOnHeap(list, count);
      }
      int shift = list.getInt(0) - given[0];
      for (long k = 0; k < count; k = Cells.next(k)) {
        target.setInt(position + k, sorted[(int) k] + shift);
      }
    }
  }

  /** Returns whether a list is the last one plus a constant, as in most rows of a grid. */
  private boolean isLastShifted(Cells list, int count) {
    if (count != size) {
      return false;
    }
    int shift = list.getInt(0) - given[0];
    long k = 1;
    while (k < count && list.getInt(k) - given[(int) k] == shift) {
      k = Cells.next(k);
    }
    return k == count;
  }

  private void sortOnHeap(Cells list, int count) {
    if (given.length < count) {
      given = new int[Math.min(2 * count, MOST_ON_HEAP)];
      sorted = new int[given.length];
      bitmap = new long[given.length];
    }
    size = count;
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (long k = 0; k < count; k = Cells.next(k)) {
      int column = list.getInt(k);
      given[(int) k] = column;
      sorted[(int) k] = column;
      least = Math.min(least, column);
      most = Math.max(most, column);
    }
    int words = (most - least) / Long.SIZE + 1;
    if (count >= LEAST_FOR_BITMAP && words <= count / LEAST_PER_WORD) {
      sortByBitmap(least, words);
    } else {
      Arrays.sort(sorted, 0, count);
    }
  }

  private void sortByBitmap(int least, int words) {
    for (int k = 0; k < size; k++) {
      int offset = given[k] - least;
      bitmap[offset >>> 6] |= 1L << offset;
    }
    for (int word = 0, k = 0; word < words; word++) {
      for (long bits = bitmap[word]; bits != 0; bits &= bits - 1) {
        sorted[k++] = least + word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
      bitmap[word] = 0;
    }
  }

  /** Moves the columns in the lower half of their span to the front, and returns their count. */
  private static int partition(Cells list, int count) {
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (int k = 0; k < count; k++) {
      least = Math.min(least, list.getInt(k));
      most = Math.max(most, list.getInt(k));
    }
    int middle = (least + most) >>> 1;
    int lower = 0;
    for (int k = 0; k < count; k++) {
      int column = list.getInt(k);
      list.setInt(k, list.getInt(lower));
      list.setInt(lower, column);
      lower += (column - middle - 1) >>> 31;
    }
    return lower;
  }
}
