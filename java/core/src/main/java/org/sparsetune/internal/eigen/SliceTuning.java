package org.sparsetune.internal.eigen;

/**
 * The tuned constants of {@link SlicedSearch}.
 *
 * @param minCapacity the vectors of a run, if factorisations cost nothing.
 * @param maxCapacity the most vectors of a run.
 * @param stepsPerMove a full run goes on if it is to end within so many steps, and those that a
 *     factorisation is worth.
 * @param nearest a shift that follows a vain run keeps this share of its distance from a value.
 */
record SliceTuning(int minCapacity, int maxCapacity, int stepsPerMove, double nearest) {
  static final SliceTuning TUNING =
      new SliceTuning(

          /* minCapacity= */ 200,
          /* maxCapacity= */ 800,
          /* stepsPerMove= */ 16,
          /* nearest= */ 1e-3);
}
