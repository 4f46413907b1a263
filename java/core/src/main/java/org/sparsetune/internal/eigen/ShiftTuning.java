package org.sparsetune.internal.eigen;

/**
 * The tuned constants of the choice between factors and multigrid, and of multigrid's shift, with
 * figures as in {@link LanczosTuning}.
 *
 * @param soon a search that will end within so many iterations is left alone (1.00, 1.01).
 * @param steps those that Davidson with multigrid is expected to take.
 * @param denseWork what Davidson's dense products cost for a vector, for each row and wanted pair.
 * @param blockSolve what a substitution costs for a block, over that for one vector.
 * @param workPerAnalysis an analysis is made whatever an estimate says once iteration would cost so
 *     many times as much.
 * @param separatorShare a graph is an expander if its largest front has this share of the rows.
 * @param shortRow an expander's factors are priced only if its rows are no longer on average.
 * @param margin a shift lies this share of the Ritz values' range below them, so that the shifted
 *     matrix is not singular (1.00, 1.04).
 * @param closer a new shift must be so many times closer to be worth a new preconditioner (1.00,
 *     1.00).
 */
record ShiftTuning(
    int soon,
    int steps,
    double denseWork,
    double blockSolve,
    double workPerAnalysis,
    double separatorShare,
    int shortRow,
    double margin,
    double closer) {
  static final ShiftTuning TUNING =
      new ShiftTuning(
          /* soon= */ 60,
          /* steps= */ 25,
          /* denseWork= */ 3,
          /* blockSolve= */ 2,
          /* workPerAnalysis= */ 10,
          /* separatorShare= */ 0.1,
          /* shortRow= */ 8,
          /* margin= */ 0.01,
          /* closer= */ 4);
}
