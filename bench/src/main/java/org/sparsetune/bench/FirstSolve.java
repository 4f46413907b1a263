package org.sparsetune.bench;

import java.util.Arrays;
import no.uib.cipr.matrix.sparse.CompRowMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.solver.Solver;

/**
 * A program that builds and solves Poisson's equation on a 50x50 grid, again and again. It prints
 * the nanoseconds of each time. It uses no lambda or stream, which would warm a new JVM up.
 */
final class FirstSolve {
  private static final int SIDE = 50;
  private static final int SIZE = SIDE * SIDE;

  private FirstSolve() {}

  /** Takes the contender and the number of solves. */
  public static void main(String[] args) {
    int[][] columns = neighbours(SIDE);
    double[] b = new double[SIZE];
    Arrays.fill(b, 1);
    long[] nanos = new long[Integer.parseInt(args[1])];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      if (args[0].equals("mtj")) {
        Mtj.solve(columns, b);
      } else {
        solve(columns, b);
      }
      nanos[i] = System.nanoTime() - start;
    }
    for (long time : nanos) {
      System.out.println(time);
    }
  }

  /** Returns the columns of each row of a square grid. */
  static int[][] neighbours(int side) {
    int[][] columns = new int[side * side][];
    for (int row = 0; row < columns.length; row++) {
      int[] found = new int[5];
      int count = 0;
      for (int column : new int[] {row - side, row - 1, row, row + 1, row + side}) {
        if (column >= 0
            && column < columns.length
            && (column / side == row / side || column % side == row % side)) {
          found[count++] = column;
        }
      }
      columns[row] = Arrays.copyOf(found, count);
    }
    return columns;
  }

  static CsrMatrix grid(int[][] columns) {
    CsrMatrix.Builder builder = CsrMatrix.builder(columns.length, columns.length);
    for (int row = 0; row < columns.length; row++) {
      for (int column : columns[row]) {
        builder.add(row, column, row == column ? 4 : -1);
      }
    }
    return builder.build();
  }

  private static void solve(int[][] columns, double[] b) {
    try (CsrMatrix matrix = grid(columns);
        Plan plan = Plan.tune(matrix);
        Solver solver = Solver.cg(plan)) {
      solver.solve(b, new double[SIZE]).orThrow();
    }
  }

  /** A class of its own, or verifying the outer one would load MTJ before the clock starts. */
  private static final class Mtj {
    static void solve(int[][] columns, double[] b) {
      CompRowMatrix matrix = new CompRowMatrix(SIZE, SIZE, columns);
      for (int row = 0; row < SIZE; row++) {
        for (int column : columns[row]) {
          matrix.set(row, column, row == column ? 4 : -1);
        }
      }
      MtjCg.solve(matrix, b, new double[SIZE]);
    }
  }
}
