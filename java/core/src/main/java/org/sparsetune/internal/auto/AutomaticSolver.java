package org.sparsetune.internal.auto;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.saddle.SaddleSplit;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Chooses the method and the preconditioner for a square matrix, by predicted work.
 *
 * <p>It tries the steps of a {@link FallbackChain} in turn, and gives one up when its progress is
 * poor. Complete factors take over as soon as they would finish sooner than the step under way or
 * the next one. If nothing converges, the most promising slow step runs on to the full limit. The
 * step that converged comes first in the next solve, until the solves to come would cost more than
 * factors do.
 */
public final class AutomaticSolver implements AutomaticChoice {
  /** With coarse levels from older values, a solve may take this many times the iterations. */
  private static final double STALE = 1.5;

  /** Old factors need about so many iterations for values that have changed by a few percent. */
  private static final int OLD_FACTOR_ITERATIONS = 7;

  /** Factors in floats that need more iterations than this are of no use. */
  private static final int FLOAT_BUDGET = 20;

  /** To confirm that a matrix is singular, factors may take so many times the work so far. */
  private static final double CONFIRMATION = 5;

  /**
   * The check of a first solve's error takes about this share of its iterations, except in
   * diffusion.
   */
  private static final double PROBE_SHARE = 0.7;

  /** A run has stalled if it would take so many times the iterations that it has had. */
  private static final double STALLED = 30;

  private static final String MANY_SOLVES = "many solves use the same values";

  private final Resources resources;
  private final KrylovSolver krylov;
  private final SolveHistory history = new SolveHistory();
  private TunedOperator matrix;
  private @Nullable DirectOption direct;
  private boolean sharesLimit;
  private @Nullable NearNullVectors modes;
  private @Nullable FallbackChain chain;
  private String reason = "";

  /** The step whose preconditioner the Krylov solver has. */
  private @Nullable Step current;

  private @Nullable ApproximateInverse preconditioner;

  /** The step that converged last. */
  private @Nullable Step known;

  private boolean hasNewValues;
  private boolean isChainStale;

  /** Whether the preconditioner comes from older values, or its coarse levels do. */
  private boolean lags;

  public AutomaticSolver(TunedOperator matrix, Resources resources) {
    this.matrix = matrix;
    this.resources = resources;
    krylov = new KrylovSolver(matrix, matrix.threads(), DirectOption.METHOD);
  }

  /**
   * Takes a tuned matrix. It keeps its choice, as suits new values, unless it is told to forget.
   */
  @Override
  public void setOperator(Operator next, int threads) {
    hasNewValues |= !next.equals(matrix);
    matrix = (TunedOperator) next;
    krylov.setOperator(next, threads);
  }

  /** Returns the unknowns other than a saddle point's constraints. */
  public int primalUnknowns() {
    return matrix.rows() - new SaddleSplit(matrix.diagonal()).constraints();
  }

  public void setNearNullVectors(NearNullVectors given) {
    modes = given;
    forget();
  }

  /** Hears how many solves will come for each set of values. */
  public void expectSolves(long count) {
    history.expectedSolves = count;
  }

  @Override
  public void shareLimit() {
    sharesLimit = true;
  }

  @Override
  public void forget() {
    chain = null;
    direct = null;
    known = null;
    history.forget();
    dropPreconditioner();
  }

  @Override
  public String findings() {
    return chain == null
        ? ""
        : chain.properties.describe()
            + "; "
            + reason
            + (hasFloats() ? ", and floats are precise enough for them" : "");
  }

  public @Nullable ApproximateInverse preconditioner() {
    return preconditioner;
  }

  private void dropPreconditioner() {
    if (preconditioner != null) {
      preconditioner.close();
    }
    krylov.use(DirectOption.METHOD, null);
    preconditioner = null;
    current = null;
    lags = false;
  }

  @Override
  public void close() {
    forget();
    krylov.close();
  }

  @Override
  public List<Verdict> solve(double[][] b, double[][] x, Controls controls, List<Trial> log) {
    List<Verdict> verdicts = new ArrayList<>();
    try (Substitutions substitutions = new Substitutions(b, krylov.workspace())) {
      for (int k = 0; k < b.length; k++) {
        Trials trials = new Trials(krylov, b[k], x[k], controls, sharesLimit, log);
        if (Verdict.isTrivial(krylov.vectors().norm(b[k]))) {
          verdicts.add(trials.run(0, Trials.Referee.NONE));
          continue;
        }
        try (DirectOption factors = direct()) {
          if (hasNewValues) {
            takeNewValues(factors);
          }
          new Search(trials, factors, substitutions, k, history.solvesToCome(b.length - k)).run();
        }
        history.solves++;
        verdicts.add(trials.finish());
      }
    }
    return verdicts;
  }

  private DirectOption direct() {
    if (direct == null) {
      direct = new DirectOption(matrix, judgedChain().properties.sample(), resources);
    }
    return direct;
  }

  private FallbackChain judgedChain() {
    if (chain == null || isChainStale) {
      chain = new FallbackChain(MatrixProperties.of(matrix, modes), resources);
      isChainStale = false;
    }
    return chain;
  }

  private FallbackChain confirmedChain() {
    FallbackChain judged = judgedChain();
    if (!judged.properties.isConfirmed()) {
      judged = new FallbackChain(judged.properties.confirmed(matrix), resources);
      chain = judged;
    }
    return judged;
  }

  private void takeNewValues(DirectOption direct) {
    hasNewValues = false;
    isChainStale = true;
    history.hearOfNewValues();
    if (!direct.step.equals(known)) {
      lags = known != null && preconditioner != null && preconditioner.adapts(matrix);
      if (!lags) {
        dropPreconditioner();
      }
      return;
    }
    // One odd matrix among many may have sent it to the factors.
    MatrixProperties before = requireNonNull(chain).properties;
    boolean mayIterate = history.workOfUpdate > 0 && direct.updateWork() > history.workOfUpdate;
    if (!judgedChain().properties.isLike(before) || (mayIterate && history.iteration.isDue())) {
      known = null;
      dropPreconditioner();
    } else if (history.expectedSolves == 1
        && direct.iterationsWorthOldFactors() >= OLD_FACTOR_ITERATIONS
        && history.oldFactors.isDue()) {
      lags = true;
    } else {
      refactorise(direct.precisionFor(history.solvesToCome(1)));
    }
  }

  private boolean hasFloats() {
    return preconditioner instanceof CompleteFactors factors && factors.isInFloats();
  }

  private void refactorise(Precision precision) {
    lags = false;
    if (preconditioner instanceof CompleteFactors factors && factors.adapts(matrix, precision)) {
      krylov.use(DirectOption.METHOD, preconditioner);
    } else {
      dropPreconditioner();
    }
  }

  private static double digits(double residual) {
    return -StrictMath.log10(Math.clamp(residual, Math.ulp(1.0), 0.1));
  }

  /**
   * The choices of one solve. Each method that tries something returns whether the solve is over.
   */
  private final class Search {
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
        Trials trials,
        DirectOption direct,
        Substitutions substitutions,
        int index,
        double solvesToCome) {
      this.trials = trials;
      this.direct = direct;
      this.substitutions = substitutions;
      this.index = index;
      this.solvesToCome = solvesToCome;
    }

    void run() {
      if (preconditioner != null && preconditioner.failure() != null) {
        dropPreconditioner(); // an interrupt or a lack of memory may have passed
      }
      Step last = known;
      if (last != null && (last.equals(direct.step) ? reuseFactors() : reuse(last))) {
        return;
      }
      if (trials.isFirst() && factoriseAtOnce()) {
        return;
      }
      for (Step step : confirmedChain().steps) {
        if (slowWork < step.expectedWork(direct.model, 1)) {
          break;
        }
        if (factoriseInsteadOf(step) || race(step, step.budget())) {
          return;
        }
        if (trials.suspectsSingularity()) {
          factorise(CONFIRMATION * (spent + direct.model.tuning()), 1, "the matrix seems singular");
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
      if (lags && solvesToCome <= 1) {
        int budget = direct.iterationsWorthOldFactors();
        if (isOver(attempt(direct.step, budget, Trials.Referee.NONE))) {
          history.oldFactors.hearOfSuccess();
          return true;
        }
      }
      if (lags) {
        refactorise(direct.precisionFor(solvesToCome));
      } else if (hasFloats() && direct.repayDoubles(solvesToCome)) {
        refactorise(Precision.DOUBLE);
      }
      return solveWithFactors();
    }

    private boolean solveWithFactors() {
      prepare(direct.step);
      if (hasFloats()) {
        if (isOver(attempt(direct.step, FLOAT_BUDGET, Trials.Referee.NONE))) {
          return true;
        }
        if (!direct.hearThatFloatsFailed()) {
          return false;
        }
        refactorise(Precision.DOUBLE);
      }
      return isOver(attempt(direct.step, direct.step.budget(), Trials.Referee.NONE));
    }

    private boolean reuse(Step step) {
      if (factorise(solvesToCome * history.workOfOneSolve(), solvesToCome, MANY_SOLVES)) {
        return true;
      }
      if (lags) {
        double fresh = history.iterationsPerDigit * digits(trials.controls.tolerance());
        if (isOver(attempt(step, (int) Math.ceil(STALE * fresh) + 1, Trials.Referee.NONE))) {
          return true;
        }
        dropPreconditioner();
      }
      return race(step, step.budget());
    }

    private boolean factoriseAtOnce() {
      Step first = judgedChain().steps.getFirst();
      // Multigrid multiplies by its own copy of the matrix.
      boolean needsTuning = matrix.awaitsTuning() && first.prices() != WorkModel.Prices.MULTIGRID;
      double work =
          first.expectedWork(direct.model, solvesToCome)
              + (needsTuning ? direct.model.tuning() : 0);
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
      reason = "it chose complete factors, because " + why;
      return solveWithFactors();
    }

    /** Runs a step, and hands over to factors as soon as they would finish sooner. */
    private boolean race(Step step, int budget) {
      reason =
          "it chose to iterate, because complete factors "
              + (hasTriedFactors ? "failed" : "are expected to take longer");
      IterationForecast forecast = new IterationForecast(trials.controls.tolerance());
      boolean isDiffusive = judgedChain().properties.isDiffusive();
      double probes = history.solves > 0 || isDiffusive ? 0 : PROBE_SHARE;
      Trials.Referee factorsWin =
          (iteration, residual) -> {
            double left = forecast.iterationsAfter(residual);
            double iterations = left + (solvesToCome - 1 + probes) * (iteration + left);
            workLeft = iterations * step.iterationWork(direct.model);
            // Diffusion that stalls is mostly singular, which the run checks when it gives up.
            boolean isLeftToRun =
                isDiffusive
                    && forecast.iterationsAtPace() > STALLED * iteration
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
      if (!(preconditioner instanceof CompleteFactors factors)
          || lags
          || factors.isInFloats()
          || trials.hasReachedLimit()) {
        return null;
      }
      Substitutions.Solved solved =
          substitutions.solve(index, factors, trials.controls, trials.hasGuess());
      return solved == null ? null : trials.accept(solved);
    }

    /** Builds a step's preconditioner unless it is at hand, and returns whether it did. */
    private boolean prepare(Step step) {
      if (step.equals(current)) {
        return false;
      }
      dropPreconditioner();
      preconditioner = step.preconditioner().build(matrix);
      krylov.use(step.method(), preconditioner);
      current = step;
      return true;
    }

    /**
     * With inexact factors, two more digits cost an iteration and bring x near that of exact ones.
     */
    private double tolerance() {
      boolean isInexact = direct.step.equals(current) && (lags || hasFloats());
      return trials.controls.tolerance() * (isInexact ? 0.01 : 1);
    }

    private Verdict attempt(Step step, int budget, Trials.Referee referee) {
      boolean isNew = prepare(step);
      Verdict substituted = substitute();
      Verdict verdict =
          substituted != null ? substituted : trials.run(budget, referee, tolerance());
      double setUp = isNew ? direct.model.setUp(step.prices()) : 0;
      double iterating = verdict.iterations() * step.iterationWork(direct.model);
      spent += setUp + iterating;
      known = verdict.converged() || isSettled(verdict) ? step : null;
      if (verdict.converged() && !step.equals(direct.step)) {
        history.hearOfConvergence(setUp, iterating);
        double pace = verdict.iterations() / digits(verdict.residual());
        history.iterationsPerDigit =
            lags
                ? history.iterationsPerDigit
                : Math.max(isNew ? 0 : history.iterationsPerDigit, pace);
      }
      return verdict;
    }

    /** What fresh complete factors find of the matrix, no other method can overturn. */
    private boolean isSettled(Verdict verdict) {
      return direct.step.equals(current)
          && !lags
          && !hasFloats()
          && (verdict.status() == Status.SINGULAR || verdict.status() == Status.ILL_CONDITIONED);
    }

    private boolean isOver(Verdict verdict) {
      return verdict.remedy() == Verdict.Remedy.NONE
          || isSettled(verdict)
          || trials.hasReachedLimit();
    }
  }
}
