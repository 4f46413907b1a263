package org.sparsetune.internal.eigen;

import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.block.Blocks;

/**
 * Looks for a low eigenvector that a preconditioner cannot see, as multigrid cannot see the rigid
 * motion of a part that floats. Davidson's first steps magnify all other low vectors, and can leave
 * too little of that one for any residual to show.
 *
 * <p>The probe solves (A - σ M) z = 0 by preconditioned CG, from a random z that is kept orthogonal
 * to the pairs that were found. Whatever the preconditioner sees dies away. So either z vanishes,
 * or its Rayleigh quotient falls to the value that was missed.
 */
final class BlindSpotProbe implements AutoCloseable {
  enum Finding {
    NOTHING_MISSED,
    MISSED,
    UNKNOWN
  }

  /** Less than this share of a random vector's usual part along a direction is unlikely. */
  private static final double UNLIKELY = 1e-3;

  private final Problem problem;
  private final Blocks blocks;
  private final Block found;
  private final double shift;
  private final Block work;
  private final Block massProduct;

  /** Takes the pairs that were found, and the lowest of their values. */
  BlindSpotProbe(Problem problem, Block found, double lowest) {
    this.problem = problem;
    this.found = found;
    blocks = problem.blocks();
    shift = Math.min(0, lowest);
    work = blocks.allocate(5);
    massProduct = work.slice(4, 1);
  }

  /**
   * Returns whether the magnification, up to the heaviest row over a value, could hide a vector.
   */
  static boolean isNeeded(Problem problem, double highest) {
    ProbedMatrix mass = problem.mass();
    double heaviest = problem.matrix().heaviestCoupled() / (mass == null ? 1 : mass.heaviest);
    double tolerance = Math.max(problem.tolerance(), Math.sqrt(Targets.AIM));
    return tolerance * heaviest > UNLIKELY * Math.abs(highest);
  }

  /** Takes the highest value that was found, and leaves a vector with a lower one in z. */
  Finding run(BlockOperator preconditioner, double highest, int maxSteps, Block z) {
    Block r = work.slice(0, 1);
    Block w = work.slice(1, 1);
    Block p = work.slice(2, 1);
    Block q = work.slice(3, 1);
    Block start = StartVectors.of(problem, new double[0][], 1);
    blocks.copy(start, z);
    blocks.free(start);
    project(z);
    double vanished = 0;
    double lastGain = 0;
    for (int step = 0; step < maxSteps && !Thread.currentThread().isInterrupted(); step++) {
      double energy = multiplyShifted(z, r);
      double squares = dot(z, massProduct);
      vanished = step == 0 ? UNLIKELY * UNLIKELY * squares / blocks.rows() : vanished;
      double rounding = Targets.AIM * problem.matrix().termSizes(z)[0] * blocks.norms(z)[0];
      double margin =
          Math.max(Targets.MAX_ERROR, problem.tolerance()) * Math.abs(highest) * squares + rounding;
      if (energy < (highest - shift) * squares - margin) {
        return Finding.MISSED;
      }
      if (squares <= vanished || energy <= margin) {
        return Finding.NOTHING_MISSED;
      }
      double overlap = dot(w, r);
      preconditioner.multiply(1 / problem.matrix().factor(), r, w);
      project(w);
      double gain = dot(w, r);
      // Polak and Ribière's weight, since the preconditioner may not be linear.
      double weight = step == 0 ? 0 : Math.max(0, (gain - overlap) / lastGain);
      lastGain = gain;
      blocks.multiply(work.slice(1, 2), new double[][] {{1, weight}}, p);
      double length = dot(p, r) / multiplyShifted(p, q);
      if (!Double.isFinite(length)) {
        break;
      }
      blocks.subtractEach(p, new double[] {length}, z);
    }
    return Finding.UNKNOWN;
  }

  private double dot(Block x, Block y) {
    return blocks.dots(x, y)[0];
  }

  private void multiplyMass(Block x) {
    if (problem.mass() == null) {
      blocks.copy(x, massProduct);
    } else {
      problem.mass().multiply(x, massProduct);
    }
  }

  /** Sets y = (A - σ M) x, and returns the dot product of x and y. */
  private double multiplyShifted(Block x, Block y) {
    problem.matrix().multiply(x, y);
    multiplyMass(x);
    blocks.subtractEach(massProduct, new double[] {shift}, y);
    return dot(x, y);
  }

  /** The second pass removes what a large part along the pairs leaves of itself. */
  private void project(Block x) {
    for (int pass = 0; pass < 2; pass++) {
      multiplyMass(x);
      blocks.subtract(found, blocks.gram(found, massProduct), x);
    }
  }

  @Override
  public void close() {
    blocks.free(work);
  }
}
