package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.dense.DenseVector.NONE;
import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SlicedMatrix;
import org.sparsetune.internal.precond.sweep.Triangles;

/**
 * One level of the cycle. Its matrix is scaled to I - L - U, and a visit improves x by
 *
 * <pre>
 *   x = b + L x + U x    forwards, by Gauss-Seidel
 *   r = b - A x          which is U times the change in x
 *   x = x + P e          where the next level gives e for Pᵀ r
 *   x = b + L x + U x    backwards
 * </pre>
 *
 * From x = 0 that reads each triangle twice, and it is symmetric if the matrix is.
 */
final class Level implements AutoCloseable {
  /** The way to the next level, which is visited once or twice. */
  record Transfers(SlicedMatrix restriction, SlicedMatrix prolongation, Level next, int visits) {}

  record Work(DenseVector b, DenseVector x, DenseVector r) {}

  final long nonzeros;

  Scales scales;
  @Nullable Transfers transfers;
  @Nullable DenseSolve direct;

  private final Arithmetic arithmetic;
  private final Passes passes;
  private final Work single;
  private @Nullable Work wide;
  private Triangles triangles;

  /** The row scale for which the restriction was encoded. */
  private final double[] firstRowScale;

  /** After new values, what takes the residual to that scale and to the coarse levels' size. */
  private @Nullable DenseVector residualScale;

  Level(CompressedRows matrix, Scales scales, Arithmetic arithmetic) {
    this.scales = scales;
    this.arithmetic = arithmetic;
    firstRowScale = scales.rows();
    nonzeros = matrix.nonzeros();
    passes = new Passes(arithmetic.threads());
    single = newWork(1);
    triangles = Triangles.of(matrix, scales, arithmetic);
  }

  private Work newWork(int width) {
    Supplier<DenseVector> vector = () -> arithmetic.newVector(firstRowScale.length, width);
    return new Work(vector.get(), vector.get(), vector.get());
  }

  Work work(int width) {
    if (width == 1) {
      return single;
    }
    wide = wide == null ? newWork(width) : wide;
    return wide;
  }

  /**
   * Returns for each place the factor by which a new diagonal differs from the first, or null if
   * those are too far apart for the coarse levels to stay.
   */
  double @Nullable [] change(IntToDoubleFunction diagonalAt) {
    double[] factors = new double[firstRowScale.length];
    Arrays.setAll(
        factors, at -> firstRowScale[at] * diagonalAt.applyAsDouble(at) * scales.columns()[at]);
    DoubleSummaryStatistics range = Arrays.stream(factors).summaryStatistics();
    return range.getMin() > 0 && range.getMax() / range.getMin() <= TUNING.maxSpread()
        ? factors
        : null;
  }

  /**
   * Smooths with a new matrix, and takes the coarse levels to have changed by a constant factor.
   */
  void replace(CompressedRows matrix, double[] change) {
    double mean = Arrays.stream(change).sum() / change.length;
    residualScale = arithmetic.newVector(change.length, 1);
    for (int at = 0; at < change.length; at++) {
      residualScale.set(at, change[at] / mean);
      change[at] = firstRowScale[at] / change[at];
    }
    scales = new Scales(scales.order(), change, scales.columns());
    Triangles next = Triangles.of(matrix, scales, arithmetic);
    triangles.close();
    triangles = next;
  }

  /** Sets x from b, in some visits. */
  void solve(int visits, int width) {
    DenseVector b = work(width).b;
    DenseVector x = work(width).x;
    DenseVector r = work(width).r;
    if (direct != null) {
      direct.solve(b, x);
      return;
    }
    for (int visit = 0; visit < visits; visit++) {
      if (visit == 0) {
        triangles.lower().solve(b, x);
      } else {
        triangles.lower().sweep(triangles.upper(), b, r, x);
      }
      if (transfers != null) {
        triangles.upper().multiply(visit == 0 ? NONE : b, visit == 0 ? NONE : r, x, r);
        DenseVector factors = residualScale;
        if (factors != null) {
          passes.forEach(firstRowScale.length, (from, to) -> r.multiplyBy(factors, from, to));
        }
        transfers.restriction.multiply(NONE, NONE, r, transfers.next.work(width).b);
        transfers.next.solve(transfers.visits, width);
        transfers.prolongation.multiply(x, NONE, transfers.next.work(width).x, x);
      }
      triangles.upper().sweep(triangles.lower(), b, r, x);
    }
  }

  @Override
  public void close() {
    triangles.close();
    if (transfers != null) {
      transfers.restriction.close();
      transfers.prolongation.close();
    }
  }
}
