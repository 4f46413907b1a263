package org.sparsetune.internal.auto;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.krylov.SystemSolver;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Chooses the method and the preconditioner for a square matrix, by predicted work.
 *
 * <p>It tries the steps of a {@link FallbackChain} in turn, each from the caller's guess, and gives
 * one up when its progress is poor. Complete factors take over as soon as they would finish sooner
 * than the step under way or the next one. If nothing converges, the steps that were only slow run
 * again to the full limit, the furthest first. The step that converged comes first in the next
 * solve, until the solves together have cost about as much as factors would.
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

  private final Resources resources;
  private final KrylovSolver krylov;
  private TunedOperator matrix;
  private boolean limitsEachStep = true;
  private @Nullable NearNullVectors modes;
  private @Nullable FallbackChain chain;
  private @Nullable Step current;
  private @Nullable ApproximateInverse preconditioner;
  private boolean hasConverged;
  private boolean hasNewValues;

  private DirectOption direct;
  private String reason = "";
  private long expectedSolves = 1;

  /** The solves since the values last changed, and their work. */
  private long solves;

  private double workOfSolves;

  /** What new values and their solve last took by iteration, or 0 if that never converged. */
  private double iterativeWork;

  /** The updates after which iteration gets another chance, and those since it last had one. */
  private long retryAfter = 1;

  private long updatesOnFactors;

  /** Whether the preconditioner comes from older values, or its coarse levels do. */
  private boolean lags;

  /** The iterations that the preconditioner needed for each digit when it was new. */
  private double iterationsPerDigit;

  public AutomaticSolver(TunedOperator matrix, Resources resources) {
    this.matrix = matrix;
    this.resources = resources;
    direct = new DirectOption(matrix, resources);
    krylov = new KrylovSolver(matrix, matrix.threads(), Method.gmres(Method.DEFAULT_RESTART));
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
    expectedSolves = count;
  }

  /** Has the iteration limit hold for all steps together. */
  public void shareLimit() {
    limitsEachStep = false;
  }

  /** Forgets all that it has learnt of the matrix, and frees the preconditioner. */
  public void forget() {
    chain = null;
    iterativeWork = 0;
    solves = 0;
    workOfSolves = 0;
    dropPreconditioner();
  }

  /** Returns what it has seen of the matrix, and what it chose and why, in words. */
  public String findings() {
    return chain == null ? "" : chain.properties.describe() + "; " + reason;
  }

  public @Nullable ApproximateInverse preconditioner() {
    return preconditioner;
  }

  private boolean hasFactors() {
    return preconditioner instanceof CompleteFactors;
  }

  private void dropPreconditioner() {
    if (preconditioner != null) {
      preconditioner.close();
    }
    krylov.use(Method.gmres(Method.DEFAULT_RESTART), null);
    preconditioner = null;
    current = null;
    hasConverged = false;
    lags = false;
  }

  @Override
  public void close() {
    forget();
    krylov.close();
  }

  @Override
  public List<Verdict> solve(double[][] b, double[][] x, Controls controls, List<Trial> trials) {
    List<Verdict> verdicts = new ArrayList<>();
    for (int k = 0; k < b.length; k++) {
      if (Verdict.isTrivial(krylov.vectors().norm(b[k]))) {
        verdicts.addAll(
            krylov.solve(new double[][] {b[k]}, new double[][] {x[k]}, controls, trials));
        continue;
      }
      try (Workspace.Scope scope = krylov.workspace().open()) {
        Search search = new Search(b[k], x[k], controls, trials, scope);
        try {
          search.run(b.length - k);
        } finally {
          direct.close();
        }
        verdicts.add(search.verdict());
      }
    }
    return verdicts;
  }

  private static double digits(double residual) {
    return -Math.log10(Math.clamp(residual, Math.ulp(1.0), 0.1));
  }

  /** The trials of one solve. */
  private final class Search {
    private final double[] b;
    private final double[] x;
    private final Controls controls;
    private final List<Trial> trials;

    /** A copy of the caller's x, unless that was zero. */
    private final double @Nullable [] guess;

    private @Nullable Step known = hasConverged ? current : null;
    private boolean isJudged;
    private boolean hasTriedFactors;
    private double solvesToCome;
    private double spent;

    /** Hears of each iteration, and says whether to end it in favour of the factors. */
    private Controls.Listener givesWay = (_, _) -> false;

    private boolean hasGivenWay;
    private @Nullable Verdict lastIterative;
    private int iterations;
    private @Nullable Verdict best;

    /** Null while x holds the best iterate. */
    private double @Nullable [] bestX;

    Search(double[] b, double[] x, Controls controls, List<Trial> trials, Workspace.Scope scope) {
      this.b = b;
      this.x = x;
      this.controls = controls;
      this.trials = trials;
      guess = krylov.vectors().norm(x) == 0 ? null : scope.take(x.length);
      if (guess != null) {
        krylov.vectors().scale(1, x, guess);
      }
    }

    /** Takes how many solves are known to be waiting, this one included. */
    void run(long waiting) {
      boolean isChanged = hasNewValues;
      if (isChanged) {
        takeNewValues();
      }
      solvesToCome = Math.max(waiting, expectedSolves - solves);
      solves++;
      if (endsWithKnownStep()) {
        return;
      }
      if (chain == null || (isChanged && !isJudged)) {
        judgeMatrix();
      }
      TreeMap<Double, List<Step>> slow = new TreeMap<>();
      for (Step step : requireNonNull(chain).steps) {
        if (endsWithFactorsBefore(step) || endsWithStepOrFactors(step, step.budget())) {
          return;
        }
        Verdict last = requireNonNull(lastIterative);
        if (last.remedy() == Verdict.Remedy.PATIENCE && step.isResumed()) {
          slow.computeIfAbsent(last.residual(), _ -> new ArrayList<>()).add(step);
        }
      }
      if (endsWithFactors(LAST_RESORT * spent, 1, "no iteration converged")) {
        return;
      }
      for (Step step : slow.values().stream().flatMap(List::stream).toList()) {
        if (ends(step.patient(), Integer.MAX_VALUE)) {
          return;
        }
      }
    }

    private void judgeMatrix() {
      MatrixProperties properties = MatrixProperties.of(matrix, modes, krylov.workspace());
      direct = chain == null ? new DirectOption(matrix, resources) : direct;
      chain = new FallbackChain(matrix, properties, resources);
      isJudged = true;
    }

    private void takeNewValues() {
      hasNewValues = false;
      solves = 0;
      workOfSolves = 0;
      known = hasConverged ? current : null;
      if (hasFactors() && known != null) {
        MatrixProperties before = requireNonNull(chain).properties;
        judgeMatrix();
        if (!requireNonNull(chain).properties.isLike(before) || isTimeToIterateAgain()) {
          known = null;
          dropPreconditioner();
        } else if (expectedSolves == 1 && oldFactorsMayPay()) {
          lags = true;
        } else {
          refactorise();
        }
        return;
      }
      lags = known != null && preconditioner != null && preconditioner.adapts(matrix);
      if (!lags) {
        dropPreconditioner();
      }
    }

    /** One odd matrix among many may have sent it to the factors. Each retry waits twice as long. */
    private boolean isTimeToIterateAgain() {
      if (iterativeWork == 0
          || ++updatesOnFactors < retryAfter
          || direct.beats(iterativeWork, 1, matrix)) {
        return false;
      }
      updatesOnFactors = 0;
      retryAfter *= 2;
      return true;
    }

    private boolean oldFactorsMayPay() {
      return direct.iterationsPerFactorisation() > MIN_ITERATIONS_SAVED;
    }

    private void refactorise() {
      lags = false;
      if (!requireNonNull(preconditioner).adapts(matrix)) {
        dropPreconditioner();
      } else {
        krylov.use(direct.step.method(), preconditioner);
      }
    }

    private boolean endsWithKnownStep() {
      Step step = known;
      if (step == null) {
        return false;
      }
      if (step.equals(direct.step)) {
        // The check of the error takes about as many iterations again.
        double budget = direct.iterationsPerFactorisation() / 2;
        if (lags && solves <= 2 && ends(step, (int) Math.min(budget, step.budget()))) {
          return true;
        }
        if (lags) {
          refactorise();
        }
        hasTriedFactors = true;
        return ends(step, step.budget());
      }
      if (endsWithFactorsForManySolves()) {
        return true;
      }
      if (lags) {
        int budget = (int) Math.ceil(STALE * iterationsPerDigit * digits(controls.tolerance())) + 1;
        if (ends(step, budget)) {
          return true;
        }
        dropPreconditioner();
      }
      return endsWithStepOrFactors(step, step.budget());
    }

    /** Unless it is told more, it expects as many solves again as it has seen. */
    private boolean endsWithFactorsForManySolves() {
      if (solves == 1) {
        return false;
      }
      double count = Math.max(solvesToCome, solves - 1.0);
      double work = count * workOfSolves / (solves - 1);
      return endsWithFactors(work, count, "many solves use the same values");
    }

    private boolean endsWithFactorsBefore(Step step) {
      MatrixProperties properties = requireNonNull(chain).properties;
      boolean isPromising =
          best == null
              && (properties.isDiagonallyDominant()
                  || properties.isDiffusive()
                  || (step.prices() == WorkModel.Prices.MULTIGRID && !direct.isAnalysisQuick(matrix)));
      if (isPromising) {
        double each = USUAL_ITERATIONS * step.iterationWork(direct.model);
        return solvesToCome > 1
            && endsWithFactors(solvesToCome * each, solvesToCome, "many solves use the same values");
      }
      // Each step that has failed makes it likelier that the next will.
      double work = 2 * spent + step.expectedWork(direct.model);
      return endsWithFactors(
          work,
          1,
          best == null
              ? "they cost less than iterating would"
              : "iteration failed, and they cost less than trying on");
    }

    private boolean endsWithFactors(double otherWork, double count, String why) {
      if (hasTriedFactors || !direct.beats(otherWork, count, matrix)) {
        return false;
      }
      hasTriedFactors = true;
      boolean ends = ends(direct.step, direct.step.budget());
      reason = "it chose complete factors, because " + why;
      return ends;
    }

    /** Runs a step, and hands over to factors as soon as they would finish sooner. */
    private boolean endsWithStepOrFactors(Step step, int budget) {
      IterationForecast forecast = new IterationForecast(controls.tolerance());
      double perIteration = step.iterationWork(direct.model);
      double[] leftWork = {0};
      givesWay =
          (iteration, residual) -> {
            double left = forecast.iterationsAfter(residual);
            leftWork[0] = (left + (solvesToCome - 1) * (iteration + left)) * perIteration;
            return !hasTriedFactors && left > 0 && direct.beats(leftWork[0], solvesToCome, matrix);
          };
      boolean ends = ends(step, budget);
      givesWay = (_, _) -> false;
      lastIterative = trials.getLast().verdict();
      reason =
          hasTriedFactors
              ? "it chose to iterate, because complete factors failed"
              : "it chose to iterate, because complete factors would take longer";
      return ends
          || (hasGivenWay
              && endsWithFactors(leftWork[0], solvesToCome, "iteration would have taken longer"));
    }

    /** Tries a step, and returns whether nothing else should be tried. */
    @SuppressWarnings("ReferenceEquality") // a step is known by its identity
    private boolean ends(Step step, int budget) {
      if (best != null) {
        bestX = bestX == null ? x.clone() : bestX;
        if (guess == null) {
          Arrays.fill(x, 0);
        } else {
          krylov.vectors().scale(1, guess, x);
        }
      }
      boolean isNew = step != current;
      if (isNew) {
        dropPreconditioner();
        preconditioner = step.preconditioner().build(matrix);
        krylov.use(step.method(), preconditioner);
        current = step;
      }
      hasGivenWay = false;
      Verdict verdict = krylov.solve(b, x, controlsFor(budget));
      verdict = hasGivenWay && !verdict.converged() ? verdict.asTooSlow() : verdict;
      count(step, isNew, verdict);
      trials.add(krylov.trial(verdict));
      iterations += verdict.iterations();
      hasConverged = verdict.converged();
      if (!lags && hasConverged) {
        iterationsPerDigit =
            Math.max(
                isNew ? 0 : iterationsPerDigit, verdict.iterations() / digits(verdict.residual()));
      }
      if (best == null || beats(verdict, best)) {
        best = verdict;
        bestX = null;
      }
      boolean isSettled =
          hasFactors() && !lags
              && (verdict.status() == Status.SINGULAR
                  || verdict.status() == Status.ILL_CONDITIONED);
      return isSettled
          || verdict.remedy() == Verdict.Remedy.NONE
          || (!limitsEachStep && iterations >= controls.maxIterations());
    }

    /** The caller's listener hears the iterations counted on from earlier steps. */
    private Controls controlsFor(int budget) {
      int earlier = iterations;
      return new Controls(
          controls.tolerance(),
          controls.absoluteTolerance(),
          controls.maxIterations() - (limitsEachStep ? 0 : earlier),
          budget,
          (iteration, residual) -> {
            if (!controls.listener().proceed(earlier + iteration, residual)) {
              return false;
            }
            hasGivenWay = givesWay.proceed(iteration, residual);
            return !hasGivenWay;
          });
    }

    private void count(Step step, boolean isNew, Verdict verdict) {
      double setUp = isNew ? direct.model.setUp(step.prices()) : 0;
      double work = verdict.iterations() * step.iterationWork(direct.model);
      spent += setUp + work;
      if (verdict.converged() && !hasFactors()) {
        workOfSolves += work;
        iterativeWork = setUp + work;
        retryAfter = 1;
      }
    }

    private static boolean beats(Verdict next, Verdict best) {
      // A step that was interrupted before it began has only the guess to show.
      if (next.remedy() == Verdict.Remedy.NONE) {
        return next.status() != Status.INTERRUPTED || !(best.residual() < next.residual());
      }
      if (rank(next) != rank(best)) {
        return rank(next) > rank(best);
      }
      return next.status() == Status.ILL_CONDITIONED
          ? next.errorEstimate() < best.errorEstimate()
          : best.iterations() == 0 || Double.compare(next.residual(), best.residual()) < 0;
    }

    /** A verdict on the system says more than one on a method. */
    private static int rank(Verdict verdict) {
      return switch (verdict.status()) {
        case ILL_CONDITIONED -> 2;
        case SINGULAR -> 1;
        default -> 0;
      };
    }

    Verdict verdict() {
      if (bestX != null) {
        krylov.vectors().scale(1, bestX, x);
      }
      Verdict found = requireNonNull(best).withIterations(iterations);
      return trials.getLast().verdict().status() == Status.INTERRUPTED
          ? found.withStatus(Status.INTERRUPTED)
          : found;
    }
  }
}
