package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.LanczosTuning.TUNING;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Chebyshev;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.eigen.projected.Spectrum;
import org.sparsetune.internal.order.Ints;

/**
 * Finds the lowest pairs of a problem with no mass, in a {@link KrylovSpace} with thick restarts.
 * If products are cheap beside the orthogonalisation and the search is slow, it starts again on a
 * {@link Chebyshev} polynomial of A, which takes several products for each orthogonalisation.
 */
final class Lanczos extends Iteration {
  /** A narrow block needs the fewest products, and this many vectors cost little more than one. */
  static final int NARROW = 4;

  /** Values that lie within so many residuals of each other may be copies. */
  private static final double INDISTINCT = 100;

  private final int width;
  private final Basis basis;
  private final KrylovSpace space;
  private final @Nullable BlockProduct stored;
  private final int maxDegree;
  private @Nullable Chebyshev filter;

  /** Whether the basis has been full, which shows where the spectrum lies. */
  private boolean hasSurveyed;

  /** Each Ritz pair's residual norm, with the polynomial if there is one. */
  private double[] ritzNorms = {};

  /** Takes a width for which it {@link #fits}. */
  Lanczos(Problem problem, int width) {
    super(problem);
    this.width = width;
    stored = problem.matrix().stored();
    double products =
        stored == null
            ? 0
            : TUNING.orthogonalisation() * blocks.rows() / stored.work(TUNING.rowWork());
    maxDegree = Math.max(0, (int) products - 1) | 1;
    int capacity = (int) capacity(problem, width);
    basis = new Basis(blocks, null, capacity);
    space = new KrylovSpace(problem, basis, width, capacity);
    begin(0);
  }

  private static long capacity(Problem problem, int width) {
    return 2L * problem.kept()
        + (long) (width <= NARROW ? TUNING.narrowBlocks() : TUNING.wideBlocks()) * width;
  }

  /** Returns whether the basis is well smaller than the whole space. */
  static boolean fits(Problem problem, int width) {
    return 2 * capacity(problem, width) <= problem.blocks().rows();
  }

  private void begin(int offered) {
    ritz = Spectrum.EMPTY;
    space.begin(offered);
    while (space.size() < problem.kept()) {
      space.expand(this::multiply);
    }
    solve();
  }

  @Override
  void step() {
    if (space.isFull()) {
      if (!hasSurveyed && startFilter()) {
        return;
      }
      int keep = problem.kept() + (int) (TUNING.retained() * (space.size() - problem.kept()));
      ritz = space.shrink(ritz, keep);
    }
    space.expand(this::multiply);
    if (space.isSolveDue(0)) {
      solve();
    }
  }

  private void multiply(Block q, Block unweighted, Block y) {
    if (filter == null || stored == null) {
      problem.matrix().multiply(q, y);
    } else {
      stored.multiply(filter, problem.matrix().factor(), q, y);
    }
  }

  /** Finds the Ritz pairs, and estimates their residuals. */
  private void solve() {
    int size = space.size();
    // Where all rows weigh the same, no entry of H has digits below the rounding of the largest.
    ritz = space.solve(problem.isBadlyScaled() || problem.normwise() > 0 ? problem.kept() : 0);
    ritzNorms = space.residualNorms(ritz);
    Chebyshev polynomial = filter;
    Arrays.setAll(
        values, j -> polynomial == null ? ritz.values[j] : polynomial.preimage(ritz.values[j]));
    Arrays.setAll(
        norms,
        j ->
            polynomial == null
                ? ritzNorms[j]
                : Math.max(Double.MIN_VALUE, ritzNorms[j])
                    * polynomial.residualRatio(ritz.values[j]));
    if (polynomial == null) {
      largestValue = Math.max(largestValue, Math.max(-ritz.values[0], ritz.values[size - 1]));
      targets = new Targets(problem, largestValue);
    }
  }

  /** Starts again on a polynomial, from mixtures of the Ritz vectors, unless that would not pay. */
  private boolean startFilter() {
    hasSurveyed = true;
    if (maxDegree == 1 || residual() < Math.sqrt(problem.tolerance())) {
      return false;
    }
    filter = chooseFilter();
    if (filter == null) {
      return false;
    }
    double[][] kept = ritz.lowest(problem.kept());
    double[][] mixtures = new double[width][];
    Arrays.setAll(
        mixtures, _ -> DenseMatrices.combination(kept, problem.random().coefficients(kept.length)));
    space.finish(mixtures);
    begin(width);
    return true;
  }

  private @Nullable Chebyshev chooseFilter() {
    double from = values[values.length - 1];
    // Lanczos soon deals with values that stand alone, so the interval need not hold them.
    int top = ritzNorms.length - 1;
    while (top > values.length
        && ritzNorms[top] < TUNING.isolated() * (ritz.values[top] - ritz.values[top - 1])) {
      top--;
    }
    double to = ritz.values[top];
    // The polynomial's rounding must stay under the tolerance.
    double maxGain = problem.tolerance() / Math.ulp(1.0);
    for (int degree = maxDegree; degree > 1 && to > from; degree -= 2) {
      Chebyshev polynomial = Chebyshev.damping(degree, from, to);
      if (Math.max(
              polynomial.gain(values[0] - norms[0]),
              polynomial.gain(ritz.values[ritzNorms.length - 1]))
          < maxGain) {
        return polynomial;
      }
    }
    return null;
  }

  /** A polynomial cannot tell apart the values from the start of its interval on. */
  @Override
  boolean isStuck() {
    return filter != null
        && norms[norms.length - 1] > targets.valueRounding(0)
        && ritzNorms[norms.length - 1] < problem.tolerance()
        && ritz.values[norms.length - 1] > -1 - problem.tolerance();
  }

  /**
   * Returns whether a value that is not the last has as many copies as the block is wide. A Krylov
   * space holds no more, so there may be others.
   */
  boolean mayLackCopies() {
    int last = norms.length - 1;
    for (int first = 0; first <= last - width; first++) {
      double blur = targets.target(first, values[first]);
      if (values[first + width - 1] - values[first] <= INDISTINCT * blur
          && values[last] - values[first] > blur) {
        return true;
      }
    }
    return false;
  }

  /** Returns the method in words. */
  String name() {
    return filter == null ? "Lanczos" : "Lanczos on a polynomial of degree " + filter.degree();
  }

  @Override
  Block finish() {
    return space.finish(ritz.vectors(Ints.ascending(problem.kept())));
  }

  @Override
  public void close() {
    space.close();
    basis.close();
  }
}
