package org.sparsetune.solver;

/** Hears of each iteration, on the solving thread. The solve may not change x until it ends. */
@FunctionalInterface
public interface SolveListener {
  /**
   * Returns whether to go on.
   *
   * @param residual the method's own estimate of the relative residual
   */
  boolean proceed(int iteration, double residual);
}
