package org.sparsetune.internal.auto;

/**
 * The tuned constants of the automatic choice, beside the prices of {@link WorkModel}. Each was
 * halved and doubled on 73 real matrices, solids and frames, with four solves and two updates each.
 * The brackets count the matrices on which any choice then changed; none converged more or less
 * often. All but one have under 250,000 entries, so these counts say little of the rules for large
 * systems.
 *
 * @param few the budget of iterations for a step that should end soon or not at all (0, 0).
 * @param many that for any other step (0, 0).
 * @param suited how often a step is expected to apply multigrid to plain diffusion (0, 3).
 * @param informed the same for steel whose rigid motions it knows (0, 0).
 * @param doubtful the same for other structures and flows (1, 0). With 70, four of twenty systems
 *     of middling size began to iterate, turned to factors anyway, and took 1.2 to 2.4 times as
 *     long on an AMD Zen 4.
 * @param general the same for a preconditioner that is only a general one (0, 0).
 * @param overlapOfSteel the {@link MatrixProperties#overlap} of a steel solid. It is 2 in a thin
 *     sheet, and 2.6 in rubber (0, 0).
 * @param weakCoupling where rows are coupled less than this, Jacobi is done before multigrid would
 *     be built (0, 16).
 * @param floatSubstitutions a solve with factors in floats applies them about so often, with the
 *     check of its error (0, 0).
 * @param floatShare floats take about this share of the time of doubles, to factorise and to
 *     substitute (7, 0).
 * @param floatMargin floats may fail, so their work must be under this share of that with doubles
 *     (0, 24).
 * @param oldFactorIterations old factors need about so many iterations for values that have changed
 *     by a few percent (15, 1).
 * @param moreToCome for each repeated solve, so many more are expected (5, 2).
 * @param stale with coarse levels from older values, a solve may take so many times the iterations
 *     (0, 0).
 * @param confirmation to confirm that a matrix is singular, factors may take so many times the work
 *     so far (0, 0).
 * @param probeShare the check of a first solve's error takes about this share of its iterations,
 *     except in diffusion (0, 0).
 * @param stalled a run has stalled if it would take so many times the iterations that it has had
 *     (0, 0).
 */
record AutoTuning(
    int few,
    int many,
    int suited,
    int informed,
    int doubtful,
    int general,
    double overlapOfSteel,
    double weakCoupling,
    double floatSubstitutions,
    double floatShare,
    double floatMargin,
    int oldFactorIterations,
    long moreToCome,
    double stale,
    double confirmation,
    double probeShare,
    double stalled) {
  static final AutoTuning TUNING =
      new AutoTuning(
          /* few= */ 100,
          /* many= */ 3000,
          /* suited= */ 16,
          /* informed= */ 40,
          /* doubtful= */ 160,
          /* general= */ 500,
          /* overlapOfSteel= */ 1.45,
          /* weakCoupling= */ 0.8,
          /* floatSubstitutions= */ 14,
          /* floatShare= */ 0.6,
          /* floatMargin= */ 0.85,
          /* oldFactorIterations= */ 7,
          /* moreToCome= */ 4,
          /* stale= */ 1.5,
          /* confirmation= */ 5,
          /* probeShare= */ 0.7,
          /* stalled= */ 30);
}
