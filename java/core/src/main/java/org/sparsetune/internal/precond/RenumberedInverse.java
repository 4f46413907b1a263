package org.sparsetune.internal.precond;

import java.util.function.BiConsumer;

/** A view of a preconditioner for renumbered vectors. Closing it leaves the original open. */
public record RenumberedInverse(ApproximateInverse original, BiConsumer<double[], double[]> action)
    implements ApproximateInverse {
  @Override
  public int rows() {
    return original.rows();
  }

  @Override
  public void apply(double[] r, double[] z) {
    action.accept(r, z);
  }

  @Override
  public String name() {
    return original.name();
  }

  @Override
  public String note() {
    return original.note();
  }

  @Override
  public boolean isLinear() {
    return original.isLinear();
  }
}
