package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Cells;

/** A + alpha B, on the union of both patterns. */
public record Sum(CsrCells a, double alpha, CsrCells b) {
  /** Returns the sum. If both patterns are equal, it shares A's. */
  public static Csr of(Csr a, double alpha, Csr b, int threads) {
    if (a.rows() != b.rows() || a.cols() != b.cols()) {
      throw new IllegalArgumentException(
          "a %s matrix cannot be added to a %s matrix".formatted(Checks.shape(b), Checks.shape(a)));
    }
    Sum sum = new Sum(new CsrCells(a), alpha, new CsrCells(b));
    Partition ranges = new Partition(a.rows(), row -> a.rowStart(row) + b.rowStart(row), threads);
    if (Patterns.areEqual(a.pattern(), b.pattern(), threads)) {
      return Csr.on(
          a.pattern(),
          values ->
              ranges.run(
                  (from, to, _) ->
                      sum.addValues(a.rowStart(from), a.rowStart(to), new Cells(values))));
    }
    try (TwoPassBuilder builder = new TwoPassBuilder(a.rows(), a.cols())) {
      ranges.run(
          (from, to, _) -> {
            for (int row = from; row < to; row++) {
              builder.setLength(row, sum.unionLength(row));
            }
          });
      CsrCells c = new CsrCells(builder.allocate(true));
      Cells values = c.values;
      ranges.run(
          (from, to, _) -> {
            for (int row = from; row < to; row++) {
              sum.merge(row, c.colIdx, values, c.rowStart(row));
            }
          });
      return builder.finish();
    }
  }

  private void addValues(long from, long to, Cells values) {
    for (long k = from; k < to; k++) {
      values.setDouble(k, a.value(k) + alpha * b.value(k));
    }
  }

  private int unionLength(int row) {
    long i = a.rowStart(row);
    long j = b.rowStart(row);
    long endA = a.rowEnd(row);
    long endB = b.rowEnd(row);
    int steps = 0;
    for (; i < endA && j < endB; steps++) {
      int gap = a.column(i) - b.column(j);
      i += (gap - 1) >>> 31;
      j += ~gap >>> 31;
    }
    return (int) (steps + (endA - i) + (endB - j));
  }

  private void merge(int row, Cells colIdx, Cells values, long k) {
    long i = a.rowStart(row);
    long j = b.rowStart(row);
    long endA = a.rowEnd(row);
    long endB = b.rowEnd(row);
    for (; i < endA || j < endB; k = Cells.next(k)) {
      int columnA = i < endA ? a.column(i) : Integer.MAX_VALUE;
      int columnB = j < endB ? b.column(j) : Integer.MAX_VALUE;
      // Adding -0 changes no value, and no sign of a zero.
      double termA = columnA <= columnB ? a.value(i++) : -0.0;
      double termB = columnB <= columnA ? alpha * b.value(j++) : -0.0;
      colIdx.setInt(k, Math.min(columnA, columnB));
      values.setDouble(k, termA + termB);
    }
  }
}
