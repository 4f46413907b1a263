package org.sparsetune.internal.precond.multigrid;

/**
 * Multigrid's tuned constants. Each pair in brackets is the work with half and with twice the
 * value, over the work with the value itself. Work is the iterations to 1e-6 times the entries that
 * a cycle visits. A pair is the geometric mean over ten systems, unless it names one: the six of
 * the benchmarks' small mesh suite, three of their small engineering suite, and a graph with hubs.
 *
 * @param minCoupling a row whose couplings add up to less than this share of its diagonal needs
 *     only the smoother (1.46, 1.00 on a short time step).
 * @param strongInShortRows the θ of {@link Strength} in short rows (1.37, 0.88 on a rough grid;
 *     1.00, 1.16 on a smooth one).
 * @param strongInLongRows the θ in long rows, whose entries differ more, so that larger aggregates
 *     pay (1.04, 1.02).
 * @param maxShortRow the longest mean length of short rows (0.99, 1.02). With one θ for all rows,
 *     the rough grid takes 1.51.
 * @param omega the damping of the step that smooths the {@link Weights} (1.20, 1.12).
 * @param minWeight a weight under this share of its row's largest is dropped (0.95, 0.99; without
 *     the graph 1.01, 1.02).
 * @param maxRadius the smoothing step is shortened where a row's magnitudes add up to more than
 *     this many times its diagonal (1.15, 1.00). That also keeps the weights within the range of
 *     floats.
 * @param maxFill smoothed weights are given up once they make a level this many times the one above
 *     (1.25, 1.00 on the reservoir; 0.54, 1.00 on the graph).
 * @param maxKept a level that keeps more than this share of the rows is not worth having (1.00,
 *     1.00). It is what bounds the number of levels.
 * @param maxDenseRows so few rows are solved directly (1.00, 1.00).
 * @param cheapLevel a level with less than this share of the entries above it is visited twice, as
 *     in a W-cycle (0.98, 1.03).
 * @param maxSpread coarse levels still serve a diagonal whose entries have changed by factors this
 *     far apart. It acts only on new values, and has not been varied.
 * @param fullBlocks the blocks of true nodes are at least this full (3.80, 1.00 on the reservoir).
 * @param convective rows that differ from their columns by this share have convection (1.00, 1.00).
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
    double minHoldInFloats,
    double minHoldForTwoVisits,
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
          /* minHoldInFloats= */ 1e-12,
          /* minHoldForTwoVisits= */ 1e-6,
          /* maxSpread= */ 4,
          /* fullBlocks= */ 0.85,
          /* convective= */ 0.1);
}
