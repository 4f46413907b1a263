package org.sparsetune.solver;

/** Hears of each iteration, on the solving thread. The solve may not change x until it ends. */
@FunctionalInterface
public interface SolveListener {
  /**
   * Returns whether to go on. A long check of the answer repeats the last call now and then.
   *
   * @param residual the method's own estimate of the relative residual
   */
  boolean proceed(int iteration, double residual);
}
