package org.sparsetune.bench;

import java.io.IOException;
import java.util.Arrays;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.Solver;
import org.sparsetune.solver.TruncatedSvd;

/**
 * A program that does one job several times, and prints the nanoseconds of each. It uses no lambda
 * or stream, which would warm a new JVM up.
 */
final class FirstCall {
  /** A grid of about 1,000 unknowns, whose time includes building it and loading the library. */
  static final String GRID = "grid";

  private static final int SIDE = 32;
  private static final int VALUES = 5;

  enum Call {
    TUNE,
    AUTO,
    DIRECT,
    EIGS,
    SVD
  }

  private FirstCall() {}

  /** Takes the call, the matrix and the number of times. */
  public static void main(String[] args) throws IOException {
    Call call = Call.valueOf(args[0]);
    CsrMatrix given = args[1].equals(GRID) ? null : new Suites.Member("", args[1]).load();
    long[] nanos = new long[Integer.parseInt(args[2])];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      run(call, given == null ? FirstSolve.grid(FirstSolve.neighbours(SIDE)) : given);
      nanos[i] = System.nanoTime() - start;
    }
    for (long time : nanos) {
      System.out.println(time);
    }
  }

  private static void run(Call call, CsrMatrix a) {
    double[] b = new double[a.cols()];
    double[] x = new double[a.rows()];
    Arrays.fill(b, 1);
    switch (call) {
      case TUNE -> {
        try (Plan plan = Plan.tune(a)) {
          plan.multiply(b, x);
        }
      }
      case AUTO -> {
        try (Solver solver = Solver.auto(a)) {
          solver.solve(b, x).orThrow();
        }
      }
      case DIRECT -> {
        try (DirectSolver solver = DirectSolver.of(a)) {
          solver.solve(b, x).orThrow();
        }
      }
      case EIGS -> Eigensolver.of(a).smallest(VALUES).orThrow();
      case SVD -> TruncatedSvd.of(a).largest(VALUES).orThrow();
    }
  }
}
