package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.eigen.Estimate;
import org.sparsetune.internal.lu.ThresholdLu;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;
import org.sparsetune.internal.multigrid.Modes;
import org.sparsetune.internal.multigrid.Transfer;

/**
 * Chooses an eigensolver's preconditioners, which approximate the inverse of A - σ M for a shift σ
 * below the eigenvalues. A matrix that may be semidefinite starts with multigrid and σ = 0. If the
 * search is slow, or finds a value below σ, the shift moves to just below the Ritz values, and
 * complete factors take over if they cost less than the iterations that they save.
 */
final class ShiftedInverses implements AutoCloseable {
  /** A search that will end within so many iterations is left alone. */
  private static final int SOON = 60;

  private static final int LONGEST_FORECAST = 2000;

  /** A new shift must be so many times closer to be worth new factors. */
  private static final double CLOSER = 4;

  /** What a vector's iteration costs for each row, in multiplications of a factorisation. */
  private static final int WORK_PER_ROW = 40;

  private static final double PIVOT_THRESHOLD = 1e-6;

  private final Plan plan;
  private final SymmetricOperand matrix;
  private final @Nullable SymmetricOperand mass;
  private final @Nullable Modes modes;
  private final Options options;
  private final double[] diagonal;
  private boolean seemsSemidefinite;
  private double shift = Double.NEGATIVE_INFINITY;
  private @Nullable Preconditioner current;

  /** Factors that were too costly are not tried again before this iteration. */
  private long nextFactors;

  ShiftedInverses(
      SymmetricOperand matrix,
      @Nullable SymmetricOperand mass,
      @Nullable Modes modes,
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
    if (seemsSemidefinite) {
      adopt(multigrid(plan), 0);
    }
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
  @Nullable Preconditioner review(Estimate estimate, int iteration, double forecast, int vectors) {
    boolean isOvertaken = estimate.isBelow(shift);
    if ((!isOvertaken && forecast <= SOON) || (mass != null && mass.plan == null)) {
      return null;
    }
    seemsSemidefinite &= !estimate.isBelow(0);
    double closest = estimate.lowest() - estimate.error();
    double next = (seemsSemidefinite ? Math.max(0, closest) : closest) - estimate.margin();
    boolean moves =
        isOvertaken || estimate.highest() - shift > CLOSER * (estimate.highest() - next);
    boolean hasFactors = current instanceof PivotedFactors;
    boolean triesFactors = hasFactors ? moves : forecast > SOON && iteration >= nextFactors;
    if (!moves && !triesFactors) {
      return null;
    }
    try (CsrMatrix shifted = shifted(next);
        Plan shiftedPlan = OrderedOperator.plan(shifted, options)) {
      if (triesFactors) {
        double work =
            (double) vectors * (shifted.nonzeros() + (long) WORK_PER_ROW * shifted.rows());
        double budget =
            hasFactors ? Double.POSITIVE_INFINITY : Math.min(forecast, LONGEST_FORECAST) * work;
        var effort = new ThresholdLu.Effort(0, PIVOT_THRESHOLD, budget);
        if (adopt(
            new PivotedFactors.Maker(Runtime.getRuntime().maxMemory()).make(shiftedPlan, effort),
            next)) {
          return current;
        }
        nextFactors = 4L * iteration;
      }
      if (moves && !adopt(multigrid(shiftedPlan), next)) {
        shift = next;
      }
      return moves ? current : null;
    }
  }

  /** Returns A - σ M in the units of the given A, for a shift of the scaled problem. */
  private CsrMatrix shifted(double sigma) {
    double factor = mass == null ? 1 : mass.probed.factor();
    try (CsrMatrix a = plan.matrix();
        CsrMatrix m = mass == null ? identity(a.rows()) : requireNonNull(mass.plan).matrix()) {
      return a.plus(-sigma * (factor / matrix.probed.factor()), m);
    }
  }

  private static CsrMatrix identity(int rows) {
    int[] indices = IntStream.rangeClosed(0, rows).toArray();
    double[] ones = new double[rows];
    Arrays.fill(ones, 1);
    return CsrMatrix.of(rows, rows, indices, indices, ones);
  }

  private Multigrid multigrid(Plan shifted) {
    try (CsrMatrix a = shifted.matrix();
        Csr entries = CsrHandles.borrow(a)) {
      Modes known = modes != null ? modes : Modes.translations(a.rows(), Traits.of(entries).side());
      return Multigrid.of(
          a,
          new Multigrid.Recipe(
              known,
              Transfer.SMOOTHED,
              Numberings.of(shifted, known.side()),
              Sweeping.arithmetic(options, Precision.FLOAT)));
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
    }
  }
}
