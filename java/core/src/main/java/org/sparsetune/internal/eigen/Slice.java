package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.projected.DenseMatrices.mapped;
import static org.sparsetune.internal.eigen.projected.DenseMatrices.where;
import static org.sparsetune.internal.order.Ints.ascending;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.eigen.projected.Spectrum;

/**
 * One run of Lanczos on (A - σ M)⁻¹ M, beside the locked pairs. That operator has the eigenvalues θ
 * = 1 / (λ - σ), so the λ nearest to the shift σ converge first. The run ends when the wanted
 * values around the shift have converged, or when its space is full.
 */
final class Slice {
  /** Counts need values that are well told apart, so a looser tolerance saves nothing. */
  private static final double MAX_TOLERANCE = 1e-6;

  /** A residual under this share of θ tells a value from the others, wherever the shift lies. */
  private static final double MAX_RESIDUAL = 1e-5;

  /** A shift that moves to a value keeps this share of its distance, so as not to be singular. */
  private static final double MIN_STEP = 1e-3;

  /** The rounding of a θ hides nothing of one that is so many times smaller. */
  private static final double HARMLESS_RATIO = 100;

  /**
   * A Ritz value.
   *
   * @param step how far towards the shift that gave it an eigenvalue may lie, with that sign
   */
  record Sighting(double value, double step) {}

  private final Problem problem;
  private final Wanted wanted;
  private final LockedPairs locked;
  private final double shift;
  private final PivotCounts.Gap around;
  private final long needed;
  private Spectrum ritz = Spectrum.EMPTY;
  private double[] norms = {};

  /** The Ritz pairs that belong to the answer as it stands, the nearest first. */
  private int[] sought = {};

  private int[] converged = {};
  private double worstExcess = Double.POSITIVE_INFINITY;
  private boolean wasSettled;

  /** A value right beside the shift swamps the others, until it is locked. */
  private boolean isSwamping;

  /** How many vectors it has left next in the basis, which were not good enough to lock. */
  int leftOver;

  /** Whether it ended for lack of room. */
  boolean isFull;

  /** Takes the stretch around the shift that lacks values, and how many of those are needed. */
  Slice(
      Problem problem,
      Wanted wanted,
      LockedPairs locked,
      double shift,
      PivotCounts.Gap around,
      long needed) {
    this.problem = problem;
    this.wanted = wanted;
    this.locked = locked;
    this.shift = shift;
    this.around = around;
    this.needed = needed;
  }

  /** Returns the relative residual that it aims for, which leaves room for a change of norm. */
  static double aim(Problem problem) {
    return Math.min(problem.tolerance(), MAX_TOLERANCE) / 4;
  }

  /** Runs in a space that has begun, and locks what converges. */
  void run(KrylovSpace space, KrylovSpace.Transform step, double workPerSolve, Steps steps) {
    try {
      for (boolean isOver = space.isWhole(); !isOver && steps.mayGoOn(); ) {
        // An iteration is as many solves in a narrow block as in a wide one.
        for (int end = space.size() + ShiftedFactors.LANES; !isOver && space.size() < end; ) {
          space.expand(step);
          boolean isDue = space.isSolveDue(workPerSolve) && !isPremature(space);
          boolean isDone = (isDue && assess(space)) || space.isWhole();
          isFull = !isDone && space.isFull();
          isOver = isDone || isFull;
        }
        steps.add(Math.min(1, worstExcess * Math.max(problem.tolerance(), Math.ulp(1.0))));
      }
    } catch (CancellationException e) {
      steps.absorb(e);
    }
    finish(space, steps.stop() == null ? converged : new int[0]);
  }

  /** Locks some pairs, and leaves a few open ones next in the basis, or all if none is locked. */
  private void finish(KrylovSpace space, int[] good) {
    int[] open = where(sought, j -> good.length == 0 || excess(j) > 1);
    int left = good.length == 0 ? open.length : Math.min(open.length, ShiftedFactors.LANES);
    int[] kept = Arrays.copyOf(good, good.length + left);
    System.arraycopy(open, 0, kept, good.length, left);
    double[][] combinations = ritz.vectors(kept);
    for (int k = 0; k < kept.length && good.length > 0; k++) {
      combinations[k] = space.advanced(ritz.values[kept[k]], combinations[k]);
    }
    space.finish(combinations);
    leftOver = left + (good.length > 0 ? locked.add(mapped(good, this::value)) : 0);
  }

  /**
   * Once the first steps have shown nothing that swamps, a run takes two vectors for each value.
   */
  private boolean isPremature(KrylovSpace space) {
    return norms.length > ShiftedFactors.LANES
        && !isSwamping
        && space.size() < 2 * needed
        && !space.isFull()
        && !space.isWhole();
  }

  /** Returns the Ritz pairs in the order of their distance from the shift. */
  private int[] byWeight() {
    return DenseMatrices.ascending(
        mapped(ascending(ritz.values.length), j -> -Math.abs(ritz.values[j])));
  }

  private double value(int j) {
    return shift + 1 / ritz.values[j];
  }

  /** Sorts the Ritz pairs, and returns whether further steps would gain nothing. */
  private boolean assess(KrylovSpace space) {
    Spectrum solved = space.solve(0);
    norms = space.residualNorms(solved);
    ritz = solved;
    int before = sought.length;
    sought = seek();
    int[] byWeight = byWeight();
    double largest = Math.abs(ritz.values[byWeight[0]]);
    boolean[] isSought = new boolean[norms.length];
    boolean isSettled = sought.length > 0;
    worstExcess = isSettled ? 0 : Double.POSITIVE_INFINITY;
    for (int j : sought) {
      isSought[j] = true;
      worstExcess = Math.max(worstExcess, excess(j));
      isSettled &= excess(j) <= 1;
    }
    boolean isDone =
        isSettled && (sought.length >= needed || (wasSettled && before == sought.length));
    wasSettled = isSettled;

    isSwamping = false;
    boolean areDominantConverged = true;
    for (int k = 0; k < norms.length; k++) {
      int j = byWeight[k];
      boolean isLeading = isSettled || 2 * k < norms.length || space.isWhole();
      isSwamping |= isLeading && (isSought[j] || sought.length == 0) && isSwamped(j, largest);
      areDominantConverged &= !isDominant(j, largest) || excess(j) <= 1;
    }
    converged = where(byWeight, j -> isReady(j, largest));
    return isDone || (isSwamping && areDominantConverged);
  }

  private boolean isReady(int j, double largest) {
    return (around.holds(value(j)) || (isSwamping && isDominant(j, largest)))
        && excess(j) <= 1
        && !isSwamped(j, largest)
        && Math.abs(value(j)) < problem.horizon();
  }

  private int[] seek() {
    int[] inside =
        where(
            ascending(norms.length),
            j -> around.holds(value(j)) && Math.abs(value(j)) < problem.horizon());
    int found = locked.pairs().size();
    double[] all = Arrays.copyOf(locked.values(), found + inside.length);
    System.arraycopy(mapped(inside, this::value), 0, all, found, inside.length);
    int[] chosen = where(wanted.choose(all), k -> k >= found);
    Arrays.setAll(chosen, k -> inside[chosen[k] - found]);
    return chosen;
  }

  /** Returns the residual to reach, as a share of θ. That of A and M is |λ - σ| times as large. */
  private double target(int j) {
    double allowed = Math.max(aim(problem) * Math.abs(value(j)), Targets.AIM * problem.lightest());
    double target = allowed * Math.abs(ritz.values[j]);
    return target < MAX_RESIDUAL ? Math.max(target, 4 * Targets.AIM) : MAX_RESIDUAL;
  }

  private double excess(int j) {
    return norms[j] / (target(j) * Math.abs(ritz.values[j]));
  }

  private boolean isDominant(int j, double largest) {
    return HARMLESS_RATIO * Math.abs(ritz.values[j]) >= largest;
  }

  private boolean isSwamped(int j, double largest) {
    return !isDominant(j, largest) && Targets.AIM * largest > target(j) * Math.abs(ritz.values[j]);
  }

  /** Returns about where the values lie that have not converged. */
  double[] neighbours() {
    return mapped(where(ascending(norms.length), j -> excess(j) > 1), this::value);
  }

  /** Returns the wanted values that it has seen, with or without those that converged. */
  List<Sighting> estimates(boolean withConverged) {
    List<Sighting> estimates = new ArrayList<>();
    for (int j : sought) {
      if (withConverged || excess(j) > 1) {
        double theta = ritz.values[j];
        double share = Math.max(norms[j] / (norms[j] + Math.abs(theta)), MIN_STEP);
        estimates.add(new Sighting(value(j), -share / theta));
      }
    }
    return estimates;
  }
}
