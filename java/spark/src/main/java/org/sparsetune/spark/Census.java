package org.sparsetune.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counts entries by bins of rows, from which the rows are cut into blocks of equal weight. */
final class Census implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_BINS = 1 << 16;

  private final int rows;
  private final int cols;
  private final int shift;
  private final long[] bins;
  long lines;

  Census(int rows, int cols) {
    this.rows = rows;
    this.cols = cols;
    shift = Integer.SIZE - Integer.numberOfLeadingZeros(rows / MOST_BINS);
    bins = new long[(rows >> shift) + 1];
  }

  Census add(Chunk chunk) {
    for (int k = 0; k < chunk.size; k++) {
      if (chunk.rows[k] < 0
          || chunk.rows[k] >= rows
          || chunk.columns[k] < 0
          || chunk.columns[k] >= cols) {
        throw new IllegalArgumentException(
            "entry ("
                + chunk.rows[k]
                + ", "
                + chunk.columns[k]
                + ") is outside a "
                + rows
                + " x "
                + cols
                + " matrix; indices start at 0");
      }
      bins[chunk.rows[k] >> shift]++;
    }
    lines += chunk.lines;
    return this;
  }

  Census merge(Census other) {
    Arrays.setAll(bins, bin -> bins[bin] + other.bins[bin]);
    lines += other.lines;
    return this;
  }

  long entries() {
    return LongStream.of(bins).sum();
  }

  /** Returns the first row of each of at most {@code blocks} blocks, then the row count. */
  int[] cut(int blocks) {
    SortedSet<Integer> starts = new TreeSet<>(List.of(0));
    double share = (double) entries() / blocks;
    long before = 0;
    for (int bin = 0; (long) bin << shift < rows && starts.size() < blocks; before += bins[bin++]) {
      // A bin goes to the side on which its middle lies.
      if (before + bins[bin] / 2.0 > share * starts.size()) {
        starts.add(bin << shift);
      }
    }
    return IntStream.concat(starts.stream().mapToInt(Integer::intValue), IntStream.of(rows))
        .toArray();
  }
}
