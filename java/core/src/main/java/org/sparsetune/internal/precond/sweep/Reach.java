package org.sparsetune.internal.precond.sweep;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.runtime.Cells;

/** The lowest and highest column of each eight rows, counting the rows' own. */
final class Reach {
  private static final int SAMPLES = 101;

  private final int[] lowest;
  private final int[] highest;

  Reach(CompressedRows matrix, int threads) {
    int slices = Math.ceilDiv(matrix.rows(), SweepOrder.HEIGHT);
    lowest = new int[slices];
    highest = new int[slices];
    Cells columns = new RowCells(matrix).colIdx;
    IntToLongFunction start =
        slice -> matrix.rowStart((int) Math.min(matrix.rows(), (long) slice * SweepOrder.HEIGHT));
    new Partition(slices, start, threads)
        .run(
            (from, to, _) -> {
              for (int slice = from; slice < to; slice++) {
                measure(slice, columns, start.applyAsLong(slice), start.applyAsLong(slice + 1));
              }
            });
  }

  private void measure(int slice, Cells columns, long from, long to) {
    int low = slice * SweepOrder.HEIGHT;
    int high = low;
    for (long k = from; k < to; k++) {
      low = Math.min(low, columns.getInt(k));
      high = Math.max(high, columns.getInt(k));
    }
    lowest[slice] = low;
    highest[slice] = high;
  }

  int lowest(int fromRow, int toRow) {
    return of(lowest, fromRow, toRow).min().orElse(Integer.MAX_VALUE);
  }

  int highest(int fromRow, int toRow) {
    return of(highest, fromRow, toRow).max().orElse(-1);
  }

  private static IntStream of(int[] bounds, int fromRow, int toRow) {
    return Arrays.stream(
        bounds, fromRow / SweepOrder.HEIGHT, Math.ceilDiv(toRow, SweepOrder.HEIGHT));
  }

  /** Returns how far the rows of a median slice reach to one side. */
  int typical() {
    return IntStream.range(0, lowest.length == 0 ? 0 : SAMPLES)
        .map(sample -> (int) ((long) sample * lowest.length / SAMPLES))
        .map(slice -> (highest[slice] - lowest[slice]) / 2)
        .sorted()
        .skip(SAMPLES / 2)
        .findFirst()
        .orElse(0);
  }
}
