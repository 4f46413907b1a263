package org.sparsetune.solver;

import java.util.function.BiConsumer;
import org.sparsetune.LinearOperator;

/** A solver or a preconditioner, as the operator that takes b to x. */
record InverseOperator(int rows, int cols, BiConsumer<double[], double[]> solve)
    implements LinearOperator {
  @Override
  public void multiply(double[] b, double[] x) {
    solve.accept(b, x);
  }
}
