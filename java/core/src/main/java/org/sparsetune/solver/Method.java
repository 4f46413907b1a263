package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.List;

/** An iteration, and the vectors that it keeps from solve to solve. */
abstract class Method {
  private final List<double[]> workspace = new ArrayList<>();

  /**
   * Adds to x a correction for the run's residual, until the run says to stop or to start again.
   */
  abstract void iterate(Run run);

  /** Returns whether x is as good as any, although a residual remains. */
  boolean hasOptimum(Run run) {
    return false;
  }

  boolean restartsByDesign() {
    return false;
  }

  /** Returns a work vector, with whatever it last held. */
  final double[] vector(int number, int length) {
    while (workspace.size() <= number) {
      workspace.add(new double[0]);
    }
    if (workspace.get(number).length != length) {
      workspace.set(number, new double[length]);
    }
    return workspace.get(number);
  }
}
