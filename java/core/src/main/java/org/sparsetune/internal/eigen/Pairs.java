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

  /** Takes orthonormal vectors, of which the first are the wanted ones. */
  public Pairs(Problem problem, Block kept) {
    Blocks blocks = problem.blocks();
    Block x = kept.head(problem.wanted());
    Block work = blocks.allocate(problem.mass() == null ? x.count() : 2 * x.count());
    Block scratch = work.head(x.count());
    Block massProducts = problem.mass() == null ? x : work.slice(x.count(), x.count());
    if (problem.mass() != null) {
      problem.mass().multiply(x, massProducts);
    }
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
    blocks.free(work);
  }
}
