package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.sparsetune.internal.dense.Workspace;

/**
 * A short probe for diffusion, where only a plateau can hide from the residual. It solves A d = 0
 * from d = 1, and sees whether that error goes as soon as the residual does.
 */
final class PlateauProbe implements Goal {
  private static final double DRAINED = 0.1;

  /** Without symmetry, the method can shrink a hidden plateau a few times before it is stuck. */
  private static final double DRAINED_WITHOUT_SYMMETRY = 3e-3;

  private static final double FALL = 1e-5;
  private static final int MAX_ITERATIONS = 20;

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
    double drained = run.system.method.needsSymmetry() ? DRAINED : DRAINED_WITHOUT_SYMMETRY;
    return run.vectors.largest(null, run.x) <= drained;
  }

  @Override
  public boolean isReached(Residual residual, double margin) {
    return !(run.share(residual) > FALL) || isDrained();
  }
}
