package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.sparsetune.LinearOperator;

/** The vectors of one call to solve. It checks them, and settles those that need no iteration. */
final class RightHandSides {
  /** Solves for a b that is finite and not zero. */
  interface Solving {
    SolveResult solve(double[] b, double bNorm, double[] x);
  }

  private final double[][] b;
  private final double[][] x;
  private final double[] norms;

  /** Sets x to zero where b is, or everywhere if the solves start from zero. */
  RightHandSides(
      LinearOperator operator, Vectors vectors, double[][] b, double[][] x, boolean fromZero) {
    this.b = requireNonNull(b, "b").clone();
    this.x = requireNonNull(x, "x").clone();
    check(operator);
    norms = new double[b.length];
    for (int k = 0; k < b.length; k++) {
      norms[k] = vectors.norm(b[k]);
      if (norms[k] == 0 || fromZero) {
        Arrays.fill(x[k], 0);
      }
    }
  }

  private void check(LinearOperator operator) {
    if (b.length != x.length) {
      throw new IllegalArgumentException(
          "b holds %d vectors, but x holds %d".formatted(b.length, x.length));
    }
    Set<double[]> seen = Collections.newSetFromMap(new IdentityHashMap<>(b.length));
    seen.addAll(Arrays.asList(b));
    for (int k = 0; k < b.length; k++) {
      if (requireNonNull(b[k], "b").length != operator.rows()
          || requireNonNull(x[k], "x").length != operator.cols()) {
        throw new IllegalArgumentException(
            "b has %d entries and x has %d, but the matrix is %d x %d"
                .formatted(b[k].length, x[k].length, operator.rows(), operator.cols()));
      }
      if (!seen.add(x[k]) && x[k].length > 0) {
        throw new IllegalArgumentException(
            (b.length == 1 ? "b and x are one array" : "x[" + k + "] is also another b or x")
                + "; the solution needs its own");
      }
    }
  }

  private boolean needsIterations(int k) {
    return norms[k] > 0 && Double.isFinite(norms[k]);
  }

  private SolveResult settled(int k) {
    return norms[k] == 0
        ? new SolveResult(Outcome.ZERO_RIGHT_HAND_SIDE, 0, 0, "")
        : new SolveResult(Outcome.NOT_FINITE, 0, Double.NaN, "");
  }

  /** Takes also what should hear of the results that needed no solve. */
  List<SolveResult> solveEach(Solving solving, UnaryOperator<SolveResult> noting) {
    List<SolveResult> results = new ArrayList<>();
    for (int k = 0; k < b.length; k++) {
      results.add(
          needsIterations(k) ? solving.solve(b[k], norms[k], x[k]) : noting.apply(settled(k)));
    }
    return List.copyOf(results);
  }

  List<SolveResult> solveTogether(LeastSquares fit, Solver solver) {
    List<double[]> openB = new ArrayList<>();
    List<double[]> openX = new ArrayList<>();
    for (int k = 0; k < b.length; k++) {
      if (needsIterations(k)) {
        openB.add(b[k]);
        openX.add(x[k]);
      }
    }
    Iterator<SolveResult> fitted =
        fit.solve(solver, openB, openX, new Run.Limits(solver.maxIterations, solver.listener))
            .iterator();
    return solveEach((_, _, _) -> fitted.next(), result -> result);
  }
}
