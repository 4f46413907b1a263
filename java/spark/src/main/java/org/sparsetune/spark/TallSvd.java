package org.sparsetune.spark;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.sparsetune.solver.Eigenpairs;
import org.sparsetune.solver.Outcome;

/**
 * The largest singular values σ of a {@link TallMatrix} and their vectors, from the eigenpairs of
 * A<sup>T</sup>A. If the search did not converge, they are its last approximations.
 */
public final class TallSvd {
  private final TallMatrix matrix;
  private final Eigenpairs pairs;

  TallSvd(TallMatrix matrix, Eigenpairs pairs) {
    this.matrix = matrix;
    this.pairs = pairs;
  }

  public boolean converged() {
    return pairs.converged();
  }

  /** Returns why the search stopped. */
  public Outcome outcome() {
    return pairs.outcome();
  }

  /** Returns the number of steps, each of which took at most one job. */
  public int iterations() {
    return pairs.iterations();
  }

  /**
   * Returns the singular values, the largest first. Those under 1e-7 of the largest are lost in
   * rounding.
   */
  public double[] values() {
    double[] squares = pairs.values();
    double[] values = new double[squares.length];
    Arrays.setAll(values, k -> Math.sqrt(Math.max(0, squares[squares.length - 1 - k])));
    return values;
  }

  /** Returns the orthonormal vectors v, as {@code [triplet][column]}. */
  public double[][] right() {
    return List.of(pairs.vectors()).reversed().stream()
        .map(double[]::clone)
        .toArray(double[][]::new);
  }

  /**
   * Returns each row's id with an array of its entries in the vectors u = A v / σ, as {@link
   * TallMatrix#times} does. Where σ is 0, so is u.
   */
  public Dataset<Row> left(String column) {
    double[] values = values();
    double[][] scaled = right();
    for (int k = 0; k < values.length; k++) {
      double value = values[k];
      scaled[k] = Arrays.stream(scaled[k]).map(entry -> value == 0 ? 0 : entry / value).toArray();
    }
    return matrix.times(column, scaled);
  }

  /**
   * Returns these triplets if they converged.
   *
   * @throws ArithmeticException if they did not
   */
  public TallSvd orThrow() {
    pairs.orThrow();
    return this;
  }

  @Override
  public String toString() {
    return "the singular values of " + pairs;
  }
}
