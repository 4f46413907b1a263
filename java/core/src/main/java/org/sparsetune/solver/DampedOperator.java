package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;

/**
 * The matrix of a least-squares fit: A, and below it the damping times the identity unless that is
 * zero. If A is a plan, several vectors share one pass over its entries.
 */
final class DampedOperator implements LinearOperator {
  // Fewer vectors, or shorter rows or columns, do not repay the interleaving.
  private static final int LEAST_INTERLEAVED = 4;
  private static final int LEAST_LENGTH = 8;

  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  final LinearOperator a;
  final double damping;

  private final Vectors vectors;
  private final boolean hasLongRows;
  private double[] interleavedX = {};
  private double[] interleavedY = {};

  /** For an operator that takes no longer vectors than its own. */
  private final List<double[]> upperParts = new ArrayList<>();

  DampedOperator(LinearOperator a, double damping, Vectors vectors) {
    if (damping > 0 && (long) a.rows() + a.cols() > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "with damping, the rows and columns together may be at most " + LONGEST_ARRAY);
    }
    this.a = a;
    this.damping = damping;
    this.vectors = vectors;
    hasLongRows = a.asPlan().filter(DampedOperator::hasLongRows).isPresent();
  }

  private static boolean hasLongRows(Plan plan) {
    try (CsrMatrix matrix = plan.matrix()) {
      return matrix.nonzeros() >= (long) LEAST_LENGTH * Math.max(plan.rows(), plan.cols());
    }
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

  @Override
  public void multiply(double[] x, double[] y) {
    multiply(new double[][] {x}, new double[][] {y});
  }

  @Override
  public void multiply(double[][] x, double[][] y) {
    double[][] upper = a.asPlan().isPresent() ? y : upperParts(y);
    a.asPlan().ifPresentOrElse(plan -> multiply(plan, x, y), () -> a.multiply(x, upper));
    for (int v = 0, rows = a.rows(); v < x.length && damping > 0; v++) {
      if (a.asPlan().isEmpty()) {
        System.arraycopy(upper[v], 0, y[v], 0, rows);
      }
      for (int j = 0; j < x[v].length; j++) {
        y[v][rows + j] = damping * x[v][j];
      }
    }
  }

  @Override
  public void multiplyTransposed(double[] x, double[] y) {
    multiplyTransposed(new double[][] {x}, new double[][] {y});
  }

  @Override
  public void multiplyTransposed(double[][] x, double[][] y) {
    if (a.asPlan().isPresent()) {
      multiply(a.asPlan().get().transposed(), x, y);
    } else {
      double[][] upper = upperParts(x);
      for (int v = 0; v < x.length && damping > 0; v++) {
        System.arraycopy(x[v], 0, upper[v], 0, a.rows());
      }
      a.multiplyTransposed(upper, y);
    }
    for (int v = 0, rows = a.rows(); v < x.length && damping > 0; v++) {
      for (int j = 0; j < y[v].length; j++) {
        y[v][j] += damping * x[v][rows + j];
      }
    }
  }

  /** Returns vectors with an entry for each row of A. Without damping, the given ones are such. */
  private double[][] upperParts(double[][] whole) {
    while (damping > 0 && upperParts.size() < whole.length) {
      upperParts.add(new double[a.rows()]);
    }
    return damping > 0 ? upperParts.subList(0, whole.length).toArray(double[][]::new) : whole;
  }

  /** Reads and writes only as many entries as the plan has columns and rows. */
  private void multiply(Plan plan, double[][] x, double[][] y) {
    int count = x.length;
    if (count < LEAST_INTERLEAVED
        || !hasLongRows
        || (long) count * Math.max(plan.rows(), plan.cols()) > LONGEST_ARRAY) {
      for (int v = 0; v < count; v++) {
        plan.multiply(x[v], 0, y[v], 0);
      }
      return;
    }
    if (interleavedX.length != count * a.cols() || interleavedY.length != count * a.rows()) {
      interleavedX = new double[count * a.cols()];
      interleavedY = new double[count * a.rows()];
    }
    boolean isForward = plan.cols() == a.cols();
    double[] in = isForward ? interleavedX : interleavedY;
    double[] out = isForward ? interleavedY : interleavedX;
    vectors.interleave(x, in);
    plan.multiplyInterleaved(count, in, out);
    vectors.separate(out, y);
  }
}
