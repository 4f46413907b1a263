package org.sparsetune.examples;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;

/**
 * Steps the heat equation through time. A square copper plate starts at 100 °C, and its edge is
 * held at 0 °C. Each step of Crank and Nicolson's method solves (I + K dt/2) u' = (I - K dt/2) u.
 */
public final class CoolingPlate {
  static final double WIDTH_METRES = 0.2;
  static final double DIFFUSIVITY = 1.11e-4;
  static final double START_CELSIUS = 100;

  private CoolingPlate() {}

  /** Returns K, the five-point stencil on the grid's inner points. */
  private static CsrMatrix conduction(int side) {
    double spacing = WIDTH_METRES / (side + 1);
    double link = DIFFUSIVITY / (spacing * spacing);
    CsrMatrix.Builder k = CsrMatrix.builder(side * side, side * side);
    for (int i = 0; i < side * side; i++) {
      k.add(i, i, 4 * link);
      if (i % side > 0) {
        k.add(i, i - 1, -link).add(i - 1, i, -link);
      }
      if (i >= side) {
        k.add(i, i - side, -link).add(i - side, i, -link);
      }
    }
    return k.build();
  }

  private static CsrMatrix identity(int rows) {
    CsrMatrix.Builder identity = CsrMatrix.builder(rows, rows);
    IntStream.range(0, rows).forEach(i -> identity.add(i, i, 1));
    return identity.build();
  }

  /** Returns the temperature at the centre after some time, on a grid whose side is odd. */
  static double cool(int side, double seconds, int steps) {
    double dt = seconds / steps;
    double[] u = new double[side * side];
    double[] b = new double[u.length];
    Arrays.fill(u, START_CELSIUS);
    try (CsrMatrix k = conduction(side);
        CsrMatrix identity = identity(u.length);
        CsrMatrix left = identity.plus(dt / 2, k);
        CsrMatrix right = identity.plus(-dt / 2, k);
        Plan explicit = Plan.tune(right);
        Solver implicit = Solver.auto(left)) {
      for (int step = 1; step <= steps; step++) {
        explicit.multiply(u, b);
        // The solver sets up once, and the last temperatures are its starting guess.
        SolveResult result = implicit.solve(b, u).orThrow();
        if (step % (steps / 10) == 0) {
          System.out.printf(
              "%5.1f s: %6.2f °C at the centre, in %d iterations%n",
              step * dt, u[u.length / 2], result.iterations());
        }
      }
    }
    return u[u.length / 2];
  }

  public static void main(String[] args) {
    cool(199, 60, 200);
  }
}
