package org.sparsetune.internal.auto;

import org.sparsetune.internal.krylov.SystemSolver;

/** A solver that chooses its own methods for a tuned matrix. */
public interface AutomaticChoice extends SystemSolver {
  /** Has the iteration limit hold for all of a solve's trials together. */
  void shareLimit();

  /** Forgets which method suits the matrix. */
  void forget();

  /** Returns what it has seen of the matrix, and what it chose and why, in words. */
  String findings();
}
