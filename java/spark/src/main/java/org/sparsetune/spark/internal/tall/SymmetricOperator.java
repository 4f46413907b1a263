package org.sparsetune.spark.internal.tall;

import java.util.function.BiConsumer;
import org.sparsetune.LinearOperator;
import org.sparsetune.spark.internal.cluster.Batches;

/**
 * A fixed symmetric matrix, given by its product with several vectors. Its calls do not count as
 * costly: ten vectors in place of four save a sixth of the jobs, but each job then takes over twice
 * as long.
 */
record SymmetricOperator(int rows, BiConsumer<double[][], double[][]> product)
    implements LinearOperator {
  @Override
  public int cols() {
    return rows;
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  @Override
  public void multiply(double[] x, double[] y) {
    multiply(new double[][] {x}, new double[][] {y});
  }

  @Override
  public void multiply(double[][] x, double[][] y) {
    Batches.check(x, rows, y, rows);
    product.accept(x, y);
  }

  @Override
  public void multiplyTransposed(double[] x, double[] y) {
    multiply(x, y);
  }

  @Override
  public void multiplyTransposed(double[][] x, double[][] y) {
    multiply(x, y);
  }
}
