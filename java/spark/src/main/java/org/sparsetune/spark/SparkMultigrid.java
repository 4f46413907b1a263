package org.sparsetune.spark;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.spark.internal.multigrid.TwoLevels;
import org.sparsetune.spark.internal.multigrid.Unsuited;

/**
 * A preconditioner for a {@link SparkMatrix}, as {@link SparkMatrix#multigrid} returns it. Each
 * executor runs a multigrid cycle on its part of the mesh, and the driver corrects on a coarse
 * level before and after. A solver on the same matrix takes one job for each iteration, since the
 * cycles and the multiply share it; BiCGSTAB takes two.
 *
 * <p>For a matrix that multigrid does not suit, it divides by the diagonal instead, and {@link
 * #note} says why. Calls from several threads take turns.
 */
public final class SparkMultigrid implements Preconditioner, AutoCloseable {
  private final SparkMatrix matrix;
  private final @Nullable TwoLevels levels;
  private final @Nullable Preconditioner jacobi;
  private final String unsuited;

  private SparkMultigrid(
      SparkMatrix matrix,
      @Nullable TwoLevels levels,
      @Nullable Preconditioner jacobi,
      String unsuited) {
    this.matrix = matrix;
    this.levels = levels;
    this.jacobi = jacobi;
    this.unsuited = unsuited;
  }

  static SparkMultigrid of(SparkMatrix matrix) {
    double[] diagonal = matrix.diagonal();
    try {
      return new SparkMultigrid(matrix, TwoLevels.of(matrix.handle(), diagonal), null, "");
    } catch (Unsuited e) {
      return new SparkMultigrid(
          matrix,
          null,
          Preconditioner.jacobiOfDiagonal(withoutZeros(diagonal)),
          "multigrid does not suit, since " + e.getMessage());
    }
  }

  /** Gives the largest entry to rows that have none, such as a graph's isolated vertices. */
  private static double[] withoutZeros(double[] diagonal) {
    double largest = Arrays.stream(diagonal).reduce(0, (a, b) -> Math.abs(b) > Math.abs(a) ? b : a);
    return Arrays.stream(diagonal).map(d -> d != 0 ? d : largest != 0 ? largest : 1).toArray();
  }

  /** Returns whether it is multigrid, and not Jacobi's preconditioner. */
  public boolean suits() {
    return levels != null;
  }

  /** Returns the rows of the driver's coarse level, or 0 if there is none. */
  public int coarseRows() {
    return levels == null ? 0 : levels.coarse.rows();
  }

  /** Returns the bytes of vectors that an iteration moves between the driver and the executors. */
  public long bytesPerIteration() {
    return levels == null ? matrix.bytesPerMultiply() : levels.subdomains.bytesPerJob();
  }

  @Override
  public void apply(double[] r, double[] z) {
    if (levels != null) {
      levels.apply(r, z, new double[r.length]);
    } else {
      requireNonNull(jacobi).apply(r, z);
    }
  }

  @Override
  public Optional<Fused> fusedWith(LinearOperator operator) {
    return Optional.<Fused>ofNullable(levels).filter(_ -> matrix.equals(operator));
  }

  @Override
  public Optional<Outcome> failure() {
    return jacobi == null ? Optional.empty() : jacobi.failure();
  }

  @Override
  public boolean isLinear() {
    return jacobi != null;
  }

  @Override
  public String note() {
    return jacobi == null || jacobi.note().isEmpty() ? unsuited : unsuited + "; " + jacobi.note();
  }

  @Override
  public String name() {
    return suits() ? "amg" : "jacobi";
  }

  /** Frees its memory here and on the executors. Closing the matrix frees the executors' too. */
  @Override
  public void close() {
    if (levels != null) {
      levels.close();
    }
  }
}
