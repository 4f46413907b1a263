package org.sparsetune.internal.krylov;

/**
 * The tuned constants of a {@link ProbeSolve}, with figures as in {@link ConvergenceTuning}.
 *
 * @param missPerUnknown the start has a part of about 1 in each direction, so the 2-norm at which
 *     it has vanished is also the chance that a hidden direction is missed. Each factor of 10 costs
 *     an eighth of a solve, and so a large system gets less certainty than a small one (0, 0; on
 *     meshes of 5,000 rows 1.00, 0.98).
 * @param minMiss the least such chance (0, +2). At 0.02, 110 of 10,795 systems with weak directions
 *     got a wrong claim after a head start from CG, and 109 without one.
 * @param maxMiss the largest, which acts only from 300,000 unknowns on.
 * @param mean the start's mean. A floating part moves as a whole, so this keeps it from ever being
 *     missed if it is large (+4, +3).
 * @param fall the residual falls by this factor in each stage of the trend (+3, +4).
 * @param freshStart the rounding of a large start is a load that a singular matrix cannot bear, so
 *     the residual is renewed once it has fallen so far (-1, +1). Without that, 18 of 87 singular
 *     systems go unnamed.
 */
record ProbeTuning(
    double missPerUnknown,
    double minMiss,
    double maxMiss,
    double mean,
    double fall,
    double freshStart) {
  static final ProbeTuning TUNING =
      new ProbeTuning(
          /* missPerUnknown= */ 3e-7,
          /* minMiss= */ 1e-5,
          /* maxMiss= */ 0.1,
          /* mean= */ 0.05,
          /* fall= */ 4,
          /* freshStart= */ 1e-11);
}
