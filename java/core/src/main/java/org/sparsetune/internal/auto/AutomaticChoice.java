package org.sparsetune.internal.auto;

import org.sparsetune.internal.krylov.SystemSolver;

/** A solver that chooses its own methods for a tuned matrix. */
public interface AutomaticChoice extends SystemSolver {
  /** Forgets which method suits the matrix. */
  void forget();

  /** Returns what it has seen of the matrix, and what it chose and why, in words. */
  String findings();
}
