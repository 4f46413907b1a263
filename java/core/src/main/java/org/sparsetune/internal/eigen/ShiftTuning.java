package org.sparsetune.internal.eigen;

/**
 * The tuned constants of {@link ShiftedInverses}, with figures as in {@link LanczosTuning}. The two
 * prices decide nothing on matrices that small, whose factors are always cheap enough.
 *
 * @param soon a search that will end within so many iterations is left alone (1.00, 1.01).
 * @param rowWork what a vector's iteration costs for each row, in entries of a product.
 * @param flopsPerEntry the operations of a factorisation that take as long as one such entry. On
 *     two cores of a Zen 5, an entry takes about 0.5 ns for the modes of a solid.
 * @param margin a shift lies this share of the Ritz values' range below them, so that the shifted
 *     matrix is not singular (1.00, 1.04).
 * @param closer a new shift must be so many times closer to be worth a new preconditioner (1.00,
 *     1.00).
 */
record ShiftTuning(int soon, double rowWork, double flopsPerEntry, double margin, double closer) {
  static final ShiftTuning TUNING =
      new ShiftTuning(
          /* soon= */ 60,
          /* rowWork= */ 40,
          /* flopsPerEntry= */ 20,
          /* margin= */ 0.01,
          /* closer= */ 4);
}
