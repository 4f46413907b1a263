package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.sparsetune.internal.dense.Workspace;

/**
 * A short probe for diffusion, where only a plateau can hide from the residual. It solves A d = 0
 * from d = 1, and sees whether that error goes as soon as the residual does.
 */
final class PlateauProbe implements Goal {
  private static final double DRAINED = 0.1;
  private static final double FALL = 1e-4;
  private static final int MAX_ITERATIONS = 10;

  private final Run run;

  private PlateauProbe(LinearSystem system, Controls controls, Workspace.Scope scope) {
    double[] d = scope.take(system.operator.cols());
    Arrays.fill(d, 1);
    Controls few = controls.forCheck().withLimit(MAX_ITERATIONS);
    run = new Run(system, scope.zeros(d.length), d, this, few, scope);
  }

  static boolean drains(LinearSystem system, Controls controls) {
    try (Workspace.Scope scope = system.work.open()) {
      PlateauProbe probe = new PlateauProbe(system, controls, scope);
      probe.run.advance();
      return probe.isDrained();
    }
  }

  private boolean isDrained() {
    return run.vectors.largest(null, run.x) <= DRAINED;
  }

  @Override
  public boolean isReached(Residual residual, double margin) {
    return !(run.share(residual) > FALL) || isDrained();
  }
}
