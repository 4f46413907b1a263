package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.order.Ints;

/**
 * Shift and invert, one {@link Slice} of the spectrum after another (after Grimes, Lewis and
 * Simon). Each factorisation counts the values below its shift. The search turns to the nearest gap
 * between such shifts that lacks values, and ends when none reaches into the wanted stretch. That
 * proves the answer complete.
 */
final class SlicedSearch {
  /** A shift this share of the lightest row from an eigenvalue is not singular. */
  private static final double NUDGE = 1e-10;

  /** A proof keeps so many times a value's clearance away from it. */
  private static final double MARGIN = 4;

  /** A count is made between two values if they lie so many times their error apart. */
  private static final double CLEAR_CUT = 100;

  private static final double GROWTH = 16;

  /** It gives up after so many factorisations and runs in a row that lock nothing. */
  private static final int MAX_FUTILE = 60;

  private final Problem problem;
  private final Wanted wanted;
  private final ShiftedFactors factors;
  private final Steps steps;
  private final BlockOperator inverse;
  private final PivotCounts counts;
  private final ShiftPlacement placement;
  private double[][] guesses;

  /** The open stretch that must hold no value that was not found. */
  private double low;

  private double high;

  /** How much further the ends of that stretch have moved, because they were singular. */
  private double slack;

  /** Whether rounding has taken the digits of a value that may belong to the answer. */
  private boolean isInDoubt;

  /** Whether a run at the present shift may find more. */
  private boolean isFresh;

  /** Whether the present shift was chosen for a count, so that half of a run there is wasted. */
  private boolean isAtEdge;

  private int futile;
  private int leftOver;

  /** Takes a request for the scaled problem, and factors that are ordered for its first shift. */
  SlicedSearch(
      Problem problem, Wanted wanted, ShiftedFactors factors, Steps steps, double[][] guesses) {
    this.problem = problem;
    this.wanted = wanted;
    this.factors = factors;
    this.steps = steps;
    this.guesses = guesses;
    inverse = factors.inverse(problem.blocks());
    counts = new PivotCounts(problem);
    placement = new ShiftPlacement(problem, wanted, factors);
  }

  /** Returns where a search starts if nothing is known of the spectrum. */
  static double firstShift(Problem problem, Wanted wanted) {
    double start =
        wanted.isBand() && Double.isInfinite(wanted.low()) ? wanted.high() : wanted.centre();
    start = Double.isInfinite(start) ? 0 : start;
    return problem.isBuckling() && start == 0 ? 0 : start - nudge(problem, start);
  }

  private static double nudge(Problem problem, double shift) {
    return NUDGE * problem.lightest()
        + 2 * MARGIN * Math.max(Slice.aim(problem), NUDGE) * Math.abs(shift);
  }

  Findings run(double firstShift) {
    steps.noteMethod("shift and invert");
    try {
      moveNear(firstShift, Double.NEGATIVE_INFINITY);
    } catch (CancellationException e) {
      steps.absorb(e);
      return unfinished(new Basis(problem.blocks(), null, 0));
    }
    try (LockedPairs locked = new LockedPairs(problem, factors, inverse)) {
      Status status = Status.INTERRUPTED;
      try {
        status = search(locked);
      } catch (CancellationException e) {
        steps.absorb(e);
        locked.basis.resize(Math.min(locked.basis.size(), locked.pairs().size()));
      }
      return status == Status.CONVERGED || status == Status.ILL_CONDITIONED
          ? finished(locked, status)
          : unfinished(locked.basis);
    }
  }

  private Status search(LockedPairs locked) {
    if (wanted.isBand()) {
      countBand();
    }
    while (true) {
      boolean isFilled = frame(locked);
      List<PivotCounts.Gap> gaps = counts.gapsIn(low, high, locked.pairs());
      if (gaps.isEmpty() && !isFilled) {
        throw MatrixChecks.tooFewValues(problem, wanted.choose(locked.values()).length);
      }
      if (gaps.isEmpty()) {
        return isInDoubt ? Status.ILL_CONDITIONED : Status.CONVERGED;
      }
      PivotCounts.Gap gap = placement.nearest(gaps, locked.values());
      if (gap.missing() < 0 || futile++ == MAX_FUTILE) {
        return isFilled && !wanted.isBand() ? Status.ILL_CONDITIONED : Status.STAGNATED;
      }
      // Without an end to the gap, it is not even sure that there are more values.
      boolean needsEnds = isFilled || futile > placement.patience(gap);
      if (Thread.currentThread().isInterrupted()) {
        steps.mayGoOn();
      } else if (needsEnds && (gap.low() < low || gap.high() > high)) {
        double end = gap.low() < low ? low : high;
        double beyond =
            isFilled && !wanted.isBand()
                ? placement.beyond(end, end == low ? -1 : 1, locked.values(), gap)
                : end;
        if (Math.abs(beyond - end) > CLEAR_CUT * Slice.aim(problem) * Math.abs(end)) {
          moveNear(beyond, end == low ? gap.low() : gap.high());
          isAtEdge = true;
        } else if (!countAt(end)) {
          return isFilled && !wanted.isBand() ? Status.ILL_CONDITIONED : Status.STAGNATED;
        }
      } else if (steps.mayGoOn()) {
        long needed =
            isFilled ? gap.missing() : wanted.count() - wanted.choose(locked.values()).length;
        if (isFresh && placement.suits(gap, factors.shift(), isAtEdge, futile)) {
          runSlice(locked, gaps, isFilled ? wanted.count() : needed);
        } else {
          moveNear(
              placement.next(gap, Math.min(needed, gap.missing()), locked.values(), futile),
              gap.low());
        }
      }
      if (steps.stop() != null) {
        return steps.stop();
      }
    }
  }

  /** Counts at both ends of a band, and refuses one whose vectors would not fit. */
  private void countBand() {
    low = Double.isInfinite(wanted.low()) ? wanted.low() : factors.shift();
    high = wanted.high();
    if (Double.isFinite(high)) {
      moveNear(high + nudge(problem, high), Double.POSITIVE_INFINITY);
      high = factors.shift();
    }
    isAtEdge = true;
    long size =
        counts.gapsIn(low, high, List.of()).stream().mapToLong(PivotCounts.Gap::missing).sum();
    Room.require(
        () -> String.format(Locale.ROOT, "the band holds %,d eigenvalues, which", size),
        size,
        problem.blocks().rows(),
        placement.vectorsHeld(size));
  }

  /**
   * Sets the stretch that must be complete, and returns whether the pairs fill the request. It
   * stops just short of the last pair, so further copies of that one do not matter. If rounding
   * keeps a count so far from that pair that another value could hide there, it ends beyond it.
   */
  private boolean frame(LockedPairs locked) {
    List<LockedPairs.Pair> pairs = locked.pairs();
    if (wanted.isBand()) {
      low = clearOf(pairs, low, -1);
      high = clearOf(pairs, high, 1);
      isInDoubt = !locked.areAccurateIn(wanted.low(), wanted.high());
      return true;
    }
    int[] chosen = wanted.choose(locked.values());
    low = wanted.low();
    high = wanted.high();
    if (chosen.length < wanted.count()) {
      return false;
    }
    LockedPairs.Pair last = pairs.get(chosen[chosen.length - 1]);
    double mirror = 2 * wanted.centre() - last.value();
    double from = Math.min(last.value(), mirror);
    double to = Math.max(last.value(), mirror);
    isInDoubt = !locked.areAccurateIn(Math.max(low, from), Math.min(high, to));
    boolean isZero = Math.abs(last.value()) <= last.clearance();
    double margin = MARGIN * last.clearance() + slack + (isZero ? 2 * nudge(problem, 0) : 0);
    double allowed =
        isZero || isInDoubt ? Double.POSITIVE_INFINITY : Targets.MAX_ERROR * Math.abs(last.value());
    high = Math.min(high, end(pairs, to, 1, margin, allowed));
    low = Math.max(low, end(pairs, from, -1, margin, allowed));
    return true;
  }

  /** Returns a clear place a margin inside an edge, or outside if that leaves too much unproved. */
  private static double end(
      List<LockedPairs.Pair> pairs, double edge, int outward, double margin, double allowed) {
    double inside = clearOf(pairs, edge - outward * margin, -outward);
    return Math.abs(edge - inside) > allowed
        ? clearOf(pairs, edge + outward * margin, outward)
        : inside;
  }

  /** Returns the first place in some direction at which a count would leave no pair in doubt. */
  private static double clearOf(List<LockedPairs.Pair> pairs, double start, int direction) {
    double place = start;
    for (boolean hasMoved = true; hasMoved; ) {
      hasMoved = false;
      for (LockedPairs.Pair pair : pairs) {
        if (Math.abs(pair.value() - place) <= pair.clearance()) {
          place = pair.value() + direction * Math.max(MARGIN * pair.clearance(), Double.MIN_NORMAL);
          hasMoved = true;
        }
      }
    }
    return place;
  }

  /** Counts at an end of the stretch, and returns false if rounding leaves no proof. */
  private boolean countAt(double end) {
    if (wanted.isBand() || Math.abs(end) == problem.horizon()) {
      boolean isLow = end == low;
      moveNear(end, isLow ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
      low = isLow ? factors.shift() : low;
      high = isLow ? high : factors.shift();
      if (Math.abs(end) == problem.horizon()) {
        counts.put(end, count()); // whatever lies between the two is infinite too
      }
    } else if (!moveTo(end)) {
      slack = Math.max(GROWTH * slack, nudge(problem, end));
    }
    isAtEdge = true;
    return slack <= problem.errorBound(end);
  }

  /**
   * Returns the number of eigenvalues below the present shift, less a constant. In buckling, the
   * negative pivots are the values between zero and the shift.
   */
  private int count() {
    return problem.isBuckling() && factors.shift() < 0
        ? -factors.negativePivots()
        : factors.negativePivots();
  }

  private boolean moveTo(double shift) {
    isFresh = factors.moveTo(shift);
    isAtEdge = false;
    if (problem.isBuckling() && shift == 0 && (!isFresh || factors.negativePivots() > 0)) {
      throw MatrixChecks.unstable(factors.negativePivots());
    }
    if (isFresh) {
      counts.put(shift, count());
    }
    return isFresh;
  }

  /** Factorises at a shift, or if that is singular beside it, on the way to a limit that is not. */
  private void moveNear(double shift, double limit) {
    double step = Math.copySign(nudge(problem, shift), limit - shift);
    for (double next = shift;
        !moveTo(next);
        next = Math.abs(step) < Math.abs(limit - shift) ? shift + step : limit) {
      step *= GROWTH;
      if (!(Math.abs(step) < Math.min(problem.horizon(), Double.MAX_VALUE / GROWTH))) {
        throw new MatrixChecks.SingularPencil(factors.freeUnknowns()[0]);
      }
    }
  }

  /** Takes the gaps that lack values, and the most of those that may be needed. */
  private void runSlice(LockedPairs locked, List<PivotCounts.Gap> gaps, long most) {
    double shift = factors.shift();
    PivotCounts.Gap around = new PivotCounts.Gap(shift, shift, 0);
    for (PivotCounts.Gap gap : gaps) {
      if (gap.holds(shift)) {
        around =
            new PivotCounts.Gap(
                Math.min(around.low(), gap.low()),
                Math.max(around.high(), gap.high()),
                around.missing() + gap.missing());
      }
    }
    long needed = Math.min(most, around.missing());
    int before = locked.pairs().size();
    int width = placement.width(needed, locked);
    int capacity =
        Math.min(
            placement.capacity(isAtEdge ? 2 * needed : needed, width), problem.rank() - before);
    if (before + capacity > locked.basis.capacity()) {
      long toCome =
          before == 0 && needed < placement.valuesPerRun
              ? 0
              : Math.min(most, gaps.stream().mapToLong(PivotCounts.Gap::missing).sum());
      locked.basis.reserve((int) Math.min(problem.rank(), before + toCome + capacity), leftOver);
    }
    Slice slice = new Slice(problem, wanted, locked, shift, around, needed);
    try (KrylovSpace space = new KrylovSpace(problem, locked.basis, width, capacity)) {
      space.begin(offerStart(locked.basis, Math.min(capacity, width)));
      slice.run(space, this::multiply, placement.workPerSolve, steps);
    }
    boolean hasGained = locked.pairs().size() > before;
    placement.learn(shift, around, slice, hasGained);
    leftOver = slice.leftOver;
    futile = hasGained ? 0 : futile;
    isFresh = hasGained && !slice.isFull;
  }

  /**
   * Returns how many vectors lie next in a basis for a run to start from: mixtures of the guesses,
   * or what the last run left. Some random ones always join the latter.
   */
  private int offerStart(Basis basis, int width) {
    if (guesses.length == 0) {
      return Math.min(leftOver, width * 3 / 4);
    }
    int count = Math.min(width, guesses.length);
    Block given = problem.blocks().allocate(guesses.length);
    double[][] mixtures = new double[count][];
    problem.blocks().fromArrays(1, guesses, 1, given);
    Arrays.setAll(mixtures, _ -> problem.random().coefficients(given.count()));
    problem.blocks().multiply(given, mixtures, basis.next(count));
    problem.blocks().free(given);
    guesses = new double[0][];
    return count;
  }

  private void multiply(Block q, Block weighted, Block y) {
    if (problem.isBuckling()) {
      requireNonNull(problem.mass()).multiply(q, y);
    }
    inverse.multiply(1, problem.isBuckling() ? y : weighted, y);
  }

  private Findings finished(LockedPairs locked, Status status) {
    List<LockedPairs.Pair> pairs = locked.pairs();
    int[] chosen =
        DenseMatrices.where(
            wanted.choose(locked.values()),
            j -> pairs.get(j).mayLieIn(wanted.low(), wanted.high()));
    return findings(
        status,
        locked.basis.vectors(),
        locked.values(),
        DenseMatrices.mapped(Ints.ascending(pairs.size()), j -> pairs.get(j).residual()),
        chosen);
  }

  /** Returns the locked pairs and the last approximations, with random ones if those are few. */
  private Findings unfinished(Basis basis) {
    int known = basis.size() + leftOver;
    int count = wanted.isBand() ? known : Math.max(known, wanted.count());
    basis.resize(known);
    basis.reserve(count, 0);
    problem.random().fill(basis.next(count - known));
    basis.resize(count);
    CheckedPairs checked =
        new CheckedPairs(problem, basis.vectors(), problem.blocks().allocate(count));
    int[] chosen =
        IntStream.concat(Arrays.stream(wanted.choose(checked.values)), IntStream.range(0, count))
            .distinct()
            .limit(wanted.count())
            .toArray();
    Status stop = steps.stop();
    return findings(
        stop == null ? Status.STAGNATED : stop,
        basis.vectors(),
        checked.values,
        checked.residuals,
        chosen);
  }

  private Findings findings(
      Status status, Block all, double[] values, double[] residuals, int[] chosen) {
    return Findings.ofPairs(
            problem,
            status,
            steps,
            DenseMatrices.picked(values, chosen),
            DenseMatrices.picked(problem.blocks().toArrays(all), chosen),
            DenseMatrices.picked(residuals, chosen))
        .withProof(status == Status.CONVERGED);
  }
}
