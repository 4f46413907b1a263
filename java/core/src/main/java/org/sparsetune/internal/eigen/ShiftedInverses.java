package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.eigen.ShiftTuning.TUNING;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Scaling;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.ArrayInput;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Chooses an eigensolver's preconditioners, which approximate the inverse of A - σ M for a shift σ
 * below the eigenvalues. A matrix that may be semidefinite starts with multigrid and σ = 0. If the
 * search is slow, or finds a value below σ, the shift moves to just below the Ritz values, and
 * complete factors take over if they cost less than the iterations that they save.
 */
final class ShiftedInverses implements AutoCloseable {

  private final Problem problem;
  private final Operator matrix;
  private final @Nullable Operator mass;
  private final @Nullable NearNullVectors modes;
  private final Resources resources;
  private boolean isFixed;
  private boolean seemsSemidefinite;
  private boolean hasFactors;
  private double shift = Double.NEGATIVE_INFINITY;
  private @Nullable Operator current;
  private String name = "";

  /** Factors that were too costly are not tried again before this iteration. */
  private long nextFactors;

  ShiftedInverses(
      Problem problem,
      Operator matrix,
      @Nullable Operator mass,
      @Nullable NearNullVectors modes,
      Resources resources) {
    this.problem = problem;
    this.matrix = matrix;
    this.mass = mass;
    this.modes = modes;
    this.resources = resources;
  }

  /** Takes a caller's preconditioner for the whole search. */
  void fix(String givenName, Operator given) {
    isFixed = true;
    name = givenName;
    current = given;
  }

  void chooseFirst() {
    if (matrix instanceof TunedOperator stored) {
      double[] diagonal = stored.diagonal();
      double sign = Math.signum(problem.matrix().factor());
      try (Csr a = stored.shareMatrix()) {
        seemsSemidefinite =
            IntStream.range(0, diagonal.length)
                    .allMatch(
                        i ->
                            sign * diagonal[i] > 0
                                || (diagonal[i] == 0 && a.view().rowLength(i) <= 1))
                && adoptMultigrid(a, 0);
      }
    }
  }

  @Nullable Operator current() {
    return current;
  }

  String name() {
    return name;
  }

  boolean hasFactors() {
    return hasFactors;
  }

  private boolean hasEntries() {
    return matrix instanceof TunedOperator && (mass == null || mass instanceof TunedOperator);
  }

  /** Looks for a better preconditioner, and returns whether there is one. */
  boolean improve(Iteration search, int iteration, double forecast) {
    // Factors need no definite matrix, so their shift may pass the values that have converged.
    RitzRange open = search.openEstimate();
    RitzRange all = search.estimate();
    if (isFixed
        || !hasEntries()
        || (forecast <= TUNING.soon() && !(hasFactors ? open : all).isBelow(shift))) {
      return false;
    }
    seemsSemidefinite &= !all.isBelow(0);
    double bound = seemsSemidefinite ? 0 : Double.NEGATIVE_INFINITY;
    if (hasFactors) {
      return open.prefers(open.shift(bound), shift)
          && adoptFactors(open.shift(bound), Double.POSITIVE_INFINITY);
    }
    if (forecast > TUNING.soon() && iteration >= nextFactors) {
      double work =
          problem.wanted() * requireNonNull(problem.matrix().stored()).work(TUNING.rowWork());
      // A forecast may be far out, so factors may not cost much more than has been spent.
      long allowance = (long) iteration + TUNING.soon();
      double iterations = Math.min(forecast, (double) allowance);
      if (adoptFactors(open.shift(bound), TUNING.flopsPerEntry() * iterations * work)) {
        return true;
      }
      nextFactors = iteration + allowance;
    }
    if (!all.prefers(all.shift(bound), shift)) {
      return false;
    }
    shift = all.shift(bound);
    try (Csr shifted = shifted(shift)) {
      return adoptMultigrid(shifted, shift);
    }
  }

  /** Returns how many scaled eigenvalues may lie below a bound, or -1 if that cannot be known. */
  int countBelow(double bound) {
    if (!hasEntries()) {
      return -1;
    }
    try (Csr shifted = shifted(bound);
        Csr scaled = Scaling.of(shifted, problem.matrix().factor(), resources.threads())) {
      return MatrixChecks.countNotPositive(scaled, resources);
    }
  }

  private boolean adoptFactors(double sigma, double maxFlops) {
    try (Csr shifted = shifted(sigma)) {
      ApproximateInverse factors = CompleteFactors.of(shifted, resources, maxFlops);
      if (factors.failure() == null) {
        adopt(factors, sigma);
        hasFactors = true;
      }
      return factors.failure() == null;
    }
  }

  /** Returns A - σ M in the units of the given A, for a shift of the scaled problem. */
  private Csr shifted(double sigma) {
    double weight = -sigma * (problem.massFactor() / problem.matrix().factor());
    try (Csr a = ((TunedOperator) matrix).shareMatrix();
        Csr m = mass == null ? identity(a.rows()) : ((TunedOperator) mass).shareMatrix()) {
      return Sum.of(a, weight, m, resources.threads());
    }
  }

  private Csr identity(int rows) {
    int[] indices = IntStream.rangeClosed(0, rows).toArray();
    double[] ones = new double[rows];
    Arrays.fill(ones, 1);
    return ArrayInput.copy(rows, rows, indices, indices, ones, resources.threads());
  }

  /** Takes multigrid unless its cycle diverges, as it does if the matrix is far from definite. */
  private boolean adoptMultigrid(Csr shifted, double sigma) {
    ApproximateInverse cycle = Hierarchy.of(shifted, modes, resources);
    // A smoother alone gains less than Lanczos does, unless it evens out the rows.
    boolean isUseless =
        cycle.levels().size() == 1
            && !cycle.levels().getFirst().solvedDirectly()
            && sigma != 0
            && current == null
            && mass == null
            && !problem.isBadlyScaled();
    if (cycle.failure() == null && !isUseless && converges(cycle, shifted)) {
      adopt(cycle, sigma);
      return true;
    }
    cycle.close();
    return false;
  }

  private boolean converges(ApproximateInverse cycle, Csr shifted) {
    double factor = problem.matrix().factor();
    Vectors vectors = new Vectors(resources.threads());
    double[] r = new double[shifted.rows()];
    double[] z = new double[r.length];
    Probes.fill(vectors, 0, r);
    vectors.scale(1 / factor, r, r);
    cycle.apply(r, z);
    double gain = vectors.passes.dot(r, z) * factor;
    try (TunedOperator a = BlockProduct.operatorOf(shifted, resources)) {
      double energy = a.applyDot(z, r) * factor;
      return gain > 0 && energy > -gain && energy < Double.POSITIVE_INFINITY;
    }
  }

  private void adopt(ApproximateInverse next, double sigma) {
    close();
    current = next;
    name = next.name();
    shift = sigma;
  }

  @Override
  public void close() {
    if (current != null && !isFixed) {
      current.close();
    }
  }
}
