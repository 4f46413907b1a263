package org.sparsetune.solver;

import java.util.Arrays;
import java.util.function.Supplier;
import org.sparsetune.internal.eigen.Block;
import org.sparsetune.internal.eigen.BlockOperator;
import org.sparsetune.internal.eigen.Blocks;
import org.sparsetune.internal.eigen.ProbedMatrix;
import org.sparsetune.internal.eigen.Small;
import org.sparsetune.internal.eigen.Triplets;

/**
 * Finds singular triplets in two stages, after Wu and Stathopoulos's PHSVDS. For a tall A, the
 * right vectors are first sought as eigenvectors of Aᵀ A, which is quick but squares the range of
 * the values. Only if the triplets then fall short are they refined as eigenvectors of [0 Aᵀ; A 0].
 */
final class SingularSearch implements AutoCloseable {
  /** Aᵀ A underflows if it needs a larger factor than this. */
  private static final double MOST_FACTOR = 1e250;

  private final boolean isWide;
  private final OrderedOperator tall;
  private final OrderedOperator wide;
  private final int count;
  private final SearchSettings settings;

  /** Says where the matrix is not finite. */
  private final Supplier<String> notFinite;

  private final Blocks right;
  private final Blocks left;
  private int iterations;

  SingularSearch(
      OrderedOperator a,
      OrderedOperator transpose,
      int count,
      SearchSettings settings,
      Supplier<String> notFinite) {
    this.notFinite = notFinite;
    isWide = a.operator.rows() < a.operator.cols();
    tall = isWide ? transpose : a;
    wide = isWide ? a : transpose;
    this.count = count;
    this.settings = settings;
    right = BlockProduct.blocks(tall.operator.cols(), settings.options());
    left = BlockProduct.blocks(tall.operator.rows(), settings.options());
  }

  SingularTriplets run() {
    ProbedMatrix normal = new ProbedMatrix(right, BlockProduct.of(right, right, tall, wide), -1);
    double[][] guesses = {};
    double range = 0;
    if (normal.rowNotFinite() < 0 && -normal.factor() < MOST_FACTOR) {
      Eigenpairs pairs = search(right, normal, settings, guesses);
      Triplets triplets = complete(pairs.vectors());
      if (triplets.converged || !(pairs.converged() || pairs.outcome() == Outcome.STAGNATED)) {
        return result(triplets, pairs.outcome());
      }
      range = triplets.values[count - 1] / Math.max(Double.MIN_VALUE, triplets.values[0]);
      guesses = joined(right.toArrays(triplets.right), left.toArrays(triplets.left));
    }
    try (Blocks both =
        BlockProduct.blocks(Math.addExact(left.rows(), right.rows()), settings.options())) {
      int spent = iterations;
      // The error of the first triplet shows in the residual of the last, so it must be as small.
      SearchSettings rest =
          settings
              .withTolerance(settings.tolerance() * Math.min(range, 1) / 4)
              .withLimit(settings.maxIterations() - spent)
              .withListener(
                  (step, residual) -> settings.listener().proceed(spent + step, residual));
      Eigenpairs pairs = search(both, new ProbedMatrix(both, augmented(both), -1), rest, guesses);
      return result(
          complete(pairs.vectors()), pairs.converged() ? Outcome.STAGNATED : pairs.outcome());
    }
  }

  private Eigenpairs search(
      Blocks blocks, ProbedMatrix matrix, SearchSettings limits, double[][] guesses) {
    if (matrix.rowNotFinite() >= 0) {
      throw new IllegalArgumentException(notFinite.get());
    }
    if (matrix.asymmetry() > SymmetricOperand.UNSYMMETRIC) {
      throw new IllegalArgumentException(
          "the operator's multiplyTransposed is not the transpose of its multiply");
    }
    Eigenpairs pairs =
        new EigenSearch(
                limits.problem(blocks, matrix, null, count, /* isNormwise= */ true),
                limits,
                null,
                null)
            .run(guesses);
    iterations += pairs.iterations();
    return pairs;
  }

  /** Returns [0 Aᵀ; A 0]. */
  private BlockOperator augmented(Blocks both) {
    BlockOperator forward = BlockProduct.of(right, left, tall);
    BlockOperator backward = BlockProduct.of(left, right, wide);
    return (factor, x, y) -> {
      double[][] v = both.toArrays(x);
      double[][] u = new double[v.length][];
      Arrays.setAll(u, j -> Arrays.copyOfRange(v[j], right.rows(), both.rows()));
      both.fromArrays(
          factor, joined(times(backward, left, right, u), times(forward, right, left, v)), y);
    };
  }

  /** Multiplies the beginnings of some vectors. */
  private static double[][] times(
      BlockOperator matrix, Blocks from, Blocks to, double[][] vectors) {
    Block x = from.allocate(vectors.length);
    Block y = to.allocate(vectors.length);
    from.fromArrays(1, vectors, x);
    matrix.multiply(1, x, y);
    double[][] products = to.toArrays(y);
    from.free(x);
    to.free(y);
    return products;
  }

  private static double[][] joined(double[][] tops, double[][] bottoms) {
    double[][] vectors = new double[tops.length][];
    for (int j = 0; j < tops.length; j++) {
      vectors[j] = Arrays.copyOf(tops[j], tops[j].length + bottoms[j].length);
      System.arraycopy(bottoms[j], 0, vectors[j], tops[j].length, bottoms[j].length);
    }
    return vectors;
  }

  /** Takes vectors that begin with the right singular vectors, the smallest value's first. */
  private Triplets complete(double[][] ascending) {
    Block v = right.allocate(count);
    right.fromArrays(1, Arrays.asList(ascending).reversed().toArray(double[][]::new), v);
    return new Triplets(
        new Triplets.Side(right, BlockProduct.of(right, left, tall)),
        new Triplets.Side(left, BlockProduct.of(left, right, wide)),
        v,
        settings.tolerance());
  }

  private SingularTriplets result(Triplets triplets, Outcome otherwise) {
    int[] order = Small.ascending(Arrays.stream(triplets.values).map(value -> -value).toArray());
    double[][] u = Small.picked(left.toArrays(triplets.left), order);
    double[][] v = Small.picked(right.toArrays(triplets.right), order);
    return new SingularTriplets(
        triplets.converged ? Outcome.CONVERGED : otherwise,
        iterations,
        Small.picked(triplets.values, order),
        isWide ? v : u,
        isWide ? u : v,
        Small.picked(triplets.residuals, order));
  }

  @Override
  public void close() {
    right.close();
    left.close();
  }
}
