package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.Estimate;
import org.sparsetune.internal.eigen.Iteration;
import org.sparsetune.internal.face.BuiltIn;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.RowSample;
import org.sparsetune.internal.precond.multigrid.Smoothing;
import org.sparsetune.internal.precond.sweep.Arithmetic;

/**
 * Chooses an eigensolver's preconditioners, which approximate the inverse of A - σ M for a shift σ
 * below the eigenvalues. A matrix that may be semidefinite starts with multigrid and σ = 0. If the
 * search is slow, or finds a value below σ, the shift moves to just below the Ritz values, and
 * complete factors take over if they cost less than the iterations that they save.
 */
final class ShiftedInverses implements AutoCloseable {
  /** A search that will end within so many iterations is left alone. */
  private static final int SOON = 60;

  /** Factors that were too costly are allowed so many times as much when they are next tried. */
  private static final int GROWTH = 3;

  /** What a vector's iteration costs for each row, in multiplications of a factorisation. */
  private static final int WORK_PER_ROW = 40;

  private final Plan plan;
  private final SymmetricOperand matrix;
  private final @Nullable SymmetricOperand mass;
  private final @Nullable NearNullVectors modes;
  private final Options options;
  private final double[] diagonal;
  private boolean seemsSemidefinite;
  private double shift = Double.NEGATIVE_INFINITY;
  private @Nullable Preconditioner current;

  /** Factors that were too costly are not tried again before this iteration. */
  private long nextFactors;

  /** The iterations that factors may cost. */
  private long allowance = SOON;

  ShiftedInverses(
      SymmetricOperand matrix,
      @Nullable SymmetricOperand mass,
      @Nullable NearNullVectors modes,
      Options options) {
    plan = requireNonNull(matrix.plan);
    this.matrix = matrix;
    this.mass = mass;
    this.modes = modes;
    this.options = options;
    try (CsrMatrix a = plan.matrix()) {
      diagonal = a.diagonal();
      Arrays.setAll(diagonal, row -> diagonal[row] * matrix.probed.factor());
      seemsSemidefinite =
          IntStream.range(0, diagonal.length)
              .allMatch(row -> diagonal[row] > 0 || (diagonal[row] == 0 && a.rowLength(row) <= 1));
    }
  }

  /** Returns the preconditioner to begin with, if any. */
  @Nullable Preconditioner first() {
    seemsSemidefinite = seemsSemidefinite && adoptMultigrid(plan, 0);
    return current;
  }

  /**
   * Returns by how much to shrink each entry of a random start, or null. Otherwise the rounding in
   * rows with a penalty would swamp the small eigenvalues.
   */
  double @Nullable [] startWeights() {
    if (!seemsSemidefinite || !matrix.isBadlyScaled()) {
      return null;
    }
    double small = matrix.probed.smallNorm();
    return Arrays.stream(diagonal).map(entry -> small / Math.max(entry, small)).toArray();
  }

  /** Returns a better preconditioner, or null to go on with the last. */
  @Nullable Preconditioner review(Iteration search, int iteration, double forecast, int vectors) {
    boolean hasFactors = current instanceof BuiltIn own && own.inverse() instanceof CompleteFactors;
    // Factors need no definite matrix, so their shift may pass the values that have converged.
    Estimate open = search.openEstimate();
    Estimate all = search.estimate();
    if ((forecast <= SOON && !(hasFactors ? open : all).isBelow(shift))
        || (mass != null && mass.plan == null)) {
      return null;
    }
    seemsSemidefinite &= !all.isBelow(0);
    double bound = seemsSemidefinite ? 0 : Double.NEGATIVE_INFINITY;
    if (hasFactors) {
      return open.prefers(open.shift(bound), shift)
              && adoptFactors(open.shift(bound), Double.POSITIVE_INFINITY)
          ? current
          : null;
    }
    if (forecast > SOON && iteration >= nextFactors) {
      double work = (double) vectors * (matrix.nonzeros() + (long) WORK_PER_ROW * plan.rows());
      if (adoptFactors(open.shift(bound), Math.min(forecast, (double) allowance) * work)) {
        return current;
      }
      nextFactors = iteration + allowance;
      allowance *= GROWTH;
    }
    if (!all.prefers(all.shift(bound), shift)) {
      return null;
    }
    shift = all.shift(bound);
    try (Plan shifted = shifted(shift)) {
      return adoptMultigrid(shifted, shift) ? current : null;
    }
  }

  private boolean adoptFactors(double sigma, double mostMultiplications) {
    try (Plan shifted = shifted(sigma);
        Csr a = Insides.of(shifted).shareMatrix()) {
      return adopt(
          new BuiltIn(CompleteFactors.of(a, Insides.of(options), 2 * mostMultiplications)), sigma);
    }
  }

  /** Returns A - σ M in the units of the given A, for a shift of the scaled problem. */
  private Plan shifted(double sigma) {
    double factor = mass == null ? 1 : mass.probed.factor();
    try (CsrMatrix a = plan.matrix();
        CsrMatrix m = mass == null ? identity(a.rows()) : requireNonNull(mass.plan).matrix();
        CsrMatrix sum = a.plus(-sigma * (factor / matrix.probed.factor()), m)) {
      return OrderedOperator.plan(sum, options);
    }
  }

  private static CsrMatrix identity(int rows) {
    int[] indices = IntStream.rangeClosed(0, rows).toArray();
    double[] ones = new double[rows];
    Arrays.fill(ones, 1);
    return CsrMatrix.of(rows, rows, indices, indices, ones);
  }

  /** Takes multigrid unless its cycle diverges, as it does if the matrix is far from definite. */
  private boolean adoptMultigrid(Plan shifted, double sigma) {
    Multigrid cycle = multigrid(shifted);
    // A smoother alone gains less than Lanczos does, unless it evens out the rows.
    boolean isUseless =
        cycle.levels().size() == 1
            && !cycle.levels().getFirst().solvedDirectly()
            && sigma != 0
            && current == null
            && mass == null
            && !matrix.isBadlyScaled();
    if (cycle.failure().isEmpty() && !isUseless) {
      Vectors vectors = new Vectors(options.threads());
      double[] r = new double[shifted.rows()];
      double[] z = new double[r.length];
      Probes.fill(vectors, 0, r);
      vectors.scale(1 / matrix.probed.factor(), r, r);
      cycle.apply(r, z);
      double gain = vectors.passes.dot(r, z) * matrix.probed.factor();
      double energy = shifted.multiplyDot(z, r) * matrix.probed.factor();
      if (gain > 0 && energy > -gain && energy < Double.POSITIVE_INFINITY) {
        return adopt(cycle, sigma);
      }
    }
    cycle.close();
    return false;
  }

  private Multigrid multigrid(Plan shifted) {
    try (CsrMatrix a = shifted.matrix();
        Csr entries = Insides.borrow(a)) {
      NearNullVectors known =
          modes != null
              ? modes
              : NearNullVectors.translations(a.rows(), RowSample.of(entries).blockSize());
      return new Multigrid(
          new Hierarchy.Blueprint(
                  known,
                  Smoothing.SMOOTHED,
                  Insides.of(shifted).localOrder(known.blockSize()),
                  Arithmetic.of(Insides.of(options), Precision.FLOAT))
              .build(entries));
    }
  }

  private boolean adopt(Preconditioner next, double sigma) {
    if (next.failure().isPresent()) {
      return false;
    }
    close();
    current = next;
    shift = sigma;
    return true;
  }

  @Override
  public void close() {
    if (current instanceof Multigrid cycle) {
      cycle.close();
    } else if (current instanceof BuiltIn factors) {
      factors.close();
    }
  }
}
