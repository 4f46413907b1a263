package org.sparsetune.internal.algebra;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowVisitor;

/** Passes over the values of each row. */
public final class RowValues {
  /** An entry's new value. */
  interface Mapping {
    double apply(int row, int column, double value);
  }

  private RowValues() {}

  /** Returns a matrix with the same pattern and new values. */
  static Csr map(Csr matrix, Mapping mapping, int threads) {
    return Csr.on(
        matrix.pattern(),
        values -> {
          CsrView target =
              new CsrView(matrix.pattern().rowPtr(), matrix.pattern().colIdx(), values);
          Partition.of(matrix, threads).visit(matrix, () -> new Mapper(mapping, target));
        });
  }

  private static final class Mapper extends RowVisitor {
    private final Mapping mapping;
    private final CsrView target;

    Mapper(Mapping mapping, CsrView target) {
      this.mapping = mapping;
      this.target = target;
    }

    @Override
    public void visit(int i) {
      for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
        panel.values[k] = mapping.apply(panel.first + i, panel.columns[k], panel.values[k]);
      }
    }

    @Override
    protected void end() {
      panel.writeValues(target, target.rowStart(panel.first));
    }
  }

  /** Returns each row's sum, added by ascending column. */
  public static double[] sums(Csr matrix, int threads) {
    double[] sums = new double[matrix.rows()];
    Partition.of(matrix, threads)
        .visit(
            matrix,
            () ->
                new RowVisitor() {
                  @Override
                  public void visit(int i) {
                    sums[panel.first + i] =
                        Passes.sum(panel.values, panel.start[i], panel.start[i + 1]);
                  }
                });
    return sums;
  }

  /**
   * Sets each norms[i] to the 2-norm of the terms a[i][j] x[j], where a null x stands for ones. The
   * squares neither overflow nor vanish.
   */
  public static double[] norms(RowCells a, double @Nullable [] x, double[] norms, int threads) {
    new Partition(a.rows(), a::rowStart, threads)
        .each(row -> norms[row] = norm(a, x, a.rowStart(row), a.rowStart(row + 1)));
    return norms;
  }

  private static double norm(RowCells a, double @Nullable [] x, long from, long to) {
    double squares = squares(a, x, 1, from, to);
    if (Vectors.isSafeSum(squares)) {
      return Math.sqrt(squares);
    }
    double factor = Vectors.rescaling(squares);
    return Math.sqrt(squares(a, x, factor, from, to)) / factor;
  }

  private static double squares(
      RowCells a, double @Nullable [] x, double factor, long from, long to) {
    double squares = 0;
    for (int k = 0, length = (int) (to - from); k < length; k++) {
      double term = a.value(from + k) * (x == null ? 1 : x[a.column(from + k)]) * factor;
      squares += term * term;
    }
    return squares;
  }

  /** Returns the main diagonal, with 0 where it is not stored. */
  public static double[] diagonal(Csr matrix, int threads) {
    CsrCells a = new CsrCells(matrix);
    double[] diagonal = new double[Math.min(matrix.rows(), matrix.cols())];
    new Partition(diagonal.length, matrix::rowStart, threads)
        .each(row -> diagonal[row] = a.entry(row, row));
    return diagonal;
  }
}
