package org.sparsetune.internal.algebra;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.Pattern;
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

  private final Csr matrix;
  private final CsrCells source;
  private final int parts;
  private final int[] firstRow;
  private final OffHeap block;

  /** Counts the entries. The parts' counters take at most about as much memory as the result. */
  private Transpose(Csr matrix, int threads) {
    this.matrix = matrix;
    source = new CsrCells(matrix);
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
                source.rowStart(firstRow[part]),
                source.rowStart(firstRow[part + 1])),
        0,
        parts,
        parts);
  }

  private void count(Cells counts, long from, long to) {
    for (long k = from; k < to; k++) {
      int column = source.column(k);
      counts.setLong(column, counts.getLong(column) + 1);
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
    Workers.run(
        (part, _) -> {
          Cells next = counters(part);
          for (int row = firstRow[part], end = firstRow[part + 1]; row < end; row++) {
            scatterRow(
                row,
                next,
                withColumns ? target.colIdx : null,
                target.hasValues ? target.values : null);
          }
        },
        0,
        parts,
        parts);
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

  private void scatterRow(int row, Cells next, @Nullable Cells colIdx, @Nullable Cells values) {
    long start = source.rowStart(row);
    for (int k = 0, length = source.rowLength(row); k < length; k++) {
      int column = source.column(start + k);
      long position = next.getLong(column);
      next.setLong(column, position + 1);
      if (colIdx != null) {
        colIdx.setInt(position, row);
      }
      if (values != null) {
        values.setDouble(position, source.value(start + k));
      }
    }
  }

  @Override
  public void close() {
    block.close();
  }
}
