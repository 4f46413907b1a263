package org.sparsetune.internal.precond;

import java.util.function.Function;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Stands for a preconditioner that could not be built. A solve with it ends at once.
 *
 * @param rebuild tries again for new values
 */
public record Unbuilt(
    String name,
    int rows,
    Status failure,
    String note,
    Function<TunedOperator, ApproximateInverse> rebuild)
    implements ApproximateInverse {
  @Override
  public void apply(double[] r, double[] z) {
    throw new ArithmeticException(note);
  }

  @Override
  public boolean isLinear() {
    return true;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return rebuild.apply(matrix);
  }
}
