package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.multigrid.Modes;

/**
 * Chooses a solver's method and preconditioner. It tries the {@link Steps} in turn, each from the
 * caller's guess, and gives one up when its {@link Progress} is poor. If none converges, those that
 * were only slow run again to the full limit, the furthest first. The step that converged comes
 * first in the next solve.
 */
final class Automatic {
  /** With coarse levels from older values, a solve may take this many times the iterations. */
  private static final double STALE = 1.5;

  private final Solver solver;
  private final Options options;
  private @Nullable Modes modes;
  private @Nullable Steps steps;

  /** The step whose method and preconditioner the solver has. */
  private @Nullable Step current;

  private boolean hasConverged;
  private boolean hasNewValues;

  /** Whether the multigrid's coarse levels come from older values. */
  private boolean lags;

  /** The iterations that the preconditioner needed for each digit when it was new. */
  private double iterationsPerDigit;

  /** A copy of the caller's x, unless that was zero. */
  private double[] guess = {};

  private boolean guessIsZero;

  Automatic(Solver solver, Options options) {
    this.solver = solver;
    this.options = options;
  }

  void setModes(NearNullSpace space) {
    modes = space.modesFor(solver.operator.rows());
    reset();
  }

  /** Hears that the plan has new values on its pattern. */
  void update() {
    hasNewValues = true;
  }

  /** Forgets all that it has learnt of the matrix, and frees the preconditioner. */
  void reset() {
    steps = null;
    guess = new double[0];
    dropPreconditioner();
  }

  String findings() {
    return steps == null ? "" : steps.findings;
  }

  private Plan plan() {
    return solver.operator.asPlan().orElseThrow();
  }

  private void dropPreconditioner() {
    if (solver.preconditioner instanceof SweptPreconditioner owned) {
      owned.close();
    } else if (solver.preconditioner instanceof SaddleBlocks owned) {
      owned.close();
    }
    solver.preconditioner = null;
    current = null;
    hasConverged = false;
    lags = false;
  }

  SolveResult solve(double[] b, double bNorm, double[] x) {
    guessIsZero = solver.vectors.norm(x) == 0;
    if (!guessIsZero) {
      guess = guess.length == x.length ? guess : new double[x.length];
      solver.vectors.scale(1, x, guess);
    }
    Search search = new Search(b, bNorm, x);
    Step known = hasConverged ? current : null;
    boolean isChanged = hasNewValues;
    hasNewValues = false;
    if (isChanged && !updateFinest()) {
      dropPreconditioner();
    }
    if (known != null && lags) {
      int patience = (int) Math.ceil(STALE * iterationsPerDigit * digits(solver.tolerance)) + 1;
      if (search.ends(known, patience)) {
        return search.result();
      }
      dropPreconditioner();
    }
    if (known != null && search.ends(known, known.patience())) {
      return search.result();
    }
    if (steps == null || isChanged) {
      steps = new Steps(plan(), solver.work, options, modes);
    }
    TreeMap<Double, List<Step>> slow = new TreeMap<>();
    for (Step step : steps.list) {
      if (search.ends(step, step.patience())) {
        return search.result();
      }
      if (search.wasSlow && step.isResumed()) {
        slow.computeIfAbsent(requireNonNull(search.last).residual(), _ -> new ArrayList<>())
            .add(step);
      }
    }
    for (Step step : slow.values().stream().flatMap(List::stream).toList()) {
      if (search.ends(step.patient(), Integer.MAX_VALUE)) {
        break;
      }
    }
    return search.result();
  }

  private boolean updateFinest() {
    try (CsrMatrix matrix = plan().matrix()) {
      lags =
          hasConverged
              && solver.preconditioner instanceof Multigrid cycle
              && cycle.updateFinest(matrix);
      return lags;
    }
  }

  private static double digits(double residual) {
    return -Math.log10(Math.clamp(residual, Math.ulp(1.0), 0.1));
  }

  /** The attempts of one solve. */
  private final class Search {
    private final double[] b;
    private final double bNorm;
    private final double[] x;
    private int iterations;
    private @Nullable SolveResult best;

    /** Null while x holds the best iterate. */
    private double @Nullable [] bestX;

    @Nullable SolveResult last;
    boolean wasSlow;
    private String singular = "";

    Search(double[] b, double bNorm, double[] x) {
      this.b = b;
      this.bNorm = bNorm;
      this.x = x;
    }

    /** Tries a step, and returns whether nothing else should be tried. */
    @SuppressWarnings("ReferenceEquality") // a step is known by its identity
    boolean ends(Step step, int patience) {
      if (best != null) {
        bestX = bestX == null ? x.clone() : bestX;
        if (guessIsZero) {
          Arrays.fill(x, 0);
        } else {
          solver.vectors.scale(1, guess, x);
        }
      }
      boolean isNew = step != current;
      if (isNew) {
        dropPreconditioner();
        solver.preconditioner = step.preconditioner().build(plan());
        if (solver.preconditioner instanceof PivotedFactors lu && lu.provesSingular()) {
          singular = lu.note();
        }
        solver.method = step.method();
        current = step;
      }
      Progress progress = new Progress(solver.listener, iterations, patience, solver.tolerance);
      int limit = solver.maxIterations - (solver.limitGiven ? iterations : 0);
      SolveResult result = solver.run(b, bNorm, x, new Run.Limits(limit, progress));
      wasSlow = progress.wasSlow() && !result.converged();
      if (wasSlow) {
        result =
            new SolveResult(
                Outcome.STAGNATED,
                result.iterations(),
                result.residual(),
                "its progress was too slow");
      }
      last = solver.noted(result);
      iterations += result.iterations();
      hasConverged = result.converged();
      if (!lags && result.converged()) {
        iterationsPerDigit =
            Math.max(
                isNew ? 0 : iterationsPerDigit, result.iterations() / digits(result.residual()));
      }
      boolean isStopped =
          result.outcome() == Outcome.CANCELLED || result.outcome() == Outcome.INTERRUPTED;
      if (best == null
          || hasConverged
          || isStopped
          || best.iterations() == 0
          || Double.compare(result.residual(), best.residual()) < 0) {
        best = result;
        bestX = null;
      }
      // No other step would cope with a NaN in the matrix or in the guess.
      boolean isHopeless =
          result.outcome() == Outcome.NOT_FINITE && Double.isNaN(result.residual());
      return hasConverged
          || isStopped
          || isHopeless
          || (solver.limitGiven && iterations >= solver.maxIterations);
    }

    SolveResult result() {
      if (bestX != null) {
        solver.vectors.scale(1, bestX, x);
      }
      return new SolveResult(
          requireNonNull(best).outcome(),
          iterations,
          best.residual(),
          best.converged() || singular.isEmpty() ? best.note() : singular);
    }
  }
}
