package org.sparsetune.internal.face;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.Preconditioner;

/**
 * A user's preconditioner, for solves with one operator. Only the solver can refresh it, since only
 * the solver has the plan.
 */
public record UserPreconditioner(Preconditioner given, LinearOperator operator)
    implements ApproximateInverse {
  /** Returns the internal form of any preconditioner, which stays the caller's. */
  public static ApproximateInverse adapt(Preconditioner given, LinearOperator operator) {
    return given instanceof BuiltIn own ? own.inverse() : new UserPreconditioner(given, operator);
  }

  @Override
  public int rows() {
    return operator.rows();
  }

  @Override
  public int parts() {
    return operator instanceof ComplexOperand ? 2 : 1;
  }

  @Override
  public void apply(double[] r, double[] z) {
    given.apply(r, z);
  }

  @Override
  public String name() {
    return given.name();
  }

  @Override
  public String note() {
    return given.note();
  }

  @Override
  public boolean isLinear() {
    return given.isLinear();
  }

  @Override
  public @Nullable Status failure() {
    Optional<Outcome> failure = given.failure();
    return failure.isPresent() ? Status.valueOf(failure.get().name()) : null;
  }

  @Override
  public @Nullable Entrywise entrywise() {
    Optional<Preconditioner.Pointwise> form = given.pointwise();
    return form.isPresent() ? form.get()::apply : null;
  }

  @Override
  public @Nullable WithProduct withProduct(Operator matrix) {
    Optional<Preconditioner.Fused> form = given.fusedWith(operator);
    return form.isPresent() ? form.get()::apply : null;
  }

  @Override
  public @Nullable ApproximateInverse in(Permutation numbering) {
    if (operator instanceof ComplexOperand) {
      return null;
    }
    return given
        .permuted(numbering.oldIndices().clone())
        .map(moved -> adapt(moved, operator.asPlan().orElseThrow().renumbered()))
        .orElse(null);
  }
}
