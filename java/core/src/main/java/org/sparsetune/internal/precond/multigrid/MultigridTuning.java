package org.sparsetune.internal.precond.multigrid;

/**
 * Multigrid's tuned constants.
 *
 * @param minCoupling a row whose couplings add up to less than this share of its diagonal needs
 *     only the smoother.
 * @param strongInShortRows the θ of {@link Strength} in short rows.
 * @param strongInLongRows the θ in long rows, whose entries differ more, so that larger aggregates
 *     pay.
 * @param maxShortRow the longest mean length of short rows.
 * @param omega the damping of the step that smooths the {@link Weights}.
 * @param minWeight a weight under this share of its row's largest is dropped.
 * @param maxRadius that step is shortened where a row's magnitudes add up to more than this many
 *     times its diagonal.
 * @param maxFill smoothed weights are given up once they make a level this many times the one
 *     above.
 * @param maxKept a level that keeps more than this share of the rows is not worth having.
 * @param maxDenseRows so few rows are solved directly.
 * @param cheapLevel a level with less than this share of the entries above it is visited twice, as
 *     in a W-cycle.
 * @param maxSpread coarse levels still serve a diagonal whose entries have changed by factors this
 *     far apart.
 * @param fullBlocks the blocks of true nodes are at least this full.
 * @param convective rows that differ from their columns by this share have convection.
 */
record MultigridTuning(
    double minCoupling,
    double strongInShortRows,
    double strongInLongRows,
    int maxShortRow,
    double omega,
    double minWeight,
    double maxRadius,
    double maxFill,
    double maxKept,
    int maxDenseRows,
    double cheapLevel,
    double maxSpread,
    double fullBlocks,
    double convective) {
  static final MultigridTuning TUNING =
      new MultigridTuning(
          /* minCoupling= */ 0.2,
          /* strongInShortRows= */ 0.25,
          /* strongInLongRows= */ 0.08,
          /* maxShortRow= */ 10,
          /* omega= */ 2.0 / 3,
          /* minWeight= */ 0.1,
          /* maxRadius= */ 2.5,
          /* maxFill= */ 1.5,
          /* maxKept= */ 0.75,
          /* maxDenseRows= */ 200,
          /* cheapLevel= */ 0.25,
          /* maxSpread= */ 4,
          /* fullBlocks= */ 0.85,
          /* convective= */ 0.1);
}
