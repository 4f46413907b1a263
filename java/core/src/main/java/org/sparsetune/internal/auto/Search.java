package org.sparsetune.internal.auto;

import static org.sparsetune.internal.auto.AutoTuning.TUNING;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The choices of one solve, by predicted work. Each method that tries something returns whether the
 * solve is over.
 *
 * <p>It tries the steps of a {@link FallbackChain} in turn, and gives one up when its progress is
 * poor. Complete factors take over as soon as they would finish sooner than the step under way or
 * the next one. If nothing converges, the most promising slow step runs on to the full limit. The
 * step that converged comes first in the next solve, until the solves to come would cost more than
 * factors do.
 */
final class Search {

  /** Factors in floats that need more iterations than this are of no use. */
  private static final int FLOAT_BUDGET = 20;

  private static final String MANY_SOLVES = "many solves use the same values";

  private final AutomaticSolver solver;
  private final TunedOperator matrix;
  private final PreparedStep prepared;
  private final SolveHistory history;
  private final Trials trials;
  private final DirectOption direct;
  private final Substitutions substitutions;
  private final int index;
  private final double solvesToCome;

  /** Of the steps that were only slow, the one that would finish first, and its work. */
  private @Nullable Step slow;

  private double slowWork = Double.POSITIVE_INFINITY;
  private boolean hasTriedFactors;
  private double spent;

  /** What the step under way is expected to take from now on, for all solves to come. */
  private double workLeft;

  Search(
      AutomaticSolver solver,
      Trials trials,
      DirectOption direct,
      Substitutions substitutions,
      int index,
      double solvesToCome) {
    this.solver = solver;
    matrix = solver.matrix;
    prepared = solver.prepared;
    history = solver.history;
    this.trials = trials;
    this.direct = direct;
    this.substitutions = substitutions;
    this.index = index;
    this.solvesToCome = solvesToCome;
  }

  void run() {
    if (prepared.preconditioner != null && prepared.preconditioner.failure() != null) {
      prepared.drop(); // an interrupt or a lack of memory may have passed
    }
    Step last = history.known;
    if (last != null && (last.equals(direct.step) ? reuseFactors() : reuse(last))) {
      return;
    }
    if (trials.isFirst() && factoriseAtOnce()) {
      return;
    }
    for (Step step : solver.confirmedChain().steps) {
      if (slowWork < step.expectedWork(direct.model, 1)) {
        break;
      }
      if (factoriseInsteadOf(step) || race(step, step.budget())) {
        return;
      }
      if (trials.suspectsSingularity()) {
        factorise(
            TUNING.confirmation() * (spent + direct.model.tuning()),
            1,
            "the matrix seems singular");
        return;
      }
    }
    String why = "no iteration converged";
    if (slow == null
        || !(factorise(slowWork, 1, why) || race(slow, trials.controls.maxIterations()))) {
      factorise(Double.POSITIVE_INFINITY, 1, why);
    }
  }

  private boolean reuseFactors() {
    hasTriedFactors = true;
    if (prepared.lags && solvesToCome <= 1) {
      int budget = direct.iterationsWorthOldFactors();
      if (settles(direct.step, budget)) {
        history.oldFactors.hearOfSuccess();
        return true;
      }
    }
    if (prepared.lags) {
      prepared.refactorise(matrix, direct.precisionFor(solvesToCome));
    } else if (prepared.hasFloats() && direct.repayDoubles(solvesToCome)) {
      prepared.refactorise(matrix, Precision.DOUBLE);
    }
    return solveWithFactors();
  }

  private boolean solveWithFactors() {
    prepared.use(direct.step, matrix);
    if (prepared.hasFloats()) {
      if (settles(direct.step, FLOAT_BUDGET)) {
        return true;
      }
      if (!direct.hearThatFloatsFailed()) {
        return false;
      }
      prepared.refactorise(matrix, Precision.DOUBLE);
    }
    return settles(direct.step, direct.step.budget());
  }

  private boolean reuse(Step step) {
    if (factorise(solvesToCome * history.workOfOneSolve(), solvesToCome, MANY_SOLVES)) {
      return true;
    }
    if (prepared.lags) {
      double fresh = history.iterationsPerDigit * digits(trials.controls.tolerance());
      if (settles(step, (int) Math.ceil(TUNING.stale() * fresh) + 1)) {
        return true;
      }
      prepared.drop();
    }
    return race(step, step.budget());
  }

  private boolean factoriseAtOnce() {
    Step first = solver.judgedChain().steps.getFirst();
    // Multigrid multiplies by its own copy of the matrix.
    boolean needsTuning = matrix.awaitsTuning() && first.prices() != WorkModel.Prices.MULTIGRID;
    double work =
        first.expectedWork(direct.model, solvesToCome) + (needsTuning ? direct.model.tuning() : 0);
    String why = solvesToCome > 1 ? MANY_SOLVES : "they cost less than iterating would";
    return factorise(work, solvesToCome, why);
  }

  /** Each step that has failed makes it likelier that the next will. */
  private boolean factoriseInsteadOf(Step step) {
    double work = 2 * spent + step.expectedWork(direct.model, solvesToCome);
    return !trials.isFirst()
        && factorise(work, solvesToCome, "iteration failed, and they cost less than trying on");
  }

  /** Tries complete factors if they and some solves take less than some other work. */
  private boolean factorise(double otherWork, double solves, String why) {
    if (hasTriedFactors || !direct.beats(otherWork, solves, matrix)) {
      return false;
    }
    hasTriedFactors = true;
    history.reason = "it chose complete factors, because " + why;
    return solveWithFactors();
  }

  /** Runs a step, and hands over to factors as soon as they would finish sooner. */
  private boolean race(Step step, int budget) {
    history.reason =
        "it chose to iterate, because complete factors "
            + (hasTriedFactors ? "failed" : "are expected to take longer");
    IterationForecast forecast = new IterationForecast(trials.controls.tolerance());
    boolean isDiffusive = solver.judgedChain().properties.isDiffusive();
    double probes = history.solves > 0 || isDiffusive ? 0 : TUNING.probeShare();
    Referee.Rule factorsWin =
        (iteration, residual) -> {
          double left = forecast.iterationsAfter(residual);
          double iterations = left + (solvesToCome - 1 + probes) * (iteration + left);
          workLeft = iterations * step.iterationWork(direct.model);
          // Diffusion that stalls is mostly singular, which the run checks when it gives up.
          boolean isLeftToRun =
              isDiffusive
                  && forecast.iterationsAtPace() > TUNING.stalled() * iteration
                  && budget == step.budget();
          return !hasTriedFactors
              && left > 0
              && !isLeftToRun
              && direct.beats(workLeft, solvesToCome, matrix);
        };
    Verdict verdict = attempt(step, budget, factorsWin);
    if (verdict.remedy() == Verdict.Remedy.PATIENCE) {
      considerResuming(step, Math.max(verdict.iterations(), forecast.iterationsAtPace()));
    }
    return isOver(verdict)
        || (trials.wasEnded() && factorise(workLeft, solvesToCome, "iteration was slow"));
  }

  /** CG ends on any definite matrix, however long its residual stalls. */
  private void considerResuming(Step step, double iterationsAtPace) {
    int limit = trials.controls.maxIterations();
    if (iterationsAtPace <= limit || step.method().name().equals("cg")) {
      double work = Math.min(iterationsAtPace, limit) * step.iterationWork(direct.model);
      slow = work < slowWork ? step : slow;
      slowWork = Math.min(work, slowWork);
    }
  }

  /** Returns the verdict on substitution, if fresh factors leave no doubt of their x. */
  private @Nullable Verdict substitute() {
    if (!(prepared.preconditioner instanceof CompleteFactors factors)
        || !prepared.isExact()
        || trials.hasReachedLimit()) {
      return null;
    }
    Substitutions.Solved solved =
        substitutions.solve(index, factors, trials.controls, trials.hasGuess());
    return solved == null ? null : trials.accept(solved);
  }

  /**
   * With inexact factors, two more digits cost an iteration and bring x near that of exact ones.
   */
  private double tolerance() {
    boolean isInexact = direct.step.equals(prepared.step) && !prepared.isExact();
    return trials.controls.tolerance() * (isInexact ? 0.01 : 1);
  }

  private boolean settles(Step step, int budget) {
    return isOver(attempt(step, budget, Referee.Rule.NONE));
  }

  private static double digits(double residual) {
    return -StrictMath.log10(Math.clamp(residual, Math.ulp(1.0), 0.1));
  }

  private Verdict attempt(Step step, int budget, Referee.Rule rule) {
    boolean isNew = prepared.use(step, matrix);
    Verdict substituted = substitute();
    Verdict verdict = substituted != null ? substituted : trials.run(budget, rule, tolerance());
    double setUp = isNew ? direct.model.setUp(step.prices()) : 0;
    double iterating = verdict.iterations() * step.iterationWork(direct.model);
    spent += setUp + iterating;
    history.known = verdict.converged() || isSettled(verdict) ? step : null;
    if (verdict.converged() && !step.equals(direct.step)) {
      history.hearOfConvergence(setUp, iterating);
      double pace = verdict.iterations() / digits(verdict.residual());
      history.iterationsPerDigit =
          prepared.lags
              ? history.iterationsPerDigit
              : Math.max(isNew ? 0 : history.iterationsPerDigit, pace);
    }
    return verdict;
  }

  /** What fresh complete factors find of the matrix, no other method can overturn. */
  private boolean isSettled(Verdict verdict) {
    return direct.step.equals(prepared.step)
        && prepared.isExact()
        && (verdict.status() == Status.SINGULAR || verdict.status() == Status.ILL_CONDITIONED);
  }

  private boolean isOver(Verdict verdict) {
    return verdict.remedy() == Verdict.Remedy.NONE
        || isSettled(verdict)
        || trials.hasReachedLimit();
  }
}
