package org.sparsetune.internal.auto;

/**
 * Predicts what each part of a solve takes on one matrix. It counts work, and never reads a clock,
 * so that a program makes the same choices on every run and for any number of threads.
 *
 * <p>A unit is about a nanosecond on one core of an AMD Zen 5. The prices were fitted there on
 * twelve engineering systems and five meshes, and are within a factor of two on most.
 */
record WorkModel(long rows, long nonzeros) {
  /** What a preconditioner costs, for each nonzero and row of the matrix. */
  enum Prices {
    NONE(0, 0.4, 3),
    INCOMPLETE(30, 1.2, 6),
    MULTIGRID(50, 1.5, 12);

    private final double setUp;
    private final double perNonzero;
    private final double perRow;

    Prices(double setUp, double perNonzero, double perRow) {
      this.setUp = setUp;
      this.perNonzero = perNonzero;
      this.perRow = perRow;
    }
  }

  private static final double FLAT_ANALYSIS_PER_ROW = 1000;
  private static final double SPATIAL_ANALYSIS_PER_ROW = 4000;
  private static final double MAX_ANALYSIS_PER_NONZERO = 400;
  private static final double FLOPS_PER_UNIT = 60;

  /** Most of a small factorisation's time goes into fresh memory, and into moving entries. */
  private static final double FACTORISATION_PER_BYTE = 1;

  private static final double SUBSTITUTION_PER_BYTE = 0.08;

  /** Returns a guess at what it takes to learn the price of complete factors. */
  double analysis(boolean isFlat) {
    double perRow = isFlat ? FLAT_ANALYSIS_PER_ROW : SPATIAL_ANALYSIS_PER_ROW;
    return Math.min(perRow * rows, MAX_ANALYSIS_PER_NONZERO * nonzeros);
  }

  double factorisation(double flops, long bytes) {
    return flops / FLOPS_PER_UNIT + FACTORISATION_PER_BYTE * bytes;
  }

  /** Returns one iteration with complete factors of some size. */
  double substitution(long bytes) {
    return SUBSTITUTION_PER_BYTE * bytes + iteration(Prices.NONE, 1);
  }

  double setUp(Prices prices) {
    return prices.setUp * nonzeros;
  }

  /** Takes how many times an iteration applies the matrix and the preconditioner. */
  double iteration(Prices prices, int applications) {
    return applications * (prices.perNonzero * nonzeros + prices.perRow * rows);
  }
}
