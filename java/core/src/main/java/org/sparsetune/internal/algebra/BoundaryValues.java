package org.sparsetune.internal.algebra;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.TwoPassBuilder;

/**
 * Fixes some unknowns of A x = b at given values, by symmetric elimination. For a fixed x[j] = g,
 * column j times g moves to the right-hand side, and equation j becomes d x[j] = d g. Here d is
 * a[j][j], which keeps the matrix's scale and sign, or 1 where that is 0.
 */
public final class BoundaryValues {
  private final Csr matrix;
  private final CsrCells a;
  private final int[] unknowns;
  private final double[] values;
  private final double[] rhs;
  private final int threads;

  /** For each unknown, 1 more than its place in {@link #values}, or 0 if it is free. */
  private final int[] places;

  /** Checks the arguments. An unknown may be named twice, if both values are the same. */
  public BoundaryValues(Csr matrix, int[] unknowns, double[] values, double[] rhs, int threads) {
    Checks.square("fixing unknowns", matrix.rows(), matrix.cols());
    Checks.length("rhs", requireNonNull(rhs, "rhs").length, matrix.rows(), "rows");
    this.matrix = matrix;
    this.unknowns = Checks.indices("unknowns", unknowns, matrix.rows(), "rows");
    this.values = requireNonNull(values, "values").clone();
    this.rhs = rhs;
    this.threads = threads;
    if (values.length != unknowns.length) {
      throw new IllegalArgumentException(
          "unknowns has %d entries, but values has %d".formatted(unknowns.length, values.length));
    }
    a = new CsrCells(matrix);
    places = new int[matrix.rows()];
    for (int k = 0; k < unknowns.length; k++) {
      place(this.unknowns[k], k);
    }
  }

  private void place(int unknown, int k) {
    if (!Double.isFinite(values[k])) {
      throw new IllegalArgumentException(
          "values[%d], for unknown %d, is %s".formatted(k, unknown, values[k]));
    }
    if (isFixed(unknown) && fixedValue(unknown) != values[k]) {
      throw new IllegalArgumentException(
          "unknown %d is given two values, %s and %s"
              .formatted(unknown, fixedValue(unknown), values[k]));
    }
    places[unknown] = k + 1;
  }

  private boolean isFixed(int unknown) {
    return places[unknown] != 0;
  }

  private double fixedValue(int unknown) {
    return values[places[unknown] - 1];
  }

  private double pivot(int unknown) {
    double diagonal = a.entry(unknown, unknown);
    return diagonal == 0 ? 1 : diagonal;
  }

  /** Returns the new matrix. Eliminated entries stay stored, as zeros. */
  public Csr matrix() {
    try (Csr complete = withFixedDiagonalsStored()) {
      return RowValues.map(
          complete,
          (row, column, value) ->
              !isFixed(row) && !isFixed(column) ? value : row == column ? pivot(row) : 0,
          threads);
    }
  }

  private Csr withFixedDiagonalsStored() {
    int[] missing = Arrays.stream(unknowns).filter(i -> a.find(i, i) < 0).toArray();
    if (missing.length == 0) {
      return matrix.share();
    }
    try (TwoPassBuilder builder = new TwoPassBuilder(matrix.rows(), matrix.cols())) {
      Arrays.stream(missing).forEach(i -> builder.setLength(i, 1));
      CsrCells cells = new CsrCells(builder.allocate(false, threads));
      Arrays.stream(missing).forEach(i -> cells.colIdx.setInt(cells.rowStart(i), i));
      try (Csr diagonal = builder.finish()) {
        return Sum.of(matrix, 1, diagonal, threads);
      }
    }
  }

  /** Changes the right-hand side to go with the new matrix. */
  public void changeRightHandSide() {
    Partition.of(matrix, threads)
        .each(row -> rhs[row] = isFixed(row) ? pivot(row) * fixedValue(row) : lessFixedTerms(row));
  }

  /**
   * Changes the matrix itself and the right-hand side, visiting only the fixed rows and columns.
   * Nobody else may have seen the matrix, and its pattern must be symmetric, with a whole diagonal.
   */
  public void imposeInPlace() {
    for (int fixed : Arrays.stream(unknowns).sorted().distinct().toArray()) {
      double pivot = pivot(fixed);
      for (long k = a.rowStart(fixed), end = a.rowEnd(fixed); k < end; k++) {
        int other = a.column(k);
        a.values.setDouble(k, other == fixed ? pivot : 0);
        if (!isFixed(other)) {
          long mirror = a.find(other, fixed);
          rhs[other] -= a.value(mirror) * fixedValue(fixed);
          a.values.setDouble(mirror, 0);
        }
      }
      rhs[fixed] = pivot * fixedValue(fixed);
    }
  }

  private double lessFixedTerms(int row) {
    double rest = rhs[row];
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k++) {
      if (isFixed(a.column(k))) {
        rest -= a.value(k) * fixedValue(a.column(k));
      }
    }
    return rest;
  }
}
