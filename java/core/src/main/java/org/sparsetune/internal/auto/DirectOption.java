package org.sparsetune.internal.auto;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The choice of complete factors for one pattern. Their price is found by an analysis, which itself
 * costs as much as some tens of iterations, and so is put off until it may pay.
 */
final class DirectOption implements AutoCloseable {
  /** Factors may take this share of the machine's or the container's memory. */
  private static final double MEMORY_SHARE = 0.5;

  /** Smaller factors are not worth the time that it takes to look that memory up. */
  private static final long ALWAYS_FIT = 64L << 20;

  private static final long SMALL = 300_000;

  /** In space the factors cost at least this much with their analysis, as a multiple of that. */
  private static final double SPATIAL_MARGIN = 1.5;

  private static final int BUDGET = 50;

  /** Good factors need no more, and on a singular matrix a longer cycle only wanders. */
  private static final int RESTART = 6;

  final WorkModel model;
  final Step step;

  private final Resources resources;

  /** An analysis of the present values that no step has taken over. */
  private @Nullable ApproximateInverse analysed;

  private @Nullable Boolean isQuick;
  private boolean isPriced;
  private double factorisation = Double.POSITIVE_INFINITY;
  private double substitution = Double.POSITIVE_INFINITY;

  DirectOption(TunedOperator matrix, Resources resources) {
    this.resources = resources;
    model = new WorkModel(matrix.rows(), matrix.withMatrix(Csr::nonzeros));
    step = new Step(Method.gmres(RESTART), this::factorise, WorkModel.Prices.NONE, BUDGET, false);
  }

  /** Returns whether factors and so many solves with them take less than some other work. */
  boolean beats(double otherWork, double solves, TunedOperator matrix) {
    if (!isPriced
        && analysed == null
        && otherWork > model.analysis(true)
        && (isAnalysisQuick(matrix) || otherWork > SPATIAL_MARGIN * model.analysis(false))) {
      analyse(matrix);
    }
    return factorisation + solves * substitution < otherWork;
  }

  /**
   * Returns whether the matrix is small or flat, so that its factors are likely to be cheap too.
   */
  boolean isAnalysisQuick(TunedOperator matrix) {
    if (isQuick == null) {
      isQuick = matrix.withMatrix(a -> a.nonzeros() <= SMALL || Flatness.isFlat(a));
    }
    return isQuick;
  }

  /** Returns how many iterations with the factors cost as much as making them again. */
  double iterationsPerFactorisation() {
    return factorisation / substitution;
  }

  private ApproximateInverse analyse(TunedOperator matrix) {
    ApproximateInverse found = matrix.withMatrix(a -> CompleteFactors.analyse(a, resources));
    analysed = found;
    isPriced |= found.failure() == null;
    if (found instanceof CompleteFactors factors) {
      long bytes = factors.bytes();
      if (bytes <= ALWAYS_FIT || bytes <= MEMORY_SHARE * MemoryBudget.machineBytes()) {
        factorisation = model.factorisation(factors.flops(), bytes);
        substitution = model.substitution(bytes);
      }
    }
    return found;
  }

  private ApproximateInverse factorise(TunedOperator matrix) {
    ApproximateInverse found = analysed != null ? analysed : analyse(matrix);
    analysed = null;
    return found instanceof CompleteFactors factors ? factors.factorised() : found;
  }

  /** Frees an analysis that was not used, and keeps the price. */
  @Override
  public void close() {
    if (analysed != null) {
      analysed.close();
      analysed = null;
    }
  }
}
