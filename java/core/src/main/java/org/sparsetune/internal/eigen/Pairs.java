package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The wanted pairs, judged on residuals from fresh products. */
public final class Pairs {
  /** The Rayleigh quotients, which rounding may have put slightly out of order. */
  public final double[] values;

  /** Each ‖A x - λ M x‖ / ‖M x‖. */
  public final double[] residuals;

  /** It lasts until the iteration goes on. */
  public final Block vectors;

  public final boolean converged;

  /** Takes vectors of unit norm and their product with the mass, and overwrites the scratch. */
  Pairs(Problem problem, Block x, Block massProducts, Block scratch) {
    Blocks blocks = problem.blocks();
    problem.matrix().multiply(x, scratch);
    double[][] projected = blocks.gram(x, scratch);
    vectors = x;
    values = IntStream.range(0, x.count()).mapToDouble(j -> projected[j][j]).toArray();
    blocks.subtract(massProducts, Small.diagonal(values), scratch);
    double[] norms = blocks.norms(scratch);
    Targets targets = new Targets(problem, x, massProducts, values[0]);
    converged =
        IntStream.range(0, x.count()).allMatch(j -> targets.accepts(j, values[j], norms[j]));
    Arrays.setAll(norms, j -> norms[j] / targets.massNorms[j]);
    residuals = norms;
  }
}
