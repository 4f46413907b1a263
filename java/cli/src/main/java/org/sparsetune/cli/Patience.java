package org.sparsetune.cli;

import org.sparsetune.solver.SolveListener;

/** Cancels a solve whose residual has not fallen tenfold in 100 iterations. */
final class Patience implements SolveListener {
  private static final int ITERATIONS = 100;
  private static final double FALL = 10;

  private double mark = Double.POSITIVE_INFINITY;
  private int markedAt;

  @Override
  public boolean proceed(int iteration, double residual) {
    if (residual * FALL <= mark) {
      mark = residual;
      markedAt = iteration;
    }
    return iteration - markedAt < ITERATIONS;
  }
}
