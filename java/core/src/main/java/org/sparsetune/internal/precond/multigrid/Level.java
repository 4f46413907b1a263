package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.dense.DenseVector.NONE;
import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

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
 * From x = 0 that reads each triangle twice, and it is symmetric if the matrix is. With {@link
 * Damping} the matrix is I - K - L - U, and the diagonal K always acts on the old x.
 */
final class Level implements AutoCloseable {
  /** The way to the next level, which is visited once or twice. */
  record Transfers(SlicedMatrix restriction, SlicedMatrix prolongation, Level next, int visits) {}

  record Work(DenseVector b, DenseVector x, DenseVector r) {}

  final long nonzeros;

  Scales scales;
  @Nullable Transfers transfers;
  @Nullable DenseSolve direct;

  final Arithmetic arithmetic;
  private final Passes passes;
  private final Work single;
  private @Nullable Work wide;
  private Triangles triangles;

  /** Its b or x, in the precision of the level above if that is another. */
  private @Nullable DenseVector converted;

  /** The row scale for which the restriction was encoded. */
  private final double[] firstRowScale;

  /** After new values, what takes the residual to that scale and to the coarse levels' size. */
  private @Nullable DenseVector residualScale;

  /** The K of a {@link Damping}. */
  private final @Nullable DenseVector kept;

  Level(CompressedRows matrix, Scales scales, @Nullable Damping damping, Arithmetic arithmetic) {
    this.scales = scales;
    this.arithmetic = arithmetic;
    firstRowScale = scales.rows();
    nonzeros = matrix.nonzeros();
    passes = new Passes(arithmetic.threads());
    single = newWork(1);
    kept = damping == null ? null : byPlace(damping.kept());
    triangles = encode(matrix);
  }

  private DenseVector byPlace(double[] byRow) {
    DenseVector vector = arithmetic.newVector(byRow.length, 1);
    int[] rowAt = scales.order().places.oldIndices();
    passes.each(byRow.length, at -> vector.set(at, byRow[rowAt[at]]));
    return vector;
  }

  private Triangles encode(CompressedRows matrix) {
    Triangles encoded = Triangles.of(matrix, scales, arithmetic);
    encoded.lower().addToProducts(kept);
    encoded.upper().addToProducts(kept);
    return encoded;
  }

  private Work newWork(int width) {
    Supplier<DenseVector> vector = () -> arithmetic.newVector(firstRowScale.length, width);
    return new Work(vector.get(), vector.get(), vector.get());
  }

  /** Returns a vector for this level's rows in which another level's arithmetic can work. */
  private DenseVector lent(DenseVector own, Arithmetic other) {
    if (other.precision() == own.precision()) {
      return own;
    }
    if (converted == null || converted.width() != own.width()) {
      converted = other.newVector(firstRowScale.length, own.width());
    }
    return converted;
  }

  @SuppressWarnings("ReferenceEquality") // a vector needs no copy of itself
  private void copy(DenseVector from, DenseVector to) {
    if (from != to) {
      passes.forEach((int) from.length(), (first, end) -> to.copy(from, first, end));
    }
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
  double @Nullable [] change(double[] diagonal, int[] rowAt) {
    double[] factors = new double[firstRowScale.length];
    double[] range = {Double.POSITIVE_INFINITY, 0};
    passes.forEach(
        factors.length,
        (from, to) -> {
          double least = Double.POSITIVE_INFINITY;
          double most = 0;
          for (int at = from; at < to; at++) {
            factors[at] = firstRowScale[at] * diagonal[rowAt[at]] * scales.columns()[at];
            factors[at] /= kept == null ? 1 : 1 - kept.get(at);
            least = Math.min(least, factors[at]);
            most = Math.max(most, factors[at]);
          }
          synchronized (range) {
            range[0] = Math.min(range[0], least);
            range[1] = Math.max(range[1], most);
          }
        });
    return range[0] > 0 && range[1] / range[0] <= TUNING.maxSpread() ? factors : null;
  }

  /**
   * Smooths with a new matrix, and takes the coarse levels to have changed by a constant factor.
   */
  void replace(CompressedRows matrix, double[] change) {
    double total = passes.sum(change);
    DenseVector factors = arithmetic.newVector(change.length, 1);
    passes.forEach(
        change.length,
        (from, to) -> {
          for (int at = from; at < to; at++) {
            factors.set(at, change[at] / (total / change.length));
            change[at] = firstRowScale[at] / change[at];
          }
        });
    residualScale = factors;
    scales = new Scales(scales.order(), change, scales.columns());
    Triangles next = encode(matrix);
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
        correct(transfers, r, x);
      }
      triangles.upper().sweep(triangles.lower(), b, r, x);
    }
  }

  private void correct(Transfers way, DenseVector r, DenseVector x) {
    Work coarse = way.next.work(x.width());
    DenseVector b = way.next.lent(coarse.b, arithmetic);
    way.restriction.multiply(NONE, NONE, r, b);
    way.next.copy(b, coarse.b);
    way.next.solve(way.visits, x.width());
    DenseVector e = way.next.lent(coarse.x, arithmetic);
    way.next.copy(coarse.x, e);
    way.prolongation.multiply(x, NONE, e, x);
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
