package org.sparsetune.internal.precond.saddle;

/**
 * The tuned constants of the saddle-point preconditioner. They only decide which work is worth
 * doing. Halving and doubling the first two changed no iteration count for the channel and the
 * porous flow of the benchmarks' small engineering suite.
 *
 * @param minShare a smaller e of {@link SchurInverse} matters only on a grid of over a thousand
 *     cells a side.
 * @param maxFill its T is not formed if that takes more than this many multiplications for each
 *     entry of B.
 * @param stiffening the stiffness of the {@link Multipliers}' springs over that of the structure.
 * @param expectedCalls the multiplies by B that its plan is tuned for.
 */
record SaddleTuning(double minShare, double maxFill, double stiffening, int expectedCalls) {
  static final SaddleTuning TUNING =
      new SaddleTuning(
          /* minShare= */ 1e-6, /* maxFill= */ 500, /* stiffening= */ 2, /* expectedCalls= */ 50);
}
