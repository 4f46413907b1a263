package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;

/**
 * Runs one search for eigenpairs. It takes Lanczos where there is no mass, preconditioner or guess.
 * Davidson takes all else, and takes over from a Lanczos that is slow or falls short.
 */
final class EigenSearch {

  private static final int LONG_STALL = 1000;
  private static final int MAX_CHECKS = 8;
  private static final int MAX_EXHAUSTED_ROWS = 1000;

  /** A {@link BlindSpotProbe} may take so many steps beyond twice those of the search. */
  private static final int PROBE_STEPS = 100;

  private final Problem problem;
  private final Blocks blocks;
  private final SearchSettings settings;
  private final @Nullable ShiftedInverses inverses;
  private final List<String> methods = new ArrayList<>();
  private final int spent;
  private int iterations;
  private boolean isExhaustive;

  /** Whether the preconditioner may have hidden a value. */
  private boolean isInDoubt;

  /** The pairs that were checked last. */
  private @Nullable CheckedPairs latest;

  /** Why the search must end, once it must. */
  private @Nullable Status stop;

  /** Takes where preconditioners come from, and the iterations that earlier searches have spent. */
  EigenSearch(
      Problem problem, SearchSettings settings, @Nullable ShiftedInverses inverses, int spent) {
    this.problem = problem;
    this.settings = settings;
    this.inverses = inverses;
    this.spent = spent;
    blocks = problem.blocks();
  }

  /** Returns the pairs from the outermost inwards. */
  Findings run(double[][] guesses) {
    try {
      boolean isPlain = preconditioner() == null && problem.mass() == null && guesses.length == 0;
      if (!isPlain || !runLanczos()) {
        runDavidson(latest == null ? guesses : latest.vectors);
      }
    } catch (CancellationException e) {
      if (!Thread.currentThread().isInterrupted()) {
        throw e; // it comes from the caller's own code
      }
      stop = Status.INTERRUPTED;
    }
    CheckedPairs pairs =
        latest != null
            ? latest
            : new CheckedPairs(problem, StartVectors.of(problem, guesses, problem.wanted()));
    return findings(pairs, verdict(pairs));
  }

  private @Nullable Operator preconditioner() {
    return inverses == null ? null : inverses.current();
  }

  /** Returns whether it has ended the search. */
  private boolean runLanczos() {
    int wide = Math.max(Lanczos.NARROW, problem.wanted());
    // On a cluster, a wide block needs the fewest jobs.
    int asked =
        settings.blockSize > 0 ? settings.blockSize : problem.matrix().stored() != null ? 1 : wide;
    for (int width = Math.clamp(asked, Lanczos.NARROW, wide);
        Lanczos.fits(problem, width);
        width = wide) {
      try (Lanczos lanczos = new Lanczos(problem, width)) {
        boolean isSlow = !iterate(lanczos);
        note(lanczos.name());
        if (stop == null && isSlow) {
          return false; // vectors that are far from converged may lack copies, so they are no
          // guesses
        }
        if (stop != null || !lanczos.mayLackCopies()) {
          return check(lanczos.finish()) || stop != null;
        }
      }
    }
    return false;
  }

  /** Returns false if it is given up as too slow. */
  private boolean iterate(Lanczos lanczos) {
    Pace pace = new Pace();
    for (int steps = 0; !isOver(lanczos, pace, LONG_STALL); steps++) {
      if (steps >= LanczosTuning.TUNING.minSteps()
          && pace.forecast() > LanczosTuning.TUNING.maxForecast()
          && improves(lanczos, pace)) {
        return false;
      }
      step(lanczos);
    }
    return lanczos.digitsLeft() == 0 || lanczos.isNearRounding();
  }

  /** Returns whether a small problem has cost more than the whole space would. */
  private boolean shouldExhaust() {
    return !isExhaustive
        && blocks.rows() <= MAX_EXHAUSTED_ROWS
        && iterations > LanczosTuning.TUNING.minSteps() + blocks.rows();
  }

  private void runDavidson(double[][] guesses) {
    isExhaustive = isExhaustive || shouldExhaust() || problem.kept() == blocks.rows();
    Block start =
        isExhaustive
            ? StartVectors.wholeSpace(blocks)
            : StartVectors.of(problem, guesses, problem.kept());
    try (Davidson davidson = new Davidson(problem, start)) {
      precondition(davidson);
      for (int checks = 0, misses = 0;
          checks < MAX_CHECKS && misses <= problem.wanted() && !shouldExhaust(); ) {
        if (checks + misses > 0) {
          davidson.restart();
        }
        for (Pace pace = new Pace();
            !isOver(davidson, pace, DavidsonTuning.TUNING.stall() << checks);
            step(davidson)) {
          if (improves(davidson, pace)) {
            precondition(davidson);
            pace = new Pace();
          }
        }
        Block kept = davidson.finish();
        boolean isGood = check(kept);
        if (stop != null || (isGood && !findsMissed(kept))) {
          return;
        }
        misses += isGood ? 1 : 0;
        checks += isGood ? 0 : 1;
      }
    }
    if (!isExhaustive && blocks.rows() <= MAX_EXHAUSTED_ROWS) {
      isExhaustive = true;
      runDavidson(guesses);
    }
  }

  private void precondition(Davidson davidson) {
    Operator inverse = preconditioner();
    if (inverse != null) {
      davidson.precondition(new BlockProduct(blocks, blocks, inverse));
    }
    note(inverse == null ? "Davidson" : "Davidson with " + requireNonNull(inverses).name());
  }

  private void note(String method) {
    if (methods.isEmpty() || !methods.getLast().equals(method)) {
      methods.add(method);
    }
  }

  private boolean improves(Iteration iteration, Pace pace) {
    return inverses != null && inverses.improve(iteration, iterations, pace.forecast());
  }

  private void step(Iteration iteration) {
    try {
      iteration.step();
    } catch (CancellationException e) {
      if (iteration.hasPairs()) {
        check(iteration.finish());
      }
      throw e;
    }
    if (!settings.listener.proceed(spent + ++iterations, iteration.residual())) {
      stop = Status.CANCELLED;
    }
  }

  /** Returns whether it is time to recompute the residuals. */
  private boolean isOver(Iteration iteration, Pace pace, int stallNearRounding) {
    double digits = iteration.digitsLeft();
    boolean isDone = digits == 0 && !(iteration instanceof Lanczos l && l.mayLackCopies());
    if (Thread.currentThread().isInterrupted()) {
      stop = Status.INTERRUPTED;
    } else if (stop == null && !isDone && spent + iterations >= settings.maxIterations) {
      stop = Status.ITERATION_LIMIT;
    }
    pace.record(digits);
    return stop != null
        || digits == 0
        || iteration.isStuck()
        || shouldExhaust()
        || pace.idle() >= (iteration.isNearRounding() ? stallNearRounding : LONG_STALL);
  }

  /**
   * Returns whether the preconditioner has hidden a vector, which then replaces the last kept one.
   */
  private boolean findsMissed(Block kept) {
    double[] values = requireNonNull(latest).values;
    double highest = values[values.length - 1];
    Operator inverse = preconditioner();
    isInDoubt = false;
    if (inverse == null
        || isExhaustive
        || requireNonNull(inverses).hasFactors()
        || !BlindSpotProbe.isNeeded(problem, highest)) {
      return false;
    }
    try (BlindSpotProbe probe = new BlindSpotProbe(problem, kept.head(values.length), values[0])) {
      BlindSpotProbe.Finding finding =
          probe.run(
              new BlockProduct(blocks, blocks, inverse),
              highest,
              PROBE_STEPS + 2 * iterations,
              kept.slice(kept.count() - 1, 1));
      isInDoubt = finding != BlindSpotProbe.Finding.NOTHING_MISSED;
      return finding == BlindSpotProbe.Finding.MISSED;
    }
  }

  /** Returns whether the vectors that an iteration has ended with are good. */
  private boolean check(Block kept) {
    latest = new CheckedPairs(problem, kept);
    return latest.isAccurate;
  }

  private Status verdict(CheckedPairs pairs) {
    if (stop != null) {
      return stop;
    }
    if (!pairs.hasSmallResiduals) {
      return Status.STAGNATED;
    }
    if (pairs.isAccurate && (problem.normwise() > 0 || isComplete(pairs.values))) {
      return Status.CONVERGED;
    }
    return Thread.currentThread().isInterrupted() ? Status.INTERRUPTED : Status.ILL_CONDITIONED;
  }

  /**
   * Returns whether no value is missing. Heavy entries that cancel can hide one in their rounding,
   * where no product shows it. Then, or if a probe left doubt, the values below the last are
   * counted on complete factors.
   */
  private boolean isComplete(double[] values) {
    double[] ascending = Arrays.stream(values).sorted().toArray();
    int below = values.length - 1;
    double margin = problem.errorBound(ascending[below]);
    ProbedMatrix mass = problem.mass();
    double rounding =
        Targets.AIM * problem.matrix().heaviestCoupled() / (mass == null ? 1 : mass.lightest);
    if (rounding <= margin && !isInDoubt) {
      return true;
    }
    margin =
        Math.min(
            margin,
            Math.max(
                rounding,
                Math.max(Targets.MAX_ERROR, problem.tolerance()) * Math.abs(ascending[below])));
    while (below > 0 && ascending[below - 1] > ascending[below] - 2 * margin) {
      below--;
    }
    return inverses != null && inverses.countBelow(ascending[below] - margin) == below;
  }

  private Findings findings(CheckedPairs pairs, Status status) {
    for (double[] vector : pairs.vectors) {
      double factor = signOfLargest(vector) * Math.sqrt(problem.massFactor());
      Vectors.combine(0, vector, factor, vector, 0, factor == 1 ? 0 : vector.length);
    }
    return new Findings(
        status,
        spent + iterations,
        methods.isEmpty() ? "none" : String.join(", then ", methods),
        Arrays.stream(pairs.values).map(value -> problem.unscaled(value) + 0.0).toArray(),
        pairs.vectors,
        pairs.vectors,
        Arrays.stream(pairs.residuals).map(norm -> Math.abs(problem.unscaled(norm))).toArray());
  }

  private static double signOfLargest(double[] vector) {
    double largest = 0;
    for (double entry : vector) {
      if (Math.abs(entry) > Math.abs(largest)) {
        largest = entry;
      }
    }
    return Math.copySign(1, largest);
  }
}
