package org.sparsetune.internal.order;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.runtime.Workers;

/**
 * A square pattern's entries by rows or by columns.
 *
 * @param crossing for each entry, the column that crosses its row, or the reverse
 * @param source where each entry's value is, or null if they are in order or were not asked for
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record EntryLines(int[] start, int[] crossing, int @Nullable [] source) {
  /** Each takes an int for each column, so there are no more than a row has entries. */
  private static final int MAX_STRETCHES = 32;

  /**
   * Returns the other lines, each in ascending order. Each stretch of these lines counts its
   * entries in each of those, and then knows where to put them.
   */
  public EntryLines transposed(boolean hasSources, int threads) {
    int n = start.length - 1;
    int most = Math.min(Workers.members(threads), Math.clamp(start[n] / (n + 1), 1, MAX_STRETCHES));
    Partition stretches = new Partition(n, line -> start[line], most, 1);
    int[][] next = new int[stretches.count()][];
    stretches.run((from, to, stretch) -> next[stretch] = counts(start[from], start[to]));
    int[] ends = new int[n + 1];
    Passes passes = new Passes(threads);
    passes.forEach(n, (from, to) -> stack(next, ends, from, to));
    Ints.accumulate(ends);
    EntryLines other =
        new EntryLines(ends, new int[start[n]], hasSources ? new int[start[n]] : null);
    stretches.run(
        (from, to, stretch) -> {
          for (int line = from; line != to; line++) {
            scatter(line, next[stretch], other);
          }
        });
    return other;
  }

  private int[] counts(int from, int to) {
    int[] counts = new int[start.length - 1];
    for (int k = from; k != to; k++) {
      counts[crossing[k]]++;
    }
    return counts;
  }

  /** Replaces each stretch's counts by those of the stretches before it, and adds them all up. */
  private static void stack(int[][] counts, int[] sums, int from, int to) {
    for (int[] own : counts) {
      for (int j = from; j != to; j++) {
        int count = own[j];
        own[j] = sums[j + 1];
        sums[j + 1] += count;
      }
    }
  }

  private void scatter(int line, int[] next, EntryLines other) {
    for (int k = start[line], end = start[line + 1]; k != end; k++) {
      int place = other.start[crossing[k]] + next[crossing[k]]++;
      other.crossing[place] = line;
      if (other.source != null) {
        other.source[place] = k;
      }
    }
  }
}
