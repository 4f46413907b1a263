package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.List;

/**
 * The vectors that a solver keeps from solve to solve. Each is made on first use, and holds
 * whatever it last held. A method has the numbered ones while it iterates, and the stopping rule
 * borrows them in between.
 */
final class Workspace {
  private static final int RESIDUAL = 0;
  private static final int PADDED = 1;
  private static final int BEST = 0;
  private static final int CANDIDATE = 1;
  private static final int EARLIER = 2;
  private static final int FIRST_NUMBERED = 3;

  private final int rows;
  private final int cols;
  private final List<double[]> shapedAsB = new ArrayList<>();
  private final List<double[]> shapedAsX = new ArrayList<>();

  Workspace(int rows, int cols) {
    this.rows = rows;
    this.cols = cols;
  }

  /** Returns a vector with an entry for each row. */
  double[] likeB(int number) {
    return vector(shapedAsB, FIRST_NUMBERED + number, rows);
  }

  /** Returns a vector with an entry for each column. */
  double[] likeX(int number) {
    return vector(shapedAsX, FIRST_NUMBERED + number, cols);
  }

  double[] residual() {
    return vector(shapedAsB, RESIDUAL, rows);
  }

  /** Returns a copy of a shorter vector, followed by zeros. Each call gives as many entries. */
  double[] padded(double[] first) {
    double[] padded = vector(shapedAsB, PADDED, rows);
    System.arraycopy(first, 0, padded, 0, first.length);
    return padded;
  }

  double[] best() {
    return vector(shapedAsX, BEST, cols);
  }

  double[] candidate() {
    return vector(shapedAsX, CANDIDATE, cols);
  }

  double[] earlier() {
    return vector(shapedAsX, EARLIER, cols);
  }

  private static double[] vector(List<double[]> pool, int index, int length) {
    while (pool.size() <= index) {
      pool.add(new double[0]);
    }
    if (pool.get(index).length != length) {
      pool.set(index, new double[length]);
    }
    return pool.get(index);
  }

  void clear() {
    shapedAsB.clear();
    shapedAsX.clear();
  }
}
