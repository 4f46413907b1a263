package org.sparsetune.spark.internal.fit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.spark.internal.local.Vectors;
import org.sparsetune.spark.internal.tall.NormalEquations;

/**
 * One solve: a {@link Fit} on scaled columns, and if those are dependent, the way from there to the
 * shortest x. The core's LSQR cannot do this, since it keeps vectors with an entry for each row.
 */
public final class LeastSquares {
  /** Columns whose norms are this near each other have the same shortest x, scaled or not. */
  private static final double EVEN = 1 + 1e-10;

  private final NormalEquations equations;
  private final FitSettings settings;
  private final Rounds rounds;
  private final RandomGenerator random = new SplittableRandom(1);
  private final double[] norms;

  /** Brings b to a norm near 1, so that no square leaves the doubles. */
  private final double beta;

  private final double[] start;

  private LeastSquares(NormalEquations equations, FitSettings settings, double[] x) {
    this.equations = equations;
    this.settings = settings;
    rounds = new Rounds(settings);
    norms =
        Arrays.stream(equations.columnNorms())
            .map(norm -> norm == 0 ? 0 : Math.hypot(norm, settings.damping()))
            .toArray();
    beta = 1 / Vectors.powerOfTwoNear(equations.labelNorm());
    start = new double[x.length];
    Arrays.setAll(start, j -> norms[j] == 0 && settings.damping() > 0 ? 0 : beta * x[j]);
  }

  public static SolveResult solve(NormalEquations equations, FitSettings settings, double[] x) {
    if (equations.labelNorm() == 0) {
      Arrays.fill(x, 0);
      return new SolveResult(Outcome.ZERO_RIGHT_HAND_SIDE, 0, 0, "", 0);
    }
    return new LeastSquares(equations, settings, x).solveInto(x);
  }

  private SolveResult solveInto(double[] x) {
    Fit fit = fit(Arrays.stream(norms).map(norm -> norm == 0 ? 0 : 1 / norm).toArray());
    if (fit.outcome != Outcome.CONVERGED
        || fit.probe.rest != Probe.Rest.NULL_VECTOR
        || settings.scalesColumns()
        || Vectors.maxNorm(start) > 0) {
      return result(fit, x);
    }
    Fit shortest = shortest(fit);
    if (shortest != null && shortest.outcome == Outcome.CONVERGED) {
      return result(shortest, x);
    }
    SolveResult any = result(fit, x);
    return new SolveResult(
        requireNonNullElse(rounds.stop, Outcome.ILL_CONDITIONED),
        any.iterations(),
        any.residual(),
        "x fits best, but is not the shortest that does; columnScaling(true) accepts it");
  }

  /** Tries the formed AᵀA first, where there is one, since its steps need no job. */
  private Fit fit(double[] weights) {
    Fit quick = equations.formedGram().map(formed -> fit(weights, formed)).orElse(null);
    return quick != null && (quick.outcome == Outcome.CONVERGED || rounds.stop != null)
        ? quick
        : fit(weights, null);
  }

  private Fit fit(double[] weights, @Nullable LinearOperator formedGram) {
    var matrix = new ScaledMatrix(equations, settings.damping(), norms, weights, formedGram);
    return fit(new Probe(matrix, random), start);
  }

  private Fit fit(Probe probe, double[] from) {
    Fit fit = new Fit(probe, settings, beta, from);
    rounds.run(List.of(probe, fit));
    return fit;
  }

  /** Returns the shortest of the fits that are as good as this one, or null if it cannot tell. */
  private @Nullable Fit shortest(Fit any) {
    NullSpace space = new NullSpace(any.probe);
    if (space.spread() <= EVEN || Vectors.maxNorm(any.x) == 0) {
      return any;
    }
    double[] x = any.x.clone();
    double tilt = space.removeFrom(x, rounds, random);
    double error = any.relative(tilt * space.largestNorm(), tilt, x);
    if (error < settings.errorBound()) {
      Fit checked = fit(any.probe, x.clone());
      // What that fit has moved may lie in the null space again.
      Vectors.addMultiple(-1, checked.x, x);
      checked.errorEstimate +=
          error + any.relative(any.matrix.length(x), Vectors.maxNorm(x), checked.x);
      if (checked.outcome == Outcome.CONVERGED && checked.errorEstimate <= settings.errorBound()) {
        return checked;
      }
    }
    // Even weights shrink a singular value by up to the spread, and must not make it pass for zero.
    double hidden = space.spread() * Math.sqrt(any.probe.inverseCurvature()) * any.matrix.nullShare;
    return hidden < settings.errorBound() ? fit(space.evenWeights()) : null;
  }

  private SolveResult result(Fit fit, double[] x) {
    Outcome outcome = fit.outcome != null ? fit.outcome : requireNonNull(rounds.stop);
    if (outcome != Outcome.NOT_FINITE) {
      Arrays.setAll(x, j -> fit.x[j] / beta);
    }
    String note =
        switch (outcome) {
          case CONVERGED -> fit.fitsExactly() ? "" : "x is a least-squares solution";
          case ILL_CONDITIONED ->
              "the columns are too nearly dependent, or too unlike in size; damping would help";
          default -> "";
        };
    return new SolveResult(
        outcome, rounds.iterations, fit.misfit / fit.labelNorm, note, fit.errorEstimate);
  }
}
