package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.Blocks;

/** The wanted pairs of the scaled problem, judged on residuals from fresh products. */
final class CheckedPairs {
  /** The Rayleigh quotients, which rounding may have put slightly out of order. */
  final double[] values;

  final double[][] vectors;

  /** Each ‖A x - λ M x‖ / ‖M x‖. */
  final double[] residuals;

  /** Whether each residual meets the tolerance, or is down to rounding. */
  final boolean hasSmallResiduals;

  /** Whether rounding also leaves each value within its {@link Problem#errorBound}. */
  final boolean isAccurate;

  /** Takes vectors of which the first are the wanted ones. */
  CheckedPairs(Problem problem, Block kept) {
    Blocks blocks = problem.blocks();
    ProbedMatrix mass = problem.mass();
    Block x = kept.head(problem.wanted());
    Block work = blocks.allocate(mass == null ? x.count() : 2 * x.count());
    Block r = work.head(x.count());
    Block massProducts = mass == null ? x : work.slice(x.count(), x.count());
    if (mass != null) {
      mass.multiply(x, massProducts);
    }
    problem.matrix().multiply(x, r);
    double[] squares = blocks.dots(x, massProducts);
    values = blocks.dots(x, r);
    Arrays.setAll(values, j -> values[j] / squares[j]);
    blocks.subtractEach(massProducts, values, r);
    vectors = blocks.toArrays(x);
    residuals = blocks.norms(r);
    Targets targets = new Targets(problem, x, massProducts, values[0]);
    hasSmallResiduals =
        IntStream.range(0, x.count()).allMatch(j -> targets.accepts(j, values[j], residuals[j]));
    isAccurate =
        hasSmallResiduals
            && (problem.normwise() > 0
                || !problem.isBadlyScaled()
                || IntStream.range(0, x.count())
                    .filter(
                        j ->
                            mass != null
                                || targets.target(j, values[j]) > problem.errorBound(values[j]))
                    .allMatch(
                        j ->
                            error(problem, vectors[j], blocks.toArrays(r.slice(j, 1))[0])
                                <= problem.errorBound(values[j])));
    Arrays.setAll(residuals, j -> residuals[j] / targets.massNorms[j]);
    blocks.free(work);
  }

  /**
   * Estimates a value's error in any units. A residual entry within its own row's rounding is a
   * change of the diagonal, which moves the value by r[i] x[i]. The others count in full.
   */
  private static double error(Problem problem, double[] x, double[] r) {
    ProbedMatrix mass = problem.mass();
    double moved = 0;
    double squares = 0;
    for (int i = 0; i < x.length; i++) {
      double terms = problem.matrix().rowNorms[i] * Math.abs(x[i]);
      if (Math.abs(r[i]) <= Targets.CONTENT * terms) {
        moved += Math.max(Math.abs(r[i]), Math.ulp(terms)) * Math.abs(x[i]);
      } else {
        squares += r[i] * r[i] / (mass == null ? 1 : mass.rowNorms[i]);
      }
    }
    return moved + Math.sqrt(squares);
  }
}
