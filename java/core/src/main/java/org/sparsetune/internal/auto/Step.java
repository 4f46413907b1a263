package org.sparsetune.internal.auto;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * One thing that the automatic solver tries.
 *
 * @param preconditioner builds one for the matrix's present values, or gives null for none
 * @param budget about how many iterations it may need before a later step is tried instead
 * @param isResumed whether it runs again, to the full limit, if it was only slow and all else fails
 */
record Step(
    Method method,
    Step.Factory preconditioner,
    WorkModel.Prices prices,
    int budget,
    boolean isResumed) {
  interface Factory {
    @Nullable ApproximateInverse build(TunedOperator matrix);
  }

  /**
   * On a matrix that is not plain diffusion, a step is expected to use this share of its budget.
   */
  private static final double EXPECTED_SHARE = 1.0 / 6;

  /** Returns the same step, which is never given up for being slow. */
  Step patient() {
    return new Step(method, preconditioner, prices, Integer.MAX_VALUE, false);
  }

  double iterationWork(WorkModel model) {
    return model.iteration(prices, method.productsPerIteration());
  }

  double expectedWork(WorkModel model) {
    return model.setUp(prices) + EXPECTED_SHARE * budget * iterationWork(model);
  }
}
