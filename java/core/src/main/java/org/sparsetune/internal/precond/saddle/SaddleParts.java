package org.sparsetune.internal.precond.saddle;

import static org.sparsetune.internal.precond.saddle.SaddleTuning.TUNING;

import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.algebra.Scaling;
import org.sparsetune.internal.algebra.Submatrix;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;

/**
 * The four blocks of a saddle-point matrix [A G; B C]. With D the diagonal of A, the matrix T = C -
 * B D⁻¹ G stands in for its Schur complement.
 */
final class SaddleParts implements AutoCloseable {
  final Csr a;
  final Csr g;
  final Csr b;
  final Csr c;
  final int threads;
  final double[] inverseOfD;
  final double[] diagonalOfT;

  /** The sign of most of T's diagonal. */
  final double sign;

  private double multiplicationsOfT;

  SaddleParts(Csr matrix, SaddleSplit split, int threads) {
    this.threads = threads;
    a = Submatrix.of(matrix, split.primal, split.primal, threads);
    g = Submatrix.of(matrix, split.primal, split.dual, threads);
    b = Submatrix.of(matrix, split.dual, split.primal, threads);
    c = Submatrix.of(matrix, split.dual, split.dual, threads);
    inverseOfD = RowValues.diagonal(a, threads);
    Arrays.setAll(inverseOfD, i -> 1 / inverseOfD[i]);
    diagonalOfT = RowValues.diagonal(c, threads);
    CsrCells rows = new CsrCells(b);
    CsrCells columns = new CsrCells(g);
    for (int row = 0; row < diagonalOfT.length; row++) {
      subtractProducts(rows, columns, row);
    }
    sign = Arrays.stream(diagonalOfT).map(Math::signum).sum() > 0 ? 1 : -1;
  }

  private void subtractProducts(CsrCells rows, CsrCells columns, int row) {
    for (long k = rows.rowStart(row); k < rows.rowEnd(row); k++) {
      int j = rows.column(k);
      long mirror = columns.find(/* row= */ j, /* column= */ row);
      diagonalOfT[row] -= mirror < 0 ? 0 : rows.value(k) * inverseOfD[j] * columns.value(mirror);
      multiplicationsOfT += columns.rowEnd(j) - columns.rowStart(j);
    }
  }

  /** Returns the inverse of T's diagonal, with one sign throughout and 1 in place of a zero. */
  double[] inverseDiagonalOfT() {
    return Arrays.stream(diagonalOfT).map(t -> sign / (t == 0 ? 1 : Math.abs(t))).toArray();
  }

  boolean isTSparse() {
    return multiplicationsOfT <= TUNING.maxFill() * b.nonzeros();
  }

  /** Returns T, for the caller to close. */
  Csr formT() {
    try (Csr scaled = Scaling.of(g, inverseOfD, null, threads);
        Csr product = Product.of(b, scaled, threads)) {
      return Sum.of(c, -1, product, threads);
    }
  }

  @Override
  public void close() {
    List.of(a, g, b, c).forEach(Csr::close);
  }
}
