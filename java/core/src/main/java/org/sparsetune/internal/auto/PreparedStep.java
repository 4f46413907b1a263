package org.sparsetune.internal.auto;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.tune.TunedOperator;

/** The step that the Krylov solver is set up for, and the preconditioner that was built for it. */
final class PreparedStep {
  @Nullable Step step;
  @Nullable ApproximateInverse preconditioner;

  /** Whether the preconditioner comes from older values, or its coarse levels do. */
  boolean lags;

  private final KrylovSolver krylov;

  PreparedStep(KrylovSolver krylov) {
    this.krylov = krylov;
  }

  /** Builds a step's preconditioner unless it is at hand, and returns whether it did. */
  boolean use(Step next, TunedOperator matrix) {
    if (next.equals(step)) {
      return false;
    }
    drop();
    preconditioner = next.preconditioner().build(matrix);
    krylov.use(next.method(), preconditioner);
    step = next;
    return true;
  }

  void drop() {
    if (preconditioner != null) {
      preconditioner.close();
    }
    krylov.use(DirectOption.METHOD, null);
    preconditioner = null;
    step = null;
    lags = false;
  }

  /** Gives its complete factors the present values, or else drops them. */
  void refactorise(TunedOperator matrix, Precision precision) {
    lags = false;
    if (preconditioner instanceof CompleteFactors factors && factors.adapts(matrix, precision)) {
      krylov.use(DirectOption.METHOD, preconditioner);
    } else {
      drop();
    }
  }

  boolean hasFloats() {
    return preconditioner instanceof CompleteFactors factors && factors.isInFloats();
  }

  /** Returns whether any complete factors are those of the present values, in doubles. */
  boolean isExact() {
    return !lags && !hasFloats();
  }
}
