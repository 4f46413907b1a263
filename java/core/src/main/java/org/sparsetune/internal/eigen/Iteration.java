package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.projected.DenseMatrices.mapped;
import static org.sparsetune.internal.eigen.projected.DenseMatrices.where;
import static org.sparsetune.internal.order.Ints.ascending;

import java.util.Arrays;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.projected.Spectrum;

/** A method that improves Ritz pairs step by step, and what it believes of them. */
abstract sealed class Iteration implements AutoCloseable permits Davidson, Lanczos {
  final Problem problem;
  final Blocks blocks;

  /** The kept Ritz values, ascending. */
  final double[] values;

  /** The estimated residual norm of each wanted pair. */
  final double[] norms;

  /** The pairs of the projected matrix, whose vectors combine the first ones of the basis. */
  Spectrum ritz = Spectrum.EMPTY;

  Targets targets;

  /** The size of the largest Ritz value since the products were fresh. */
  double largestValue;

  Iteration(Problem problem) {
    this.problem = problem;
    blocks = problem.blocks();
    values = new double[problem.kept()];
    norms = new double[problem.wanted()];
    Arrays.fill(norms, Double.POSITIVE_INFINITY);
    targets = new Targets(problem, 0);
  }

  /** Multiplies a block of vectors. */
  abstract void step();

  /** Returns whether a further step could gain nothing, although the residuals are too large. */
  abstract boolean isStuck();

  /** Returns whether it can finish, which an interrupt of a fresh start prevents. */
  final boolean hasPairs() {
    return ritz.values.length > 0;
  }

  /** Ends the iteration, and returns the kept Ritz vectors, which last until it is closed. */
  abstract Block finish();

  @Override
  public abstract void close();

  /**
   * A pair's error shows in the residuals of later ones, so it gets the strictest of their aims.
   */
  final double excess(int pair) {
    double size = Math.abs(values[pair]);
    for (int later = pair + 1; later < norms.length; later++) {
      size = Math.min(size, Math.abs(values[later]));
    }
    return targets.excess(pair, size, norms[pair]);
  }

  /** Returns the sum over the pairs of the digits that their residuals have yet to fall. */
  final double digitsLeft() {
    double digits = 0;
    for (int pair = 0; pair < norms.length; pair++) {
      digits += StrictMath.log10(Math.clamp(excess(pair), 1, 1e100));
    }
    return digits;
  }

  /** Returns the largest relative residual, on the scale on which it must meet the tolerance. */
  final double residual() {
    double worst = Vectors.largest(mapped(ascending(norms.length), this::excess));
    return Math.min(1, worst * Math.max(problem.tolerance(), Math.ulp(1.0)));
  }

  /** Returns whether rounding may keep the residuals from falling. */
  final boolean isNearRounding() {
    return where(
                ascending(norms.length),
                j -> !targets.couldBeRounding(j, values[j], norms[j], largestValue))
            .length
        == 0;
  }

  /** Returns where the wanted values lie. */
  final RitzRange estimate() {
    return new RitzRange(
        values[0],
        values[values.length - 1],
        norms[0] / targets.massNorms[0],
        targets.valueRounding(0));
  }
}
