package org.sparsetune.internal.face;

import java.util.Optional;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.tune.TunedOperator;
import org.sparsetune.solver.Outcome;
import org.sparsetune.solver.Preconditioner;

/** One of the library's own preconditioners, as programs see it. */
public record BuiltIn(ApproximateInverse inverse) implements Preconditioner, AutoCloseable {
  @Override
  public void apply(double[] r, double[] z) {
    inverse.apply(r, z);
  }

  @Override
  public String name() {
    return inverse.name();
  }

  @Override
  public String note() {
    return inverse.note();
  }

  @Override
  public boolean isLinear() {
    return inverse.isLinear();
  }

  @Override
  public Optional<Outcome> failure() {
    return Optional.ofNullable(inverse.failure()).map(Results::outcome);
  }

  @Override
  public Optional<Pointwise> pointwise() {
    ApproximateInverse.Entrywise form = inverse.entrywise();
    return form == null ? Optional.empty() : Optional.of(form::apply);
  }

  @Override
  public Preconditioner refreshed(Plan plan) {
    return refreshed(Insides.of(plan));
  }

  @SuppressWarnings("ReferenceEquality") // one that ignores new values is returned as it is
  public Preconditioner refreshed(TunedOperator matrix) {
    ApproximateInverse next = inverse.refreshed(matrix);
    return next == inverse ? this : new BuiltIn(next);
  }

  @Override
  public Optional<Preconditioner> permuted(int[] order) {
    return order.length != inverse.rows()
        ? Optional.empty()
        : Optional.ofNullable(inverse.in(Permutation.ofOldIndices(order.clone())))
            .map(BuiltIn::new);
  }

  /** The operator takes several vectors through one pass where it can. */
  @Override
  public LinearOperator asOperator(int rows) {
    return new InverseOperator(rows, rows, inverse::apply);
  }

  @Override
  public void close() {
    inverse.close();
  }
}
