package org.sparsetune.internal.eigen;

/**
 * The tuned constants of {@link Lanczos}. Each was halved and doubled on 16 small searches: grids,
 * paths, graphs, a frame and a molecule, at either end of the spectrum. The figures in brackets are
 * the products with a vector that each change took, over those at present, in the geometric mean.
 * Fewer products may cost more in other work.
 *
 * @param narrowBlocks the basis has room for so many narrow blocks beside twice the kept vectors
 *     (1.07, 0.97).
 * @param wideBlocks the same for wide blocks, which cost more memory (1.12, 0.98).
 * @param retained the share of the other Ritz vectors that a restart keeps too (1.02; from 0.5 on,
 *     wide blocks would have no room).
 * @param orthogonalisation what orthogonalising a block costs for each row, in entries of a
 *     product. It sets the degree of the polynomial (0.83, 1.14; iterations 1.05, 0.93). Without
 *     the polynomial, a graph and a grid took 1.5 and 1.9 times as long.
 * @param rowWork what a product costs for each row beside its entries (1.07, 0.90).
 * @param solveCost the multiplications on blocks that a dense solve is worth, over the cube of its
 *     size (0.96, 1.02).
 * @param isolated a Ritz value stands alone if its residual is under this share of its gap (1.00,
 *     1.00; without the rule, one graph takes 1.35).
 * @param minSteps Lanczos speeds up as it goes, so it gets so many steps before factors may take
 *     over (0.90, 1.05).
 * @param maxForecast a preconditioned search costs about so many steps (0.98, 1.00).
 */
record LanczosTuning(
    int narrowBlocks,
    int wideBlocks,
    double retained,
    double orthogonalisation,
    double rowWork,
    double solveCost,
    double isolated,
    int minSteps,
    int maxForecast) {
  static final LanczosTuning TUNING =
      new LanczosTuning(
          /* narrowBlocks= */ 12,
          /* wideBlocks= */ 4,
          /* retained= */ 0.4,
          /* orthogonalisation= */ 130,
          /* rowWork= */ 4,
          /* solveCost= */ 20,
          /* isolated= */ 0.1,
          /* minSteps= */ 100,
          /* maxForecast= */ 300);
}
