package org.sparsetune.examples;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** Solves -u'' = f on the unit square, where the answer is u = sin(pi x) sin(pi y). */
public final class Poisson {
  private Poisson() {}

  /** The five-point Laplacian on a square grid, with zero beyond the edge. */
  static CsrMatrix laplacian(int side) {
    CsrMatrix.Builder a = CsrMatrix.builder(side * side, side * side);
    for (int i = 0; i < side * side; i++) {
      a.add(i, i, 4);
      if (i % side > 0) {
        a.add(i, i - 1, -1).add(i - 1, i, -1);
      }
      if (i >= side) {
        a.add(i, i - side, -1).add(i - side, i, -1);
      }
    }
    return a.build();
  }

  /** Returns the largest error against the exact solution. */
  static double solve(int side) {
    double step = Math.PI / (side + 1);
    double[] exact = new double[side * side];
    Arrays.setAll(
        exact,
        i -> Math.sin(step * (i % side + 1)) * Math.sin(step * (Math.floorDiv(i, side) + 1)));
    double[] b = Arrays.stream(exact).map(u -> 2 * step * step * u).toArray();
    double[] u = new double[b.length];
    CsrMatrix a = laplacian(side);
    try (Plan plan = Plan.tune(a)) {
      System.out.println(
          Solver.cg(plan).preconditioner(Preconditioner.ic0(a)).solve(b, u).orThrow());
    }
    return IntStream.range(0, u.length).mapToDouble(i -> Math.abs(u[i] - exact[i])).max().orElse(0);
  }

  public static void main(String[] args) {
    System.out.println("largest error: " + solve(200));
  }
}
