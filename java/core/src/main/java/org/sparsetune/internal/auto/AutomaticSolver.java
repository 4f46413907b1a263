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
 * Chooses the method and the preconditioner for a square matrix. It tries the steps of a {@link
 * FallbackChain} in turn, each from the caller's guess, and gives one up when its progress is poor.
 * If none converges, those that were only slow run again to the full limit, the furthest first. The
 * step that converged comes first in the next solve.
 */
public final class AutomaticSolver implements SystemSolver {
  /** With coarse levels from older values, a solve may take this many times the iterations. */
  private static final double STALE = 1.5;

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

  /** Whether the multigrid's coarse levels come from older values. */
  private boolean lags;

  /** The iterations that the preconditioner needed for each digit when it was new. */
  private double iterationsPerDigit;

  public AutomaticSolver(TunedOperator matrix, Resources resources) {
    this.matrix = matrix;
    this.resources = resources;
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

  /** Has the iteration limit hold for all steps together. */
  public void shareLimit() {
    limitsEachStep = false;
  }

  /** Forgets all that it has learnt of the matrix, and frees the preconditioner. */
  public void forget() {
    chain = null;
    dropPreconditioner();
  }

  /** Returns what it has seen of the matrix, in words. */
  public String findings() {
    return chain == null ? "" : chain.properties.describe();
  }

  public @Nullable ApproximateInverse preconditioner() {
    return preconditioner;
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
        search.run();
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

    void run() {
      boolean isChanged = hasNewValues;
      if (endsWithKnownStep()) {
        return;
      }
      if (chain == null || isChanged) {
        MatrixProperties properties = MatrixProperties.of(matrix, modes, krylov.workspace());
        chain = new FallbackChain(matrix, properties, resources);
      }
      TreeMap<Double, List<Step>> slow = new TreeMap<>();
      for (Step step : chain.steps) {
        if (ends(step, step.budget())) {
          return;
        }
        Verdict last = trials.getLast().verdict();
        if (last.remedy() == Verdict.Remedy.PATIENCE && step.isResumed()) {
          slow.computeIfAbsent(last.residual(), _ -> new ArrayList<>()).add(step);
        }
      }
      for (Step step : slow.values().stream().flatMap(List::stream).toList()) {
        if (ends(step.patient(), Integer.MAX_VALUE)) {
          return;
        }
      }
    }

    private boolean endsWithKnownStep() {
      Step known = hasConverged ? current : null;
      if (hasNewValues) {
        hasNewValues = false;
        lags = hasConverged && preconditioner != null && preconditioner.adapts(matrix);
        if (!lags) {
          dropPreconditioner();
        }
      }
      if (known != null && lags) {
        int budget = (int) Math.ceil(STALE * iterationsPerDigit * digits(controls.tolerance())) + 3;
        if (ends(known, budget)) {
          return true;
        }
        dropPreconditioner();
      }
      return known != null && ends(known, known.budget());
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
      Verdict verdict = krylov.solve(b, x, controlsFor(budget));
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
          preconditioner instanceof CompleteFactors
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
          (iteration, residual) -> controls.listener().proceed(earlier + iteration, residual));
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
