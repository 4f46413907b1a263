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
    int[][] columns = new int[SIZE][];
    for (int row = 0; row < SIZE; row++) {
      columns[row] = neighbours(row);
    }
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

  private static int[] neighbours(int row) {
    int[] found = new int[5];
    int count = 0;
    for (int column : new int[] {row - SIDE, row - 1, row, row + 1, row + SIDE}) {
      if (column >= 0
          && column < SIZE
          && (column / SIDE == row / SIDE || column % SIDE == row % SIDE)) {
        found[count++] = column;
      }
    }
    return Arrays.copyOf(found, count);
  }

  private static void solve(int[][] columns, double[] b) {
    CsrMatrix.Builder builder = CsrMatrix.builder(SIZE, SIZE);
    for (int row = 0; row < SIZE; row++) {
      for (int column : columns[row]) {
        builder.add(row, column, row == column ? 4 : -1);
      }
    }
    try (CsrMatrix matrix = builder.build();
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
