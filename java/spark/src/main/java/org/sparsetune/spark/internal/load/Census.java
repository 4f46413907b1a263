package org.sparsetune.spark.internal.load;

import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.sparsetune.spark.internal.local.Chunk;

/** Counts entries by bins of rows, from which the rows are cut into blocks of equal weight. */
final class Census {
  private static final int MAX_BINS = 1 << 16;

  private final int rows;
  private final int shift;

  /** The bins, and last the lines of a file. */
  private final long[] counts;

  private Census(int rows, int shift, long[] counts) {
    this.rows = rows;
    this.shift = shift;
    this.counts = counts;
  }

  /** Runs a job, which fails if an entry lies outside the matrix. */
  static Census of(JavaRDD<Chunk> chunks, int rows, int cols) {
    int shift = Integer.SIZE - Integer.numberOfLeadingZeros(rows / MAX_BINS);
    int length = (rows >> shift) + 2;
    if (chunks.getNumPartitions() == 0) {
      return new Census(rows, shift, new long[length]);
    }
    return new Census(
        rows,
        shift,
        chunks
            .mapPartitions(
                part -> {
                  Census census = new Census(rows, shift, new long[length]);
                  part.forEachRemaining(chunk -> census.add(chunk, cols));
                  return List.of(census.counts).iterator();
                })
            .treeReduce(
                (sums, more) -> {
                  Arrays.setAll(sums, bin -> sums[bin] + more[bin]);
                  return sums;
                }));
  }

  private void add(Chunk chunk, int cols) {
    for (int k = 0; k < chunk.size; k++) {
      int row = chunk.rows[k];
      int column = chunk.columns[k];
      if (row < 0 || row >= rows || column < 0 || column >= cols) {
        throw new IllegalArgumentException(
            "entry (%d, %d) is outside a %d x %d matrix; indices start at 0"
                .formatted(row, column, rows, cols));
      }
      counts[row >> shift]++;
    }
    counts[counts.length - 1] += chunk.lines;
  }

  long lines() {
    return counts[counts.length - 1];
  }

  long entries() {
    return LongStream.of(counts).sum() - lines();
  }

  /** Returns the first row of each of at most {@code blocks} blocks, then the row count. */
  int[] cut(int blocks) {
    SortedSet<Integer> starts = new TreeSet<>(List.of(0));
    double share = (double) entries() / blocks;
    long before = 0;
    for (int bin = 0;
        (long) bin << shift < rows && starts.size() < blocks;
        before += counts[bin++]) {
      // A bin goes to the side on which its middle lies.
      if (before + counts[bin] / 2.0 > share * starts.size()) {
        starts.add(bin << shift);
      }
    }
    return IntStream.concat(starts.stream().mapToInt(Integer::intValue), IntStream.of(rows))
        .toArray();
  }
}
