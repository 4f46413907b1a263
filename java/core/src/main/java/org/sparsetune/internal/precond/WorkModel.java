package org.sparsetune.internal.precond;

import org.sparsetune.internal.runtime.MemoryBudget;

/**
 * Predicts what each part of a solve takes on one matrix. It counts work, and never reads a clock,
 * so that a program makes the same choices on every run and for any number of threads.
 *
 * <p>A unit is about a nanosecond on one core of an AMD Zen 5. The prices were fitted there on
 * twelve engineering systems and five meshes, and are within a factor of two on most.
 */
public record WorkModel(long rows, long nonzeros) {
  /** What a preconditioner costs, for each nonzero and row of the matrix. */
  public enum Prices {
    NONE(0, 0.4, 3),
    INCOMPLETE(30, 1.2, 6),
    MULTIGRID(50, 1.5, 12),
    SADDLE(110, 2, 25);

    private final double setUp;
    private final double perNonzero;
    private final double perRow;

    Prices(double setUp, double perNonzero, double perRow) {
      this.setUp = setUp;
      this.perNonzero = perNonzero;
      this.perRow = perRow;
    }
  }

  private static final double TUNING_PER_NONZERO = 15;

  /** Tuning and setting up cost so much however small the matrix is. */
  private static final double LEAST_TUNING = 500_000;

  private static final double ANALYSIS_PER_ROW = 900;
  private static final double ANALYSIS_PER_NONZERO = 25;

  /** A row with hardly any neighbours is ordered at once. */
  private static final double MAX_ANALYSIS_PER_NONZERO = 200;

  private static final double FLOPS_PER_UNIT = 75;

  /** Most of a small factorisation's time goes into fresh memory, and into moving entries. */
  private static final double FACTORISATION_PER_BYTE = 0.9;

  private static final double SUBSTITUTION_PER_BYTE = 0.08;

  /** Factors may take this share of the machine's or the container's memory. */
  private static final double MEMORY_SHARE = 0.5;

  /** Smaller factors are not worth the time that it takes to look that memory up. */
  private static final long ALWAYS_FIT = 64L << 20;

  /** Returns whether factors of some size may be chosen over an iteration. */
  public static boolean fitsInMemory(long bytes) {
    return bytes <= ALWAYS_FIT || bytes <= MEMORY_SHARE * MemoryBudget.machineBytes();
  }

  /** Returns the work of tuning a plan, which only iteration needs. */
  public double tuning() {
    return LEAST_TUNING + TUNING_PER_NONZERO * nonzeros;
  }

  /** Returns the work of ordering the matrix, which tells the true size of complete factors. */
  public double analysis() {
    return Math.min(
        ANALYSIS_PER_ROW * rows + ANALYSIS_PER_NONZERO * nonzeros,
        MAX_ANALYSIS_PER_NONZERO * nonzeros);
  }

  public double factorisation(double flops, double bytes) {
    return flops / FLOPS_PER_UNIT + FACTORISATION_PER_BYTE * bytes;
  }

  /** Returns the most arithmetic that a factorisation can do within some work. */
  public double flopsWithin(double work) {
    return FLOPS_PER_UNIT * work;
  }

  /** Returns one iteration with complete factors of some size. */
  public double substitution(double bytes) {
    return SUBSTITUTION_PER_BYTE * bytes + iteration(Prices.NONE, 1);
  }

  public double setUp(Prices prices) {
    return prices.setUp * nonzeros;
  }

  /** Takes how many times an iteration applies the matrix and the preconditioner. */
  public double iteration(Prices prices, int applications) {
    return applications * (prices.perNonzero * nonzeros + prices.perRow * rows);
  }
}
