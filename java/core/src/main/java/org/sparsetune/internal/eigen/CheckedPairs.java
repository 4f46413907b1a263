package org.sparsetune.internal.eigen;

import java.util.stream.IntStream;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.Blocks;

/** Pairs of the scaled problem, judged on residuals from fresh products. */
final class CheckedPairs {
  /** The Rayleigh quotients, which rounding may have put slightly out of order. */
  final double[] values;

  /** Each ‖A x - λ M x‖ / ‖M x‖. */
  final double[] residuals;

  /** Each xᵀ M x. */
  final double[] masses;

  /** Whether each residual meets the tolerance, or is down to rounding. */
  final boolean[] isSmall;

  private final Problem problem;
  private final Targets targets;

  /** Takes the vectors, and a block of the same size in which it leaves their residuals. */
  CheckedPairs(Problem problem, Block x, Block r) {
    this.problem = problem;
    Blocks blocks = problem.blocks();
    ProbedMatrix mass = problem.mass();
    Block massProducts = mass == null ? x : blocks.allocate(x.count());
    if (mass != null) {
      mass.multiply(x, massProducts);
    }
    problem.matrix().multiply(x, r);
    masses = blocks.dots(x, massProducts);
    values = blocks.dots(x, r);
    for (int j = 0; j < values.length; j++) {
      values[j] /= masses[j];
    }
    blocks.subtractEach(massProducts, values, r);
    residuals = blocks.norms(r);
    targets = new Targets(problem, x, massProducts, values.length == 0 ? 0 : values[0]);
    isSmall = new boolean[values.length];
    for (int j = 0; j < values.length; j++) {
      isSmall[j] = targets.accepts(j, values[j], residuals[j]);
      residuals[j] /= targets.massNorms[j];
    }
    if (mass != null) {
      blocks.free(massProducts);
    }
  }

  boolean hasSmallResiduals() {
    return IntStream.range(0, values.length).allMatch(j -> isSmall[j]);
  }

  /** Returns whether rounding also leaves each value within its {@link Problem#errorBound}. */
  boolean isAccurate(double[][] vectors, Block r) {
    boolean isAccurate = hasSmallResiduals();
    boolean isExposed = problem.normwise() == 0 && problem.isBadlyScaled();
    for (int j = 0; isAccurate && isExposed && j < values.length; j++) {
      isAccurate =
          (problem.mass() == null && problem.allows(values[j], targets.target(j, values[j])))
              || problem.allows(
                  values[j], error(vectors[j], problem.blocks().toArrays(r.slice(j, 1))[0]));
    }
    return isAccurate;
  }

  /**
   * Estimates a value's error in any units. A residual entry within its own row's rounding is a
   * change of the diagonal, which moves the value by r[i] x[i]. The others count in full.
   */
  private double error(double[] x, double[] r) {
    ProbedMatrix mass = problem.mass();
    double moved = 0;
    double squares = 0;
    for (int i = 0; i < x.length; i++) {
      double terms = problem.matrix().rowNorms[i] * Math.abs(x[i]);
      if (Math.abs(r[i]) <= Targets.CONTENT * terms) {
        moved += Math.max(Math.abs(r[i]), Math.ulp(terms)) * Math.abs(x[i]);
      } else {
        squares += r[i] * r[i] / (mass == null ? 1 : Math.max(mass.rowNorms[i], mass.lightest));
      }
    }
    return moved + Math.sqrt(squares);
  }
}
