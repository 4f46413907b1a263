package org.sparsetune.internal.auto;

import static org.sparsetune.internal.auto.AutoTuning.TUNING;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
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
  private double flops;
  private double bytes;
  private boolean mayUseFloats;

  /** That which suited the last question to {@link #beats}. */
  private Precision precision = Precision.DOUBLE;

  DirectOption(TunedOperator matrix, RowSample sample, Resources resources) {
    this.resources = resources;
    this.sample = sample;
    mayUseFloats = matrix.parts() == 1;
    model = new WorkModel(matrix.rows(), matrix.parts() * matrix.readValues(AnyCsr::nonzeros));
    step = new Step(METHOD, this::factorise, WorkModel.Prices.NONE, BUDGET, 0);
  }

  /** Returns whether factors and so many solves with them take less than some other work. */
  boolean beats(double otherWork, double solves, TunedOperator matrix) {
    if (!isPriced && analysed == null && mayBeat(otherWork, solves, matrix)) {
      analyse(matrix);
    }
    precision = precisionFor(solves);
    return (analysed == null ? model.analysis() : 0) + work(precision, solves) < otherWork;
  }

  /** Returns the precision in which a factorisation and so many solves take least. */
  Precision precisionFor(double solves) {
    boolean floatsPay =
        work(Precision.FLOAT, solves) < TUNING.floatMargin() * work(Precision.DOUBLE, solves);
    return floatsPay && mayUseFloats ? Precision.FLOAT : Precision.DOUBLE;
  }

  /** Returns the work of a factorisation and so many solves, which is infinite if it cannot fit. */
  double work(Precision in, double solves) {
    boolean isFloat = in == Precision.FLOAT;
    if (!isPriced || !WorkModel.fitsInMemory((long) (isFloat ? bytes / 2 : bytes))) {
      return Double.POSITIVE_INFINITY;
    }
    return isFloat
        ? model.tuning()
            + TUNING.floatShare() * model.factorisation(flops, bytes)
            + solves * floatSolve()
        : model.factorisation(flops, bytes) + solves * model.substitution(bytes);
  }

  private double floatSolve() {
    return TUNING.floatSubstitutions() * model.substitution(TUNING.floatShare() * bytes);
  }

  /**
   * Returns whether so many more solves repay factors in doubles, if those in floats are at hand.
   */
  boolean repayDoubles(double solves) {
    return work(Precision.DOUBLE, solves) < solves * floatSolve();
  }

  /** Returns whether doubles can take over. */
  boolean hearThatFloatsFailed() {
    mayUseFloats = false;
    return Double.isFinite(work(Precision.DOUBLE, 1));
  }

  /** Returns the work of new values and one solve, for factors that are in use. */
  double updateWork() {
    return work(precisionFor(1), 1);
  }

  /**
   * Returns the iterations in which old factors solve new values more quickly than new factors do.
   * The check of the error takes about as many again.
   */
  int iterationsWorthOldFactors() {
    double left = updateWork() - model.tuning();
    return (int) Math.min(BUDGET, left / model.substitution(bytes) / 2 - 1);
  }

  private boolean mayBeat(double otherWork, double solves, TunedOperator matrix) {
    double left = otherWork - model.analysis();
    if (left <= 0
        || model.nonzeros() < MIN_ESTIMATED_NONZEROS
        || otherWork > WORK_PER_ANALYSIS * solves * model.analysis()) {
      return left > 0;
    }
    double maxFlops = model.flopsWithin(left);
    if (estimate == null || (estimate.isLowerBound() && estimate.flops() <= maxFlops)) {
      estimate = matrix.readValues(a -> FactorEstimate.of(a.real(), sample.blockSize(), maxFlops));
    }
    // A complex entry takes twice the bytes, and four times the arithmetic.
    int copies = (sample.isConvective() ? 2 : 1) * matrix.parts();
    double size = copies * estimate.bytes();
    double work =
        model.factorisation(copies * matrix.parts() * estimate.flops(), size)
            + solves * model.substitution(size);
    return work < left;
  }

  private ApproximateInverse analyse(TunedOperator matrix) {
    ApproximateInverse found = matrix.readValues(a -> CompleteFactors.analyse(a, resources));
    analysed = found;
    if (found instanceof CompleteFactors factors) {
      isPriced = true;
      flops = factors.flops();
      bytes = (double) factors.bytes();
    }
    return found;
  }

  private ApproximateInverse factorise(TunedOperator matrix) {
    ApproximateInverse found = analysed != null ? analysed : analyse(matrix);
    analysed = null;
    return found instanceof CompleteFactors factors ? factors.factorised(precision) : found;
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
