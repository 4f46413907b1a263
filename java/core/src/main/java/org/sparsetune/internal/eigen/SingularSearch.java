package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Centring;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Finds singular triplets. For a tall A, the right vectors are eigenvectors of Aᵀ A. That squares
 * the range of the values, so one search resolves only those near the largest. If that is not all,
 * they are locked, and the next search runs on A with their vectors projected off both sides.
 */
public final class SingularSearch {
  /** A residual under this share of the largest singular value is rounding. */
  private static final double ROUNDING = 2048 * Math.ulp(1.0);

  /** The squares of values under this share of the largest have lost half of their digits. */
  private static final double RESOLVED = 1e-4;

  /** Aᵀ A underflows if it needs a larger factor than this. */
  private static final double MAX_FACTOR = 1e250;

  /** The rounding of a deflated product stays under so many times its measured asymmetry. */
  private static final double NOISE = 10;

  private final Operator given;

  /** The operators that Aᵀ A applies in turn. */
  private final Operator[] normalChain;

  /** Whether the two products must agree to many digits, which a large mean can cost them. */
  private final boolean isTransposeChecked;

  private final SingularSide left;
  private final SingularSide right;
  private final SearchSettings settings;
  private final BlockOperator forward;
  private final BlockOperator backward;
  private final double[] values;
  private final double[] residuals;
  private int locked;
  private final Steps steps;

  /** The least norm of a row or column that is not empty, once it is needed. */
  private double lightest;

  /** Returns the triplets with the largest values, of the matrix less any means of its columns. */
  public static Findings largest(
      Operator given, @Nullable ColumnMoments centre, int count, SearchSettings settings) {
    settings.checkCount(count, given);
    if (count == 0) {
      return Findings.none();
    }
    long length = (long) given.rows() + given.cols();
    Room.require(
        () -> String.format(Locale.ROOT, "%,d singular triplets", count),
        count,
        length,
        2L * count);
    Resources resources = settings.resources;
    // Without its mean, an empty row is no longer empty.
    int emptyKept = centre == null ? count : Math.max(given.rows(), given.cols());
    try (Operator rest = centre == null ? null : centre.withoutOffsets(given, resources);
        CacheOrder order =
            new CacheOrder(rest == null ? given : rest, false, true, emptyKept, null, resources);
        Operator transpose = transposeOf(order.matrix, resources);
        SingularSide u = new SingularSide(transpose.cols(), count, resources);
        SingularSide v = new SingularSide(transpose.rows(), count, resources)) {
      Operator centring = new Centring(transpose.cols(), new Passes(resources.threads()));
      List<Operator> there =
          centre == null ? List.of(order.matrix) : List.of(order.matrix, centring);
      List<Operator> back = centre == null ? List.of(transpose) : List.of(centring, transpose);
      SingularSearch search =
          transpose.cols() < transpose.rows()
              ? new SingularSearch(given, back, there, v, u, settings)
              : new SingularSearch(given, there, back, u, v, settings);
      Status status = search.run();
      double[][] left = u.blocks.toArrays(u.vectors);
      double[][] right = v.blocks.toArrays(v.vectors);
      order.restoreRows(left);
      order.restoreColumns(right);
      return new Findings(
              status,
              false,
              search.steps.count(),
              search.steps.methods(),
              search.values,
              left,
              right,
              search.residuals)
          .sorted(-1);
    }
  }

  private static Operator transposeOf(Operator matrix, Resources resources) {
    if (!(matrix instanceof TunedOperator stored)) {
      return matrix.transposed();
    }
    try (Csr a = stored.shareMatrix();
        Csr transpose = Transpose.of(a, resources.threads())) {
      return BlockProduct.operatorOf(transpose, resources);
    }
  }

  private SingularSearch(
      Operator given,
      List<Operator> tall,
      List<Operator> wide,
      SingularSide left,
      SingularSide right,
      SearchSettings settings) {
    this.given = given;
    // A projection need not be applied twice in a row.
    int repeated = tall.getLast() instanceof Centring ? 1 : 0;
    normalChain =
        Stream.concat(tall.stream(), wide.stream().skip(repeated)).toArray(Operator[]::new);
    isTransposeChecked = tall.size() == 1;
    this.left = left;
    this.right = right;
    this.settings = settings;
    steps = new Steps(settings);
    forward = new BlockProduct(right.blocks, left.blocks, tall.toArray(Operator[]::new));
    backward = new BlockProduct(left.blocks, right.blocks, wide.toArray(Operator[]::new));
    values = new double[left.vectors.count()];
    residuals = new double[values.length];
  }

  private Status run() {
    Status status = stage();
    boolean isStaged = locked > 0 && locked < values.length;
    while (status == Status.CONVERGED && locked < values.length) {
      status = stage();
    }
    if (isStaged) {
      measure(forward, backward, 0, 1 / Vectors.powerOfTwoNear(values[0]));
    }
    boolean hasSmallResiduals =
        IntStream.range(0, values.length)
            .allMatch(
                j ->
                    residuals[j] <= Math.max(settings.tolerance * values[j], ROUNDING * values[0]));
    return status == Status.CONVERGED && !hasSmallResiduals ? Status.STAGNATED : status;
  }

  /** Searches for all open triplets, and returns CONVERGED if it has locked some. */
  private Status stage() {
    BlockOperator there = left.deflated(right, forward);
    BlockOperator back = right.deflated(left, backward);
    ProbedMatrix normal =
        locked > 0 ? null : probe(new BlockProduct(right.blocks, right.blocks, normalChain));
    double scale;
    if (normal != null
        && normal.isFinite()
        && normal.heaviest > 0
        && -normal.factor() < MAX_FACTOR) {
      scale = Math.sqrt(-normal.factor());
    } else {
      scale = new ProbedMatrix(right.blocks, left.blocks, there, 1).factor();
      normal = probe(normalOf(there, back, scale));
    }
    if (!normal.isFinite()) {
      throw MatrixChecks.notFinite("the matrix", given);
    }
    if (locked == 0 && isTransposeChecked && normal.asymmetry > ProbedMatrix.MAX_ASYMMETRY) {
      throw new IllegalArgumentException(
          "the operator's multiplyTransposed is not the transpose of its multiply");
    }
    // The locked values leave their rounding in each product, which shows as asymmetry.
    double noise = locked == 0 ? 0 : NOISE * normal.asymmetry;
    Problem problem =
        Problem.ofNormal(
            right.blocks,
            normal,
            values.length - locked,
            settings.tolerance,
            Math.max(1, noise / Targets.AIM),
            settings.seed + locked);
    Findings pairs = new EigenSearch(problem, settings, steps, null, null).run(new double[0][]);
    right.blocks.fromArrays(1, pairs.right(), 1, right.open());
    right.orthonormalise(locked);
    there.multiply(scale, right.open(), left.open());
    left.orthonormalise(locked);
    measure(there, back, locked, scale);
    if (!pairs.converged() && pairs.status() != Status.STAGNATED) {
      return pairs.status();
    }
    // What is left may be too small a space for asymmetry, but the first residual shows it too.
    double seen =
        locked > 0 && pairs.converged() && residuals[locked] > settings.tolerance * values[locked]
            ? residuals[locked]
            : 0;
    return lock(Math.max(noise * values[locked], seen));
  }

  private ProbedMatrix probe(BlockOperator normal) {
    return new ProbedMatrix(right.blocks, right.blocks, normal, -1);
  }

  /** Returns Aᵀ A times the square of a scale that keeps it in range. */
  private BlockOperator normalOf(BlockOperator there, BlockOperator back, double scale) {
    return (factor, x, y) -> {
      Block middle = left.blocks.allocate(x.count());
      there.multiply(scale, x, middle);
      back.multiply(factor * scale, middle, y);
      left.blocks.free(middle);
    };
  }

  /** Sets the values and residuals of the triplets from the first on, from fresh products. */
  private void measure(BlockOperator there, BlockOperator back, int first, double scale) {
    int count = values.length - first;
    Block u = left.vectors.slice(first, count);
    Block v = right.vectors.slice(first, count);
    Block av = left.blocks.allocate(count);
    Block au = right.blocks.allocate(count);
    there.multiply(scale, v, av);
    back.multiply(scale, u, au);
    // Rounding may make a value negative, and then its residual shows that.
    double[] sigma = Arrays.stream(left.blocks.dots(u, av)).map(dot -> Math.max(0, dot)).toArray();
    left.blocks.subtractEach(u, sigma, av);
    right.blocks.subtractEach(v, sigma, au);
    double[] leftNorms = left.blocks.norms(av);
    double[] rightNorms = right.blocks.norms(au);
    for (int j = 0; j < count; j++) {
      values[first + j] = first == locked ? sigma[j] / scale : values[first + j];
      residuals[first + j] = Math.max(leftNorms[j], rightNorms[j]) / scale;
    }
    left.blocks.free(av);
    right.blocks.free(au);
  }

  /**
   * Locks all open triplets if they are good, and else the leading ones. Those must meet the last
   * one's tolerance, since their errors will show in its residual.
   */
  private Status lock(double noise) {
    double top = values[locked];

    double floor = Math.max(ROUNDING / 2 * top, NOISE * noise);
    IntPredicate isSure =
        j ->
            values[j] >= RESOLVED * top
                && (noise == 0 || Math.max(residuals[j], noise) <= errorBound(values[j]));
    IntPredicate isGood = j -> residuals[j] <= Math.max(settings.tolerance * values[j], floor);
    double strictest = Math.max(settings.tolerance * values[values.length - 1], floor);
    int count =
        IntStream.range(locked, values.length).allMatch(isSure.and(isGood))
            ? values.length - locked
            : (int)
                IntStream.range(locked, values.length)
                    .takeWhile(isSure.and(j -> residuals[j] <= strictest))
                    .count();
    if (count == 0) {
      return isSure.test(locked) ? Status.STAGNATED : Status.ILL_CONDITIONED;
    }
    locked += count;
    left.lock(count);
    right.lock(count);
    return Status.CONVERGED;
  }

  private double errorBound(double value) {
    if (lightest == 0) {
      ProbedMatrix rows = new ProbedMatrix(right.blocks, left.blocks, forward, 1);
      ProbedMatrix columns = new ProbedMatrix(left.blocks, right.blocks, backward, 1);
      lightest = Math.min(rows.lightest / rows.factor(), columns.lightest / columns.factor());
    }
    return Targets.errorBound(settings.tolerance, value, Targets.ZERO * lightest);
  }
}
