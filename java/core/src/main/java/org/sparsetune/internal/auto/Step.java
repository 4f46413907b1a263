package org.sparsetune.internal.auto;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * One thing that the automatic solver tries.
 *
 * @param preconditioner builds one for the matrix's present values, or gives null for none
 * @param budget about how many iterations it may need before a later step is tried instead
 * @param expected the iterations that it takes on matrices of this kind, with the check of its
 *     error
 */
record Step(
    Method method, Step.Factory preconditioner, WorkModel.Prices prices, int budget, int expected) {
  interface Factory {
    @Nullable ApproximateInverse build(TunedOperator matrix);
  }

  /** A step is only itself. A record's own comparison would cost a new JVM 10 ms. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  double iterationWork(WorkModel model) {
    return model.iteration(prices, method.productsPerIteration());
  }

  /** Returns the work of its set-up and so many solves. */
  double expectedWork(WorkModel model, double solves) {
    return model.setUp(prices) + solves * expected * iterationWork(model);
  }
}
