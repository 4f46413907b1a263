package org.sparsetune.internal.eigen;

/**
 * The tuned constants of the choice between factors, multigrid and Lanczos, and of multigrid's
 * shift. Each was halved and doubled. Whole numbers in brackets count the searches, out of eleven
 * on graphs and structures, that then began with another method. Other figures are as in {@link
 * LanczosTuning}.
 *
 * @param steps those that Davidson with multigrid is expected to take (2, 0).
 * @param fewPairs diffusion goes to multigrid at once for up to so many pairs. On four meshes and
 *     an AMD Zen 4, factors took 1.4 to 3.2 times as long for five pairs, and on two of them 0.4
 *     and 1.0 times for twenty.
 * @param manyRows the least size for that. On a grid, both took the same time at 40,000 rows.
 * @param separatorShare a graph is an expander if its largest front has this share of the rows (1,
 *     1).
 * @param shortRow an expander's factors are priced only if its rows are no longer on average (0,
 *     1).
 * @param soon a search that will end within so many iterations is left alone (1.00, 1.01).
 * @param margin a shift lies this share of the Ritz values' range below them, so that the shifted
 *     matrix is not singular (1.00, 1.04).
 */
record ShiftTuning(
    int steps,
    int fewPairs,
    int manyRows,
    double separatorShare,
    int shortRow,
    int soon,
    double margin) {
  static final ShiftTuning TUNING =
      new ShiftTuning(
          /* steps= */ 25,
          /* fewPairs= */ 8,
          /* manyRows= */ 50_000,
          /* separatorShare= */ 0.1,
          /* shortRow= */ 8,
          /* soon= */ 60,
          /* margin= */ 0.01);
}
