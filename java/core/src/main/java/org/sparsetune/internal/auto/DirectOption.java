package org.sparsetune.internal.auto;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.FactorEstimate;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.precond.multigrid.RowSample;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * The choice of complete factors for one pattern. Their price is known in three degrees, each of
 * which is put off until it may pay: at least that of an analysis, about a {@link FactorEstimate},
 * and exactly once the analysis is done.
 */
final class DirectOption implements AutoCloseable {
  /** Many small matrices are networks, which the estimate does not suit. */
  private static final long MIN_ESTIMATED_NONZEROS = 300_000;

  /** An analysis is made whatever the estimate says once other work is so many times as large. */
  private static final double WORK_PER_ANALYSIS = 10;

  private static final int BUDGET = 50;

  /** Good factors need no longer a cycle, and on a singular matrix it would only wander. */
  static final Method METHOD = Method.gmres(/* restart= */ 6);

  final WorkModel model;
  final Step step;

  private final Resources resources;
  private final RowSample sample;

  /** An analysis of the present values that no step has taken over. */
  private @Nullable ApproximateInverse analysed;

  private @Nullable FactorEstimate estimate;
  private boolean isPriced;
  private double factorisation = Double.POSITIVE_INFINITY;
  private double substitution = Double.POSITIVE_INFINITY;

  DirectOption(TunedOperator matrix, RowSample sample, Resources resources) {
    this.resources = resources;
    this.sample = sample;
    model = new WorkModel(matrix.rows(), matrix.parts() * matrix.readValues(AnyCsr::nonzeros));
    step = new Step(METHOD, this::factorise, WorkModel.Prices.NONE, BUDGET, 0);
  }

  /** Returns whether factors and so many solves with them take less than some other work. */
  boolean beats(double otherWork, double solves, TunedOperator matrix) {
    if (!isPriced && analysed == null && mayBeat(otherWork, solves, matrix)) {
      analyse(matrix);
    }
    double analysis = analysed == null ? model.analysis() : 0;
    return analysis + factorisation + solves * substitution < otherWork;
  }

  /** Returns the work of new values and one solve, for factors that are in use. */
  double updateWork() {
    return factorisation + substitution;
  }

  private boolean mayBeat(double otherWork, double solves, TunedOperator matrix) {
    double left = otherWork - model.analysis();
    if (left <= 0 || model.nonzeros() < MIN_ESTIMATED_NONZEROS) {
      return left > 0;
    }
    if (estimate == null) {
      estimate = matrix.readValues(a -> FactorEstimate.of(a.real(), sample.blockSize()));
    }
    // A complex entry takes twice the bytes, and four times the arithmetic.
    int copies = (sample.isConvective() ? 2 : 1) * matrix.parts();
    double bytes = copies * estimate.bytes();
    double work =
        model.factorisation(copies * matrix.parts() * estimate.flops(), bytes)
            + solves * model.substitution(bytes);
    return work < left || otherWork > WORK_PER_ANALYSIS * solves * model.analysis();
  }

  /** Returns how many iterations with the factors cost as much as making them again. */
  double iterationsPerFactorisation() {
    return factorisation / substitution;
  }

  private ApproximateInverse analyse(TunedOperator matrix) {
    ApproximateInverse found = matrix.readValues(a -> CompleteFactors.analyse(a, resources));
    analysed = found;
    isPriced |= found.failure() == null;
    if (found instanceof CompleteFactors factors) {
      long bytes = factors.bytes();
      if (WorkModel.fitsInMemory(bytes)) {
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
