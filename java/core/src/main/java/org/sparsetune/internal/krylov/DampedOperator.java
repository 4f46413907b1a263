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
  private final boolean isTransposed;

  DampedOperator(Operator a, double damping, Vectors vectors, Workspace work) {
    this(a, damping, false, vectors, work);
  }

  /** Takes Aᵀ if it is transposed. */
  private DampedOperator(
      Operator a, double damping, boolean isTransposed, Vectors vectors, Workspace work) {
    if (damping > 0 && (long) a.rows() + a.cols() > Pattern.MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "with damping, the rows and columns together may be at most " + Pattern.MAX_DIMENSION);
    }
    this.a = a;
    this.isTransposed = isTransposed;
    this.damping = damping;
    this.vectors = vectors;
    this.work = work;
  }

  private boolean hasLongRows() {
    Long nonzeros = a.readEntries(entries -> entries.rowStart(entries.rows()));
    return nonzeros != null && nonzeros >= (long) MIN_LENGTH * Math.max(a.rows(), a.cols());
  }

  @Override
  public int rows() {
    return a.rows() + (damping > 0 && !isTransposed ? a.cols() : 0);
  }

  @Override
  public int cols() {
    return a.cols() + (damping > 0 && isTransposed ? a.rows() : 0);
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
    return new DampedOperator(a.transposed(), damping, !isTransposed, vectors, work);
  }

  @Override
  public void apply(double[] x, double[] y) {
    apply(new double[][] {x}, new double[][] {y});
  }

  @Override
  public void apply(double[][] x, double[][] y) {
    applyToFirstEntries(x, y);
    int rows = a.rows();
    int cols = a.cols();
    for (int v = 0; v < x.length && damping > 0; v++) {
      for (int j = 0; isTransposed && j < rows; j++) {
        y[v][j] += damping * x[v][cols + j];
      }
      for (int j = 0; !isTransposed && j < cols; j++) {
        y[v][rows + j] = damping * x[v][j];
      }
    }
  }

  /** Reads and writes only as many entries as the matrix has columns and rows. */
  private void applyToFirstEntries(double[][] x, double[][] y) {
    try (Workspace.Scope scope = work.open()) {
      if (a instanceof TunedOperator tuned && tuned.parts() == 1) {
        try (Multiplication product = tuned.begin()) {
          multiply(product, x, y, scope);
        }
        return;
      }
      double[][] in = cut(x, a.cols(), scope);
      double[][] out = cut(y, a.rows(), scope);
      if (x.length == 1) {
        a.apply(in[0], out[0]);
      } else {
        a.apply(in, out);
      }
      for (int v = 0; v < y.length && y[v].length > a.rows(); v++) {
        System.arraycopy(out[v], 0, y[v], 0, a.rows());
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

  private void multiply(Multiplication product, double[][] x, double[][] y, Workspace.Scope scope) {
    int count = x.length;
    if (count < MIN_INTERLEAVED
        || !hasLongRows()
        || (long) count * Math.max(a.rows(), a.cols()) > Pattern.MAX_DIMENSION) {
      for (int v = 0; v < count; v++) {
        product.of(x[v], y[v]).from(0, 0).scaleAndAdd(1, 0);
      }
      return;
    }
    double[] in = scope.take(count * a.cols());
    double[] out = scope.take(count * a.rows());
    vectors.interleave(x, in);
    product.of(in, out).interleaved(count);
    vectors.separate(out, y);
  }
}
