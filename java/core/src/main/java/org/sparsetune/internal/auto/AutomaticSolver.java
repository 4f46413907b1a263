package org.sparsetune.internal.auto;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.SystemSolver;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Chooses the method and the preconditioner for a square matrix, by predicted work.
 *
 * <p>It tries the steps of a {@link FallbackChain} in turn, and gives one up when its progress is
 * poor. Complete factors take over as soon as they would finish sooner than the step under way or
 * the next one. If nothing converges, the steps that were only slow run again to the full limit,
 * the furthest first. The step that converged comes first in the next solve, until the solves
 * together have cost about as much as factors would.
 */
public final class AutomaticSolver implements SystemSolver {
  /** With coarse levels from older values, a solve may take this many times the iterations. */
  private static final double STALE = 1.5;

  /** What a method that suits its matrix takes. */
  private static final int USUAL_ITERATIONS = 15;

  /** Old factors serve new values if making them again costs more iterations than this. */
  private static final double MIN_ITERATIONS_SAVED = 25;

  /** When all else has failed, factors may take so many times the work that was spent. */
  private static final double LAST_RESORT = 10;

  private static final String MANY_SOLVES = "many solves use the same values";

  private final Resources resources;
  private final KrylovSolver krylov;
  private final SolveHistory history = new SolveHistory();
  private TunedOperator matrix;
  private DirectOption direct;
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
    direct = new DirectOption(matrix, resources);
    krylov = new KrylovSolver(matrix, matrix.threads(), direct.step.method());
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

  public void setNearNullVectors(NearNullVectors given) {
    modes = given;
    forget();
  }

  /** Hears how many solves will come for each set of values. */
  public void expectSolves(long count) {
    history.expectedSolves = count;
  }

  /** Has the iteration limit hold for all steps together. */
  public void shareLimit() {
    sharesLimit = true;
  }

  /** Forgets all that it has learnt of the matrix, and frees the preconditioner. */
  public void forget() {
    chain = null;
    known = null;
    history.forget();
    dropPreconditioner();
  }

  /** Returns what it has seen of the matrix, and what it chose and why, in words. */
  public String findings() {
    return chain == null ? "" : chain.properties.describe() + "; " + reason;
  }

  public @Nullable ApproximateInverse preconditioner() {
    return preconditioner;
  }

  private void dropPreconditioner() {
    if (preconditioner != null) {
      preconditioner.close();
    }
    krylov.use(direct.step.method(), null);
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
    for (int k = 0; k < b.length; k++) {
      Trials trials = new Trials(krylov, b[k], x[k], controls, sharesLimit, log);
      if (Verdict.isTrivial(krylov.vectors().norm(b[k]))) {
        verdicts.add(trials.run(0, Trials.Referee.NONE));
        continue;
      }
      try {
        if (hasNewValues) {
          takeNewValues();
        }
        new Search(trials, history.solvesToCome(b.length - k)).run();
      } finally {
        direct.close();
      }
      history.solves++;
      verdicts.add(trials.finish());
    }
    return verdicts;
  }

  private FallbackChain judgedChain() {
    if (chain == null || isChainStale) {
      direct = chain == null ? new DirectOption(matrix, resources) : direct;
      MatrixProperties properties = MatrixProperties.of(matrix, modes, krylov.workspace());
      chain = new FallbackChain(matrix, properties, resources);
      isChainStale = false;
    }
    return chain;
  }

  private void takeNewValues() {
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
    boolean mayIterate = history.workOfUpdate > 0 && !direct.beats(history.workOfUpdate, 1, matrix);
    if (!judgedChain().properties.isLike(before) || (mayIterate && history.isTimeToRetry())) {
      known = null;
      dropPreconditioner();
    } else if (history.expectedSolves == 1
        && direct.iterationsPerFactorisation() > MIN_ITERATIONS_SAVED) {
      lags = true;
    } else {
      refactorise();
    }
  }

  private void refactorise() {
    lags = false;
    if (preconditioner != null && preconditioner.adapts(matrix)) {
      krylov.use(direct.step.method(), preconditioner);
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
    private final double solvesToCome;
    private final TreeMap<Double, List<Step>> slow = new TreeMap<>();
    private boolean hasTriedFactors;
    private double spent;

    /** What the step under way is expected to take from now on, for all solves to come. */
    private double workLeft;

    Search(Trials trials, double solvesToCome) {
      this.trials = trials;
      this.solvesToCome = solvesToCome;
    }

    void run() {
      Step last = known;
      if (last != null && (last.equals(direct.step) ? reuseFactors() : reuse(last))) {
        return;
      }
      slow.clear();
      for (Step step : judgedChain().steps) {
        if (factoriseInsteadOf(step) || race(step)) {
          return;
        }
      }
      if (factorise(LAST_RESORT * spent, 1, "no iteration converged")) {
        return;
      }
      for (Step step : slow.values().stream().flatMap(List::stream).toList()) {
        if (isOver(attempt(step.patient(), Integer.MAX_VALUE, Trials.Referee.NONE))) {
          return;
        }
      }
    }

    private boolean reuseFactors() {
      Step step = direct.step;
      hasTriedFactors = true;
      // The check of the error takes about as many iterations again.
      int budget = (int) Math.min(direct.iterationsPerFactorisation() / 2, step.budget());
      if (lags && solvesToCome <= 1 && isOver(attempt(step, budget, Trials.Referee.NONE))) {
        return true;
      }
      if (lags) {
        refactorise();
      }
      return isOver(attempt(step, step.budget(), Trials.Referee.NONE));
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
      return race(step);
    }

    private boolean factoriseInsteadOf(Step step) {
      if (!trials.isFirst()) {
        // Each step that has failed makes it likelier that the next will.
        double work = 2 * spent + step.expectedWork(direct.model);
        return factorise(work, 1, "iteration failed, and they cost less than trying on");
      }
      MatrixProperties properties = judgedChain().properties;
      boolean suits =
          properties.isDiagonallyDominant()
              || properties.isDiffusive()
              || (step.prices() == WorkModel.Prices.MULTIGRID && !direct.isAnalysisQuick(matrix));
      if (!suits) {
        return factorise(step.expectedWork(direct.model), 1, "they cost less than iterating would");
      }
      double each = USUAL_ITERATIONS * step.iterationWork(direct.model);
      return solvesToCome > 1 && factorise(solvesToCome * each, solvesToCome, MANY_SOLVES);
    }

    /** Tries complete factors if they and some solves take less than some other work. */
    private boolean factorise(double otherWork, double solves, String why) {
      if (hasTriedFactors || !direct.beats(otherWork, solves, matrix)) {
        return false;
      }
      hasTriedFactors = true;
      reason = "it chose complete factors, because " + why;
      return isOver(attempt(direct.step, direct.step.budget(), Trials.Referee.NONE));
    }

    /** Runs a step, and hands over to factors as soon as they would finish sooner. */
    private boolean race(Step step) {
      reason =
          "it chose to iterate, because complete factors "
              + (hasTriedFactors ? "failed" : "are expected to take longer");
      IterationForecast forecast = new IterationForecast(trials.controls.tolerance());
      Trials.Referee factorsWin =
          (iteration, residual) -> {
            double left = forecast.iterationsAfter(residual);
            double iterations = left + (solvesToCome - 1) * (iteration + left);
            workLeft = iterations * step.iterationWork(direct.model);
            return !hasTriedFactors && left > 0 && direct.beats(workLeft, solvesToCome, matrix);
          };
      Verdict verdict = attempt(step, step.budget(), factorsWin);
      if (verdict.remedy() == Verdict.Remedy.PATIENCE && step.isResumed()) {
        slow.computeIfAbsent(verdict.residual(), _ -> new ArrayList<>()).add(step);
      }
      return isOver(verdict)
          || (trials.wasEnded() && factorise(workLeft, solvesToCome, "iteration was slow"));
    }

    private Verdict attempt(Step step, int budget, Trials.Referee referee) {
      boolean isNew =
          !step.equals(current) || (preconditioner != null && preconditioner.failure() != null);
      if (isNew) {
        dropPreconditioner();
        preconditioner = step.preconditioner().build(matrix);
        krylov.use(step.method(), preconditioner);
        current = step;
      }
      Verdict verdict = trials.run(budget, referee);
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
          && (verdict.status() == Status.SINGULAR || verdict.status() == Status.ILL_CONDITIONED);
    }

    private boolean isOver(Verdict verdict) {
      return verdict.remedy() == Verdict.Remedy.NONE
          || isSettled(verdict)
          || trials.hasReachedLimit();
    }
  }
}
