package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;

/**
 * Runs one search for the smallest pairs. It takes Lanczos where there is no mass, preconditioner
 * or guess. Davidson takes all else, and takes over from a Lanczos that is slow or falls short.
 * Where the entries are at hand, factors replace both as soon as they are predicted to cost less,
 * and whenever a result is left in doubt.
 */
final class EigenSearch {
  private static final int LONG_STALL = 1000;
  private static final int MAX_CHECKS = 8;
  static final int MAX_EXHAUSTED_ROWS = 1000;

  /** A {@link BlindSpotProbe} may take so many steps beyond twice those of the search. */
  private static final int PROBE_STEPS = 100;

  private final Problem problem;
  private final Blocks blocks;
  private final SearchSettings settings;
  private final Steps steps;
  private final int firstStep;
  private final @Nullable ShiftedMultigrid multigrid;
  private final @Nullable FactorOption factors;
  private boolean isExhaustive;

  /** Whether the preconditioner may have hidden a value. */
  private boolean isInDoubt;

  /** Where the values seemed to lie when factors were chosen over further steps. */
  private @Nullable RitzRange handedOver;

  /** The pairs that were checked last. */
  private @Nullable CheckedPairs latest;

  private double[][] vectors = {};
  private boolean isAccurate;

  EigenSearch(
      Problem problem,
      SearchSettings settings,
      Steps steps,
      @Nullable ShiftedMultigrid multigrid,
      @Nullable FactorOption factors) {
    this.problem = problem;
    this.settings = settings;
    this.steps = steps;
    this.multigrid = multigrid;
    this.factors = factors;
    blocks = problem.blocks();
    firstStep = steps.count();
  }

  /** Returns the pairs from the outermost inwards. */
  Findings run(double[][] guesses) {
    boolean isPlain = problem.mass() == null && guesses.length == 0 && preconditioner() == null;
    boolean suitsLanczos = isPlain && Lanczos.fits(problem, Lanczos.NARROW);
    boolean isSemidefinite = multigrid != null && multigrid.isPromising();
    boolean isExpander = suitsLanczos && isSemidefinite && requireNonNull(factors).isExpander();
    if (mayChoose()
        && (!suitsLanczos || isSemidefinite)
        && (isTiny() || requireNonNull(factors).comeFirst())) {
      return requireNonNull(factors).search(steps, null, guesses);
    }
    try {
      if (multigrid != null && !isExpander) {
        multigrid.start();
      }
      if (!isPlain || preconditioner() != null || !runLanczos()) {
        runDavidson(latest == null ? guesses : vectors);
      }
    } catch (CancellationException e) {
      steps.absorb(e);
    }
    Status status = verdict();
    if (status != Status.CONVERGED
        && steps.stop() == null
        && factors != null
        && factors.beats(Double.POSITIVE_INFINITY)) {
      requireNonNull(multigrid).close();
      return factors.search(steps, handedOver, vectors);
    }
    return latest == null ? unstarted(guesses) : findings(latest, status);
  }

  /** Returns the starting vectors, for a search that was stopped before it had any better. */
  Findings unstarted(double[][] guesses) {
    check(StartVectors.of(problem, guesses, problem.wanted()));
    return findings(requireNonNull(latest), requireNonNull(steps.stop()));
  }

  private Findings findings(CheckedPairs pairs, Status status) {
    return Findings.ofPairs(problem, status, steps, pairs.values, vectors, pairs.residuals);
  }

  /** Returns whether there are factors to choose, and no preconditioner of the caller's. */
  private boolean mayChoose() {
    return factors != null && multigrid != null && !multigrid.isReplaced();
  }

  private boolean isTiny() {
    return blocks.rows() <= MAX_EXHAUSTED_ROWS;
  }

  private int iterations() {
    return steps.count() - firstStep;
  }

  private boolean isEnded() {
    return steps.stop() != null || handedOver != null;
  }

  private @Nullable Operator preconditioner() {
    return multigrid == null ? null : multigrid.current();
  }

  /** Returns whether it has ended the search. */
  private boolean runLanczos() {
    int wide = Math.max(Lanczos.NARROW, problem.wanted());
    for (int width = Math.clamp(settings.blockSize, Lanczos.NARROW, wide);
        Lanczos.fits(problem, width);
        width = wide) {
      try (Lanczos lanczos = new Lanczos(problem, width)) {
        boolean isSlow = !iterate(lanczos);
        steps.noteMethod(lanczos.name());
        // Vectors that are far from converged may lack copies, so they are no guesses.
        if (steps.stop() == null && isSlow) {
          return isEnded();
        }
        if (steps.stop() != null || !lanczos.mayLackCopies()) {
          return check(lanczos.finish()) || isEnded();
        }
      }
    }
    return false;
  }

  /** Returns false if it is given up as too slow. */
  private boolean iterate(Lanczos lanczos) {
    Pace pace = new Pace();
    for (int count = 0; !isOver(lanczos, pace, LONG_STALL); count++) {
      if (count >= LanczosTuning.TUNING.minSteps()
          && pace.forecast() > LanczosTuning.TUNING.maxForecast()
          && changesMethod(lanczos, pace)) {
        return false;
      }
      step(lanczos);
    }
    return lanczos.digitsLeft() == 0 || lanczos.isNearRounding();
  }

  /** Returns whether a small problem has cost more than the whole space would. */
  private boolean shouldExhaust() {
    return !isExhaustive
        && isTiny()
        && iterations() > LanczosTuning.TUNING.minSteps() + blocks.rows();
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
            !isOver(davidson, pace, DavidsonTuning.TUNING.stall() << checks); ) {
          if (changesMethod(davidson, pace)) {
            precondition(davidson);
            pace = new Pace();
          } else {
            step(davidson);
          }
        }
        Block kept = davidson.finish();
        boolean isGood = check(kept);
        if (isEnded() || (isGood && !findsMissed(kept))) {
          return;
        }
        misses += isGood ? 1 : 0;
        checks += isGood ? 0 : 1;
      }
    }
    if (!isExhaustive && isTiny() && factors == null) {
      isExhaustive = true;
      runDavidson(guesses);
    }
  }

  private void precondition(Davidson davidson) {
    Operator inverse = preconditioner();
    if (inverse != null) {
      davidson.precondition(new BlockProduct(blocks, blocks, inverse));
    }
    steps.noteMethod(
        inverse == null ? "Davidson" : "Davidson with " + requireNonNull(multigrid).name());
  }

  /** Returns whether it has turned to factors, or to a better multigrid. */
  private boolean changesMethod(Iteration iteration, Pace pace) {
    if (!mayChoose()) {
      return false;
    }
    int soon = ShiftTuning.TUNING.soon();
    boolean isSlow = pace.forecast() > soon;
    // A forecast may be far out, so factors may not cost much more than has been spent.
    double left =
        iteration instanceof Lanczos && requireNonNull(multigrid).isPromising()
            ? ShiftTuning.TUNING.steps()
            : Math.min(pace.forecast(), iterations() + soon);
    if (isSlow && requireNonNull(factors).beats(left)) {
      handedOver = iteration.estimate();
      return true;
    }
    return requireNonNull(multigrid).improve(iteration.estimate(), isSlow);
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
    steps.add(iteration.residual());
  }

  /** Returns whether it is time to recompute the residuals. */
  private boolean isOver(Iteration iteration, Pace pace, int stallNearRounding) {
    double digits = iteration.digitsLeft();
    if (digits > 0 || (iteration instanceof Lanczos l && l.mayLackCopies())) {
      steps.mayGoOn();
    }
    pace.record(digits);
    return isEnded()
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
    if (inverse == null || isExhaustive || !BlindSpotProbe.isNeeded(problem, highest)) {
      return false;
    }
    try (BlindSpotProbe probe = new BlindSpotProbe(problem, kept.head(values.length), values[0])) {
      BlindSpotProbe.Finding finding =
          probe.run(
              new BlockProduct(blocks, blocks, inverse),
              highest,
              PROBE_STEPS + 2 * iterations(),
              kept.slice(kept.count() - 1, 1));
      isInDoubt = finding != BlindSpotProbe.Finding.NOTHING_MISSED;
      return finding == BlindSpotProbe.Finding.MISSED;
    }
  }

  /** Returns whether the vectors that an iteration has ended with are good. */
  private boolean check(Block kept) {
    Block x = kept.head(problem.wanted());
    Block r = blocks.allocate(x.count());
    latest = new CheckedPairs(problem, x, r);
    vectors = blocks.toArrays(x);
    isAccurate = latest.isAccurate(vectors, r);
    blocks.free(r);
    return isAccurate;
  }

  private Status verdict() {
    if (isInDoubt && Thread.currentThread().isInterrupted()) {
      steps.mayGoOn();
    }
    Status stop = steps.stop();
    if (stop != null) {
      return stop;
    }
    if (latest == null || handedOver != null || !latest.hasSmallResiduals()) {
      return Status.STAGNATED;
    }
    return isAccurate && (problem.normwise() > 0 || !mayHideValues(latest.values))
        ? Status.CONVERGED
        : Status.ILL_CONDITIONED;
  }

  /** Heavy entries that cancel can hide a value in their rounding, where no product shows it. */
  private boolean mayHideValues(double[] values) {
    ProbedMatrix mass = problem.mass();
    double rounding =
        Targets.AIM * problem.matrix().heaviestCoupled() / (mass == null ? 1 : mass.lightest);
    return isInDoubt || rounding > problem.errorBound(Arrays.stream(values).max().orElseThrow());
  }
}
