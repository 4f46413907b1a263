package org.sparsetune.internal.krylov;

/**
 * The tuned constants of a solve and its verdict. Each was halved and doubled on 2,000 systems with
 * known answers, from the families of {@code VerdictProperties}, of which 1,603 converge. The
 * brackets give the change in that count, and after a semicolon the iterations with all checks over
 * those at present, in the geometric mean. No change led to a claim that was off by 1%. Limits that
 * only tell rounding from a value stay beside their use.
 *
 * @param firstMark a run's trend begins at so many times the tolerance (0, 0).
 * @param caution a move over one stage understates the gain by about this factor (+6, -5; 0.99,
 *     1.01). Half of it doubles the estimates that are three times too low.
 * @param aim a run that must go on aims this far under the bound, so that it seldom must again (+2,
 *     0).
 * @param accumulated the rounding of a long run can be so many times that of one product (0, 0).
 * @param longSolve a shorter failure at the iteration limit says nothing of the matrix (0, 0).
 *     Twice as many leave 12 of 87 singular systems unnamed.
 * @param fruitlessStarts a run has stagnated after so many starts without progress (-18, +2; 0.98,
 *     1.01).
 * @param minMargin the least share of the goal that an estimate must meet once it has misled (0,
 *     0). With no margin, 2 of 120 converging solves of real matrices and meshes fail.
 * @param maxSamples the most loads of noise in a {@link Refinement} (+2, -2; 0.97, 1.03). Half lets
 *     one error pass its bound.
 * @param clear the first samples suffice if they lie so many times above or below the bound (0, 0;
 *     0.99, 1.01).
 * @param sampleCaution the estimate is so many times the samples' root mean square (+8, -10). Half
 *     lets two errors pass their bound.
 * @param unsolved each sample's solve may lack this share of the bound (-2, +1).
 * @param alike norms of rows or columns within this factor count as equal (+3, 0; 1.01, 0.99).
 * @param farApart a method divides by norms that are further apart (0, 0).
 */
record ConvergenceTuning(
    double firstMark,
    double caution,
    double aim,
    double accumulated,
    int longSolve,
    int fruitlessStarts,
    double minMargin,
    int maxSamples,
    double clear,
    double sampleCaution,
    double unsolved,
    double alike,
    double farApart) {
  static final ConvergenceTuning TUNING =
      new ConvergenceTuning(
          /* firstMark= */ 100,
          /* caution= */ 3,
          /* aim= */ 0.3,
          /* accumulated= */ 30,
          /* longSolve= */ 1000,
          /* fruitlessStarts= */ 3,
          /* minMargin= */ 1e-3,
          /* maxSamples= */ 5,
          /* clear= */ 30,
          /* sampleCaution= */ 2,
          /* unsolved= */ 0.05,
          /* alike= */ 8,
          /* farApart= */ 1e3);
}
