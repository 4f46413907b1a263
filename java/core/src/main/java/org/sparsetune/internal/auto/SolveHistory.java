package org.sparsetune.internal.auto;

import static org.sparsetune.internal.auto.AutoTuning.TUNING;

import org.jspecify.annotations.Nullable;

/** What earlier solves with one pattern have cost by iteration, and so what later ones may. */
final class SolveHistory {

  /** The step that converged last, and in words why it was chosen. */
  @Nullable Step known;

  String reason = "";

  /** What the caller said, for each set of values. */
  long expectedSolves = 1;

  /** The solves that have ended since the values last changed. */
  long solves;

  /** What new values and their solve last took by iteration, or 0 if that never converged. */
  double workOfUpdate;

  /** The iterations that the preconditioner needed for each digit when it was new. */
  double iterationsPerDigit;

  /** For going back from factors to iteration, when new values come. */
  final Backoff iteration = new Backoff();

  /** For solving new values with the old factors. */
  final Backoff oldFactors = new Backoff();

  private double workOfSolves;

  void hearOfNewValues() {
    solves = 0;
    workOfSolves = 0;
  }

  void forget() {
    known = null;
    hearOfNewValues();
    workOfUpdate = 0;
  }

  void hearOfConvergence(double setUp, double iterating) {
    workOfSolves += iterating;
    workOfUpdate = setUp + iterating;
    iteration.hearOfSuccess();
  }

  /**
   * Takes the solves that are waiting. Unless told more, it expects a few times as many as it has
   * seen repeated, so that factors are made well before iteration has cost as much.
   */
  double solvesToCome(int waiting) {
    return (double)
        Math.max(
            Math.max(waiting, expectedSolves - solves), TUNING.moreToCome() * (solves - 1) + 1);
  }

  double workOfOneSolve() {
    return solves == 0 ? 0 : workOfSolves / solves;
  }
}
