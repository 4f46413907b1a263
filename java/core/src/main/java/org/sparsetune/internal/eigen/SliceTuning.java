package org.sparsetune.internal.eigen;

/**
 * The tuned constants of {@link SlicedSearch}.
 *
 * @param width the vectors of a block, which a substitution takes in eights.
 * @param minCapacity the vectors of a run, if factorisations cost nothing.
 * @param maxCapacity the most vectors of a run.
 * @param nearest a shift that follows a vain run keeps this share of its distance from a value.
 */
record SliceTuning(int width, int minCapacity, int maxCapacity, double nearest) {
  static final SliceTuning TUNING =
      new SliceTuning(
          /* width= */ 8, /* minCapacity= */ 200, /* maxCapacity= */ 800, /* nearest= */ 1e-3);
}
