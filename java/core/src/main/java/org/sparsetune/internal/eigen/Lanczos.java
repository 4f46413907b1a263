package org.sparsetune.internal.eigen;

import static org.sparsetune.internal.eigen.LanczosTuning.TUNING;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Chebyshev;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.eigen.projected.Spectrum;

/**
 * Block Lanczos with thick restarts (Wu and Simon) and full reorthogonalisation, for a problem with
 * no mass. A step multiplies the last block Q of the basis V:
 *
 * <pre>
 *   W = A Q - V (Vᵀ A Q)     in which only the last two blocks have a share
 *   H y = θ y                for H = Vᵀ A V; the residual of V y is W times the end of y
 *   V = [V, W]               made orthonormal
 * </pre>
 *
 * If products are cheap beside that and the search is slow, it starts again on a {@link Chebyshev}
 * polynomial of A, which takes several products for each orthogonalisation.
 */
final class Lanczos extends Iteration {
  /** A narrow block needs the fewest products, and this many vectors cost little more than one. */
  static final int NARROW = 4;

  /** Values that lie within so many residuals of each other may be copies. */
  private static final double INDISTINCT = 100;

  private final int width;
  private final Basis basis;
  private final double[][] projected;
  private final @Nullable BlockProduct stored;
  private final int maxDegree;
  private @Nullable Chebyshev filter;

  /** Whether the basis has been full, which shows where the spectrum lies. */
  private boolean hasSurveyed;

  /** Each Ritz pair's residual norm, with the polynomial if there is one. */
  private double[] ritzNorms = {};

  /** The first vector that has a share in the next product. */
  private int firstCoupled;

  /** The multiplications spent on the basis since H was last solved. */
  private double work;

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
    projected = new double[capacity][capacity];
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
    basis.clear();
    basis.extend(offered);
    basis.fill(width, problem.random());
    Arrays.stream(projected).forEach(column -> Arrays.fill(column, 0));
    firstCoupled = 0;
    while (basis.size() - width < problem.kept()) {
      expand();
    }
  }

  @Override
  void step() {
    if (basis.size() + width > basis.capacity()) {
      if (!hasSurveyed && startFilter()) {
        return;
      }
      shrink();
    }
    expand();
  }

  private void expand() {
    int size = basis.size();
    Block last = basis.vectors().slice(size - width, width);
    Block coupled = basis.vectors().slice(firstCoupled, size - firstCoupled);
    Block w = basis.next(width);
    if (filter == null || stored == null) {
      problem.matrix().multiply(last, w);
    } else {
      stored.multiply(filter, problem.matrix().factor(), last, w);
    }
    double[][] shares = blocks.gram(coupled, w);
    blocks.subtract(coupled, shares, w);
    for (int j = 0; j < width; j++) {
      for (int i = 0; i < coupled.count(); i++) {
        projected[size - width + j][firstCoupled + i] = shares[j][i];
        projected[firstCoupled + i][size - width + j] = shares[j][i];
      }
    }
    firstCoupled = size - width;
    work += (double) blocks.rows() * size * width;

    boolean isDue =
        work > TUNING.solveCost() * size * size * size
            || size + 2 * width > basis.capacity()
            || size < problem.kept() + width;
    if (size >= problem.kept() && isDue) {
      solve(size, blocks.gram(w, w));
    }
    basis.extend(width);
    basis.fill(size + width, problem.random());
  }

  /** Solves H, and estimates the residuals from Wᵀ W. */
  private void solve(int size, double[][] squares) {
    work = 0;
    ritz = Spectrum.graded(projected, size);
    ritzNorms = new double[size];
    for (int j = 0; j < size; j++) {
      double[] end = Arrays.copyOfRange(ritz.vectors[j], size - width, size);
      ritzNorms[j] =
          Math.sqrt(Math.abs(DenseMatrices.dot(end, DenseMatrices.combination(squares, end))));
    }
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

  /** Keeps the lowest Ritz vectors and the last block. */
  private void shrink() {
    int size = basis.size();
    int keep = problem.kept() + (int) (TUNING.retained() * (size - width - problem.kept()));
    double[][] q = new double[keep + width][size];
    for (int j = 0; j < q.length; j++) {
      if (j < keep) {
        System.arraycopy(ritz.vectors[j], 0, q[j], 0, size - width);
      } else {
        q[j][size - q.length + j] = 1;
      }
    }
    basis.rotate(q);
    for (int j = 0; j < projected.length; j++) {
      Arrays.fill(projected[j], 0);
      projected[j][j] = j < keep ? ritz.values[j] : 0;
    }
    ritz = ritz.leading(keep, keep);
    firstCoupled = 0;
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
    double[][] kept = Arrays.copyOf(ritz.vectors, problem.kept());
    double[][] mixtures = new double[width][];
    Arrays.setAll(
        mixtures, _ -> DenseMatrices.combination(kept, problem.random().coefficients(kept.length)));
    blocks.multiply(basis.vectors().head(kept[0].length), mixtures, basis.vectors().head(width));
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
    return IntStream.rangeClosed(0, last - width)
        .anyMatch(
            first -> {
              double blur = targets.target(first, values[first]);
              return values[first + width - 1] - values[first] <= INDISTINCT * blur
                  && values[last] - values[first] > blur;
            });
  }

  /** Returns the method in words. */
  String name() {
    return filter == null ? "Lanczos" : "Lanczos on a polynomial of degree " + filter.degree();
  }

  @Override
  Block finish() {
    return basis.finish(Arrays.copyOf(ritz.vectors, problem.kept()));
  }

  @Override
  public void close() {
    basis.close();
  }
}
