package org.sparsetune.internal.krylov;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The matrix of a least-squares fit: A, and below it the damping times the identity unless that is
 * zero. If A is tuned, several vectors share one pass over its entries.
 */
final class DampedOperator implements Operator {
  // Fewer vectors, or shorter rows or columns, do not repay the interleaving.
  private static final int MIN_INTERLEAVED = 4;
  private static final int MIN_LENGTH = 8;

  private final Operator a;
  private final double damping;
  private final Vectors vectors;
  private final Workspace work;
  private final boolean hasLongRows;
  private final Operator transposed = new Transposed();

  DampedOperator(Operator a, double damping, Vectors vectors, Workspace work) {
    if (damping > 0 && (long) a.rows() + a.cols() > Pattern.MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "with damping, the rows and columns together may be at most " + Pattern.MAX_DIMENSION);
    }
    this.a = a;
    this.damping = damping;
    this.vectors = vectors;
    this.work = work;
    Long nonzeros = a.readEntries(entries -> entries.rowStart(entries.rows()));
    hasLongRows = nonzeros != null && nonzeros >= (long) MIN_LENGTH * Math.max(a.rows(), a.cols());
  }

  @Override
  public int rows() {
    return a.rows() + (damping > 0 ? a.cols() : 0);
  }

  @Override
  public int cols() {
    return a.cols();
  }

  @Override
  public boolean isImmutable() {
    return a.isImmutable();
  }

  /** The entries are those of A alone. */
  @Override
  public <T> @Nullable T readEntries(Function<RowCells, T> reader) {
    return a.readEntries(reader);
  }

  @Override
  public Operator transposed() {
    return transposed;
  }

  @Override
  public void apply(double[] x, double[] y) {
    apply(new double[][] {x}, new double[][] {y});
  }

  @Override
  public void apply(double[][] x, double[][] y) {
    applyToFirstEntries(a, x, y);
    for (int v = 0, rows = a.rows(); v < x.length && damping > 0; v++) {
      for (int j = 0; j < x[v].length; j++) {
        y[v][rows + j] = damping * x[v][j];
      }
    }
  }

  private final class Transposed implements Operator {
    @Override
    public int rows() {
      return DampedOperator.this.cols();
    }

    @Override
    public int cols() {
      return DampedOperator.this.rows();
    }

    @Override
    public <T> @Nullable T readEntries(Function<RowCells, T> reader) {
      return a.transposed().readEntries(reader);
    }

    @Override
    public void apply(double[] x, double[] y) {
      apply(new double[][] {x}, new double[][] {y});
    }

    @Override
    public void apply(double[][] x, double[][] y) {
      applyToFirstEntries(a.transposed(), x, y);
      for (int v = 0, rows = a.rows(); v < x.length && damping > 0; v++) {
        for (int j = 0; j < y[v].length; j++) {
          y[v][j] += damping * x[v][rows + j];
        }
      }
    }
  }

  /** Reads and writes only as many entries as the matrix has columns and rows. */
  private void applyToFirstEntries(Operator matrix, double[][] x, double[][] y) {
    try (Workspace.Scope scope = work.open()) {
      if (matrix instanceof TunedOperator tuned && tuned.parts() == 1) {
        try (Multiplication product = tuned.begin()) {
          multiply(product, matrix, x, y, scope);
        }
        return;
      }
      double[][] in = cut(x, matrix.cols(), scope);
      double[][] out = cut(y, matrix.rows(), scope);
      if (x.length == 1) {
        matrix.apply(in[0], out[0]);
      } else {
        matrix.apply(in, out);
      }
      for (int v = 0; v < y.length && y[v].length > matrix.rows(); v++) {
        System.arraycopy(out[v], 0, y[v], 0, matrix.rows());
      }
    }
  }

  /** Returns the vectors themselves, or copies of their beginnings. */
  private static double[][] cut(double[][] whole, int length, Workspace.Scope scope) {
    double[][] parts = whole.clone();
    for (int v = 0; v < parts.length && whole[v].length > length; v++) {
      parts[v] = scope.take(length);
      System.arraycopy(whole[v], 0, parts[v], 0, length);
    }
    return parts;
  }

  private void multiply(
      Multiplication product, Operator shape, double[][] x, double[][] y, Workspace.Scope scope) {
    int count = x.length;
    if (count < MIN_INTERLEAVED
        || !hasLongRows
        || (long) count * Math.max(shape.rows(), shape.cols()) > Pattern.MAX_DIMENSION) {
      for (int v = 0; v < count; v++) {
        product.of(x[v], y[v]).from(0, 0).scaleAndAdd(1, 0);
      }
      return;
    }
    double[] in = scope.take(count * shape.cols());
    double[] out = scope.take(count * shape.rows());
    vectors.interleave(x, in);
    product.of(in, out).interleaved(count);
    vectors.separate(out, y);
  }
}
