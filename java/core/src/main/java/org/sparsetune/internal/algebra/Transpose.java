package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/**
 * The transpose of a matrix, by a counting sort. The rows are cut into parts. Each part counts its
 * entries in every column, and so learns where its own go.
 */
public final class Transpose implements AutoCloseable {
  private static final int MIN_PART_ENTRIES = 1 << 13;

  private static final int PIECE = 1 << 12;

  private final Csr matrix;

  private final int parts;
  private final int[] firstRow;
  private final OffHeap block;

  /** Counts the entries. The parts' counters take at most about as much memory as the result. */
  private Transpose(Csr matrix, int threads) {
    this.matrix = matrix;

    long affordable = 1 + 2 * matrix.nonzeros() / (matrix.cols() + 1L);
    parts =
        Math.clamp(
            Math.min(affordable, matrix.nonzeros() / MIN_PART_ENTRIES),
            1,
            Workers.members(threads));
    firstRow =
        Partition.cut(
            matrix.rows(), matrix::rowStart, parts, part -> matrix.nonzeros() * part / parts, 1);
    block = OffHeap.allocate((long) parts * matrix.cols() * Long.BYTES);
  }

  public static Csr of(Csr matrix, int threads) {
    try (TwoPassBuilder builder = new TwoPassBuilder(matrix.cols(), matrix.rows());
        Transpose transpose = new Transpose(matrix, threads)) {
      transpose.count();
      transpose.setLengths(builder);
      transpose.scatter(
          new CsrCells(builder.allocate(matrix.view().values() != null, threads)), true);
      return builder.finish();
    }
  }

  /** Returns the same on a pattern that {@link #of} made earlier, from a matrix with this one's. */
  public static Csr on(Pattern transposed, Csr matrix, int threads) {
    try (Transpose transpose = new Transpose(matrix, threads)) {
      transpose.count();
      return Csr.on(
          transposed, values -> transpose.scatter(new CsrCells(transposed, values), false));
    }
  }

  /** Returns a long for each column: first the part's count, and later its next free position. */
  private Cells counters(int part) {
    long bytes = (long) matrix.cols() * Long.BYTES;
    return new Cells(block.segment().asSlice(part * bytes, bytes));
  }

  private void count() {
    Workers.run(
        (part, _) ->
            count(
                counters(part),
                matrix.rowStart(firstRow[part]),
                matrix.rowStart(firstRow[part + 1])),
        0,
        parts,
        parts);
  }

  private void count(Cells counts, long from, long to) {
    int[] piece = new int[(int) Math.min(PIECE, to - from)];
    for (long at = from; at < to; at += PIECE) {
      int length = (int) Math.min(PIECE, to - at);
      matrix.view().readColumns(at, piece, 0, length);
      count(counts, piece, length);
    }
  }

  private static void count(Cells counts, int[] columns, int length) {
    for (int k = 0; k < length; k++) {
      counts.setLong(columns[k], counts.getLong(columns[k]) + 1);
    }
  }

  private Partition columnRanges() {
    return new Partition(matrix.cols(), column -> (long) column * parts, parts);
  }

  private void setLengths(TwoPassBuilder builder) {
    Cells counts = new Cells(block.segment());
    int cols = matrix.cols();
    columnRanges()
        .run(
            (from, to, _) -> {
              for (int column = from; column < to; column++) {
                long length = 0;
                for (int part = 0; part < parts; part++) {
                  length += counts.getLong((long) part * cols + column);
                }
                builder.setLength(column, (int) length);
              }
            });
  }

  private void scatter(CsrCells target, boolean withColumns) {
    columnRanges().run((from, to, _) -> turnCountsIntoPositions(from, to, target));
    Workers.run((part, _) -> scatter(part, target, withColumns), 0, parts, parts);
  }

  private void turnCountsIntoPositions(int from, int to, CsrCells target) {
    Cells counts = new Cells(block.segment());
    for (int column = from; column < to; column++) {
      long position = target.rowStart(column);
      for (int part = 0; part < parts; part++) {
        long index = (long) part * matrix.cols() + column;
        long count = counts.getLong(index);
        counts.setLong(index, position);
        position += count;
      }
    }
  }

  /** Each loop here has one stream of misses, so that it waits for many of them at once. */
  private void scatter(int part, CsrCells target, boolean withColumns) {
    Cells next = counters(part);
    RowPanel panel = new RowPanel();
    long[] places = {};
    for (int row = firstRow[part]; row < firstRow[part + 1]; ) {
      row = panel.read(matrix, row, firstRow[part + 1]);
      places = places.length < panel.entries() ? new long[panel.columns.length] : places;
      takePlaces(next, panel.columns, places, panel.entries());
      for (int i = 0; withColumns && i < panel.rows; i++) {
        putRow(panel.first + i, places, panel.start[i], panel.start[i + 1], target.colIdx);
      }
      if (target.hasValues) {
        putValues(panel.values, places, panel.entries(), target.values);
      }
    }
  }

  private static void takePlaces(Cells next, int[] columns, long[] places, int count) {
    for (int k = 0; k < count; k++) {
      places[k] = next.getLong(columns[k]);
      next.setLong(columns[k], places[k] + 1);
    }
  }

  private static void putRow(int row, long[] places, int from, int to, Cells colIdx) {
    for (int k = from; k < to; k++) {
      colIdx.setInt(places[k], row);
    }
  }

  private static void putValues(double[] values, long[] places, int count, Cells target) {
    for (int k = 0; k < count; k++) {
      target.setDouble(places[k], values[k]);
    }
  }

  @Override
  public void close() {
    block.close();
  }
}
