package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.projected.DenseMatrices.picked;
import static org.sparsetune.internal.eigen.projected.DenseMatrices.where;
import static org.sparsetune.internal.order.Ints.ascending;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides how large a slice is, and where its shift goes. The counts decide what is true, so a poor
 * choice here only costs time.
 */
final class ShiftPlacement {
  /** A run takes so many blocks before its first value converges, and then so many vectors each. */
  private static final int BLOCKS_TO_START = 6;

  private static final int VECTORS_PER_VALUE = 3;

  /**
   * The vectors of a run, if factorisations cost nothing. On ten searches of frames, plates and
   * solids, half as many took 1.25 times the steps, and twice as many 1.28.
   */
  private static final int MIN_CAPACITY = 200;

  /** The dense problem of a longer run would take seconds. */
  private static final int MAX_CAPACITY = 800;

  /**
   * Single vectors serve up to so many bytes of factors and basis. On an AMD Zen 4, blocks took 1.1
   * to 1.9 times their time below this, and 0.8 to 1.0 times above.
   */
  private static final double MAX_CACHED_BYTES = 24 << 20;

  private static final double GROWTH = 16;

  /** After so many vain tries, the values are not spread as was supposed. */
  private static final int PATIENCE = 3;

  private final Problem problem;
  private final Wanted wanted;

  /** The multiplications of one substitution, as far as they are as slow as a basis's. */
  final double workPerSolve;

  /** The most vectors of one run. Dear factors make long runs worthwhile. */
  private final int maxCapacity;

  /** The values that such a run finds. */
  final int valuesPerRun;

  private final List<Slice.Sighting> estimates = new ArrayList<>();

  /** The values that the last run saw, but did not find. */
  private double[] neighbours = {};

  private boolean isAdvancing;
  private double lastRun = Double.NaN;

  ShiftPlacement(Problem problem, Wanted wanted, ShiftedFactors factors) {
    this.problem = problem;
    this.wanted = wanted;
    workPerSolve = (double) factors.bytes() / Double.BYTES;
    double solvesPerFactorisation = factors.flops() / (4 * workPerSolve);
    maxCapacity = (int) Math.min(MIN_CAPACITY + solvesPerFactorisation, MAX_CAPACITY);
    valuesPerRun = (maxCapacity - BLOCKS_TO_START * ShiftedFactors.LANES) / VECTORS_PER_VALUE;
  }

  /** Returns about how many steps it takes to find some values. */
  static double blocksFor(int values) {
    return BLOCKS_TO_START + (double) VECTORS_PER_VALUE * values / ShiftedFactors.LANES;
  }

  /**
   * Returns how many vectors a run that seeks some values solves for at once. Single vectors take a
   * third of the solves that blocks do, but they read the factors and the basis three times as
   * often, and they find one copy of a value at a time.
   */
  int width(long values, LockedPairs locked) {
    double vectors =
        (problem.metric() == null ? 1 : 2)
            * (locked.pairs().size() + 2.0 * (BLOCKS_TO_START + values));
    double bytes = Double.BYTES * (workPerSolve + vectors * problem.blocks().rows());
    return bytes > MAX_CACHED_BYTES || (values > 2 && locked.hasCopies())
        ? ShiftedFactors.LANES
        : 1;
  }

  /** Returns the vectors to allow a run of some width that seeks some values. */
  int capacity(long values, int width) {
    return (int)
        Math.min(
            maxCapacity,
            BLOCKS_TO_START * (ShiftedFactors.LANES + (long) width)
                + (VECTORS_PER_VALUE + 1) * values);
  }

  /** Returns about the most vectors that a search for some values holds off the heap. */
  long vectorsHeld(long values) {
    return (problem.mass() == null ? 1 : 2)
        * Math.min(problem.rank(), values + 2L * capacity(values, ShiftedFactors.LANES));
  }

  /** Replaces the estimates in a stretch by those of a run there. */
  void learn(double shift, PivotCounts.Gap around, Slice slice, boolean hasGained) {
    estimates.removeIf(estimate -> around.holds(estimate.value()));
    estimates.addAll(slice.estimates(!hasGained));
    neighbours = slice.neighbours();
    isAdvancing = hasGained;
    lastRun = shift;
  }

  /** Returns the gap whose missing values seem nearest to the centre. */
  PivotCounts.Gap nearest(List<PivotCounts.Gap> gaps, double[] locked) {
    return Collections.min(
        gaps, Comparator.comparingDouble(gap -> wanted.distance(frontier(gap, locked))));
  }

  private double nearEnd(PivotCounts.Gap gap) {
    return Math.clamp(wanted.centre(), gap.low(), gap.high());
  }

  /** Returns where a gap's missing values begin, which in one without end is past those found. */
  private double frontier(PivotCounts.Gap gap, double[] locked) {
    double frontier = nearEnd(gap);
    boolean isEndless = Double.isInfinite(gap.high() - gap.low()) && Double.isFinite(frontier);
    for (int j = 0; isEndless && j < locked.length; j++) {
      if (gap.holds(locked[j]) && wanted.distance(locked[j]) > wanted.distance(frontier)) {
        frontier = locked[j];
      }
    }
    return frontier;
  }

  /**
   * Returns a place beyond an end of the wanted values and short of the next unknown one, or else
   * that end. A count there proves as much, and its factors are far from singular.
   */
  double beyond(double end, int direction, double[] locked, PivotCounts.Gap gap) {
    double next = 0;
    for (double value : neighbours) {
      double distance = direction * (value - end);
      next = distance > 0 && (next == 0 || distance < next) ? distance : next;
    }
    double last = 0;
    for (double value : locked) {
      double distance = direction * (value - end);
      last = distance < next ? Math.max(last, distance) : last;
    }
    double place = end + direction * (last + (next - last) / 4);
    neighbours =
        picked(
            neighbours,
            where(ascending(neighbours.length), j -> direction * (neighbours[j] - end) < 0));
    return gap.holds(place) ? place : end;
  }

  /** Returns how many attempts a gap gets before the search counts at the horizon. */
  int patience(PivotCounts.Gap gap) {
    boolean mayBeEmpty = firstEstimate(gap) == null;
    return !mayBeEmpty ? 3 * PATIENCE : Double.isInfinite(nearEnd(gap)) ? 0 : PATIENCE;
  }

  /**
   * Returns whether to run at a shift for the first values that a gap lacks. It does if they are
   * near, if a run there has just gained, or if other shifts have not split the gap's values.
   */
  boolean suits(PivotCounts.Gap gap, double shift, boolean isAtEdge, int futile) {
    double other = shift == gap.low() ? gap.high() : gap.low();
    boolean isAtFarEnd =
        (shift == gap.low() || shift == gap.high())
            && !(GROWTH * Math.abs(shift - nearEnd(gap)) < Math.abs(other - nearEnd(gap)));
    boolean isNear = !isAtFarEnd || gap.missing() <= (isAtEdge ? valuesPerRun / 2 : valuesPerRun);
    return gap.holds(shift)
        && Math.abs(shift) < problem.horizon()
        && (isNear || shift == lastRun || futile > PATIENCE);
  }

  private Slice.@Nullable Sighting firstEstimate(PivotCounts.Gap gap) {
    Slice.Sighting first = null;
    for (Slice.Sighting next : estimates) {
      if (gap.holds(next.value())
          && (first == null || wanted.distance(next.value()) < wanted.distance(first.value()))) {
        first = next;
      }
    }
    return first;
  }

  /** Returns a shift within a gap, from which some values are needed, after so many vain tries. */
  double next(PivotCounts.Gap gap, long needed, double[] locked, int futile) {
    Slice.Sighting first = firstEstimate(gap);
    double share = Math.min(needed, valuesPerRun) / 2.0;
    if (first != null) {
      estimates.remove(first);
      double outward = first.value() < wanted.centre() ? -1 : 1;
      double shift =
          first.value()
              + (isAdvancing ? outward * share * spacing(first.value(), locked) : first.step());
      double end = shift < first.value() ? gap.low() : gap.high();
      isAdvancing = false;
      return gap.holds(shift) && Math.abs(shift) < problem.horizon()
          ? shift
          : (first.value() + Math.clamp(end, -problem.horizon(), problem.horizon())) / 2;
    }
    // The values are taken to be evenly spread, unless the gap is too wide for that to be likely.
    double near = nearEnd(gap);
    double far = near - gap.low() < gap.high() - near || near == gap.low() ? gap.high() : gap.low();
    double even = near + (far - near) * (futile > PATIENCE ? 0.5 : share / gap.missing());
    double anchor = Math.clamp(0, gap.low(), gap.high());
    double reach =
        Math.max(problem.lightest(), Math.abs(anchor))
            * StrictMath.pow(GROWTH, Math.max(1, futile / 2));
    double shift = Double.isFinite(even) ? even : Double.isInfinite(near) ? near : far;
    if (Double.isInfinite(near) && gap.missing() > valuesPerRun) {
      // So many values lie that way that the end of the spectrum is likely near the heaviest row.
      double[] ratios = problem.matrix().ratiosOver(problem.mass());
      reach = Arrays.stream(ratios).filter(Double::isFinite).reduce(reach, Math::max);
    }
    reach = Math.min(reach, (problem.horizon() - Math.abs(anchor)) / 2);
    return Math.clamp(shift, anchor - reach, anchor + reach);
  }

  /** Returns the mean distance between the locked values that lie nearest to some place. */
  private double spacing(double place, double[] locked) {
    double[] distances =
        Arrays.stream(locked).map(value -> Math.abs(value - place)).sorted().toArray();
    int count = Math.min(distances.length, valuesPerRun / 2);
    return distances[count - 1] / count;
  }
}
