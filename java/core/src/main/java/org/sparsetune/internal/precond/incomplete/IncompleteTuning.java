package org.sparsetune.internal.precond.incomplete;

/**
 * The tuned constants of incomplete factors. Halving or doubling either constant of the shift cost
 * CG 4% more iterations on a building frame, and none on three other systems of the benchmarks'
 * small engineering suite. The others bound the time; on two cores of Zen 5, halving and doubling
 * them stayed within the noise of about 20% on three meshes.
 *
 * @param firstShift the share by which IC(0) first enlarges the diagonal, after a pivot that is not
 *     positive.
 * @param shiftGrowth how many times larger each further shift is.
 * @param sampledRows IC(0) looks at about so many rows to see whether the matrix is symmetric.
 * @param maxInCache the factors of a matrix with more entries come from memory, and so are kept in
 *     floats.
 * @param farLonger a row of U is searched instead of walked if it is so many times longer than its
 *     user.
 */
record IncompleteTuning(
    double firstShift, double shiftGrowth, int sampledRows, int maxInCache, int farLonger) {
  static final IncompleteTuning TUNING =
      new IncompleteTuning(
          /* firstShift= */ 1e-3,
          /* shiftGrowth= */ 4,
          /* sampledRows= */ 4096,
          /* maxInCache= */ 1_000_000,
          /* farLonger= */ 16);
}
