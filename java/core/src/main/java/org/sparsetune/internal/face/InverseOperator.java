package org.sparsetune.internal.face;

import java.util.function.BiConsumer;
import org.sparsetune.LinearOperator;
import org.sparsetune.internal.dense.Passes;

/** A solver or a preconditioner, as the operator that takes each b to its x. */
public record InverseOperator(int rows, int cols, BiConsumer<double[][], double[][]> solve)
    implements LinearOperator {
  /** Takes a way to solve for one b. */
  public static InverseOperator inTurn(int rows, int cols, BiConsumer<double[], double[]> solve) {
    return new InverseOperator(
        rows,
        cols,
        (b, x) -> {
          Passes.checkCounts(b, x);
          for (int v = 0; v < b.length; v++) {
            solve.accept(b[v], x[v]);
          }
        });
  }

  @Override
  public void multiply(double[] b, double[] x) {
    multiply(new double[][] {b}, new double[][] {x});
  }

  @Override
  public void multiply(double[][] b, double[][] x) {
    solve.accept(b, x);
  }
}
