package org.sparsetune.internal.precond.multigrid;

/**
 * Multigrid's tuned constants. Each pair in brackets is the work with half and with twice the
 * value, over the work with the value itself. Work is the iterations to 1e-6 times the entries that
 * a cycle visits. A pair is the geometric mean over 13 systems, unless it names one: the six of the
 * benchmarks' small mesh suite, three of their small engineering suite, a grid with islands, a
 * random landscape, a short time step and a graph with hubs.
 *
 * @param minCoupling a row whose couplings add up to less than this share of its diagonal needs
 *     only the smoother (1.30, about 1 on the time step).
 * @param strongInShortRows the θ of {@link Strength} in short rows (1.08, 0.88 on the reservoir;
 *     1.01, 0.99 in the mean).
 * @param strongInLongRows the θ in long rows, whose entries differ more, so that larger aggregates
 *     pay (1.08, 0.97). Smaller aggregates also take longer to set up.
 * @param maxShortRow the longest mean length of short rows (1.32, 0.89 on the reservoir; 1.01, 0.98
 *     in the mean).
 * @param omega the damping of the step that smooths the {@link Weights} (1.25, 1.26).
 * @param minWeight a weight under this share of its row's largest is dropped (1.13, 0.88 on the
 *     reservoir; about 1, 1.11 on tetrahedra).
 * @param maxRadius the smoothing step is shortened where a row's magnitudes add up to more than
 *     this many times its diagonal (1.18, 0.99). That also keeps the weights within the range of
 *     floats.
 * @param maxFill smoothed weights are given up once they make a level this many times the one above
 *     (1.31, about 1 on the reservoir; 0.56, about 1 on the graph).
 * @param maxDenseRows so few rows are solved directly (1.00, 0.97), in a time that grows with the
 *     cube and on one thread.
 * @param cheapLevel a level with less than this share of the entries above it is visited twice, as
 *     in a W-cycle (1.09, about 1 on tetrahedra; about 1, 1.27 on the islands).
 * @param minHoldInFloats a level whose hold, as {@link Cancellation} measures it, is smaller runs
 *     in doubles. In floats, islands of contrast 1e10 take 21 iterations to the tolerance for 13.
 * @param minHoldForTwoVisits the same for a level that is visited twice. With 1e-8, the cycle is
 *     not definite for islands of contrast 1e6.
 * @param maxSpread coarse levels still serve a diagonal whose entries have changed by factors this
 *     far apart. It acts only on new values, and has not been varied.
 * @param fullBlocks the blocks of true nodes are at least this full (3.80, 1.00 on the reservoir).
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
    int maxDenseRows,
    double cheapLevel,
    double minHoldInFloats,
    double minHoldForTwoVisits,
    double maxSpread,
    double fullBlocks) {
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
          /* maxDenseRows= */ 200,
          /* cheapLevel= */ 0.25,
          /* minHoldInFloats= */ 1e-12,
          /* minHoldForTwoVisits= */ 1e-6,
          /* maxSpread= */ 4,
          /* fullBlocks= */ 0.85);
}
