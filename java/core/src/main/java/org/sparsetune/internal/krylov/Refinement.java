package org.sparsetune.internal.krylov;

import static org.sparsetune.internal.krylov.ConvergenceTuning.TUNING;

import java.util.Arrays;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Workspace;

/**
 * Measures the error of an x whose residual is down to rounding, where no gain gives a sharp bound.
 *
 * <p>It takes one step of refinement. Then it solves for the remaining residual plus a load of
 * noise, as large in each row as the rounding of that row's entries. The answer is how far x could
 * be from the solution for numbers that round to the same doubles.
 */
final class Refinement implements Goal {
  private static final int MIN_SAMPLES = 2;

  private final Run run;
  private final LinearSystem system;
  private final Size gain;
  private final Size size;
  private final double bound;
  private final double ceiling;
  private final Controls controls;

  /** Takes the size that errors are relative to. */
  Refinement(Run run, Size gain, Size size, Controls controls) {
    this.run = run;
    this.gain = gain;
    this.size = size;
    bound = controls.errorBound();
    ceiling = TUNING.unsolved() * bound / gain.shareOf(size);
    system = run.system;
    this.controls = controls.forCheck();
  }

  /** Improves x, and returns its relative error. */
  double errorAfterOneStep() {
    try (Workspace.Scope scope = system.work.open()) {
      double[] load = scope.take(run.b.length);
      double[] terms = scope.take(run.b.length);
      double[] response = scope.take(run.x.length);
      run.remeasure();
      double unsolved = solve(run.r, response);
      if (unsolved > bound) {
        return Math.max(unsolved, system.sizeOf(response).shareOf(size));
      }
      system.vectors.combine(1, response, 1, run.x);
      run.remeasure();
      system.terms.measure(run.x, terms);
      double squares = 0;
      for (int samples = 1; ; samples++) {
        Probes.fill(system.vectors, samples, load);
        for (int i = 0; i < load.length; i++) {
          load[i] = run.r[i] + load[i] * Math.ulp(0.25) * (terms[i] + Math.abs(run.b[i]));
        }
        unsolved = Math.max(unsolved, solve(load, response));
        squares += Math.pow(system.sizeOf(response).shareOf(size), 2);
        double error = unsolved + TUNING.sampleCaution() * Math.sqrt(squares / samples);
        boolean isClear =
            !(error < TUNING.clear() * bound)
                || (error < bound / TUNING.clear() && samples >= MIN_SAMPLES);
        if (isClear || samples == TUNING.maxSamples()) {
          return error;
        }
      }
    }
  }

  /** Sets the response to a load, and returns a bound on what it lacks, relative to x. */
  private double solve(double[] load, double[] response) {
    Arrays.fill(response, 0);
    if (system.vectors.norm(load) == 0) {
      return 0;
    }
    try (Workspace.Scope scope = system.work.open()) {
      Run inner = new Run(system, load, response, this, controls, scope);
      inner.advance();
      if (!inner.hasReachedGoal) {
        inner.restoreBest();
      }
      Residual left = inner.withoutRounding;
      double normal = Math.max(left.normal(), Math.ulp(left.plain()) / 2);
      double error =
          gain.shareOf(size) * ConvergenceTest.reducible(system, left.withNormal(normal), gain);
      return Double.isNaN(error) ? Double.POSITIVE_INFINITY : error;
    }
  }

  @Override
  public boolean isReached(Residual residual, double margin) {
    return ConvergenceTest.reducible(system, residual, gain) <= margin * ceiling
        || residual.normal() <= Math.ulp(residual.plain());
  }
}
