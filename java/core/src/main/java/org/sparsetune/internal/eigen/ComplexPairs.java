package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;

/**
 * Reduces the pairs of a Hermitian problem's real form to complex ones. That form has each value
 * twice, for z and for i z, and a search returns any real basis X of their span. Gram-Schmidt with
 * pivoting picks half as many that are orthonormal as complex vectors. It works on coefficients of
 * the columns of [X, i X].
 */
final class ComplexPairs {
  private final Blocks blocks;
  private final @Nullable BlockOperator mass;
  private final Block span;

  /** What is left of each real vector beside the chosen ones, and that times the Gram matrix. */
  private final double[][] rests;

  private final double[][] weighted;

  private ComplexPairs(Blocks blocks, @Nullable Operator m, double[][] vectors) {
    this.blocks = blocks;
    mass = m == null ? null : new BlockProduct(blocks, blocks, m);
    int count = vectors.length;
    span = blocks.allocate(2 * count);
    blocks.fromArrays(1, vectors, 1, span.head(count));
    blocks.map(
        span.head(count),
        (_, _, entries, length) -> {
          turn(0, 1, entries, length);
          return 0;
        },
        span.slice(count, count));
    Block products = timesMass(span.head(count));
    weighted = blocks.gram(span, products);
    blocks.free(products);
    rests = new double[count][2 * count];
    for (int j = 0; j < count; j++) {
      rests[j][j] = 1;
    }
  }

  /** Takes the pairs that a search found on the real forms of a matrix and a mass. */
  static Findings of(
      Findings found, Wanted wanted, Operator a, @Nullable Operator m, Resources resources) {
    if (found.values().length == 0) {
      return found;
    }
    double[] distances = Arrays.stream(found.values()).map(wanted::distance).toArray();
    int[] nearestFirst = DenseMatrices.ascending(distances);
    try (Blocks blocks = new Blocks(a.rows(), resources)) {
      ComplexPairs pairs =
          new ComplexPairs(blocks, m, DenseMatrices.picked(found.right(), nearestFirst));
      double[][] chosen = new double[Math.ceilDiv(distances.length, 2)][];
      double[] values = new double[chosen.length];
      for (int j = 0; j < chosen.length; j++) {
        int pivot = pairs.pivot(Math.min(2 * j + 2, distances.length));
        values[j] = found.values()[nearestFirst[pivot]];
        chosen[j] = pairs.choose(pivot);
      }
      Block z = pairs.span.head(chosen.length);
      blocks.multiply(pairs.span, chosen, z);
      double[][] vectors = blocks.toArrays(z);
      Arrays.stream(vectors).forEach(ComplexPairs::makeLargestPositive);
      return new Findings(
              found.status(),
              found.isProved(),
              found.iterations(),
              found.method(),
              values,
              vectors,
              vectors,
              pairs.residuals(a, values, z))
          .sorted(1);
    }
  }

  private Block timesMass(Block x) {
    Block products = blocks.allocate(x.count());
    if (mass == null) {
      blocks.copy(x, products);
    } else {
      mass.multiply(1, x, products);
    }
    return products;
  }

  private double square(int j) {
    return DenseMatrices.dot(rests[j], weighted[j]);
  }

  /** Returns the one among the first vectors of which most is left. */
  private int pivot(int count) {
    double[] squares = IntStream.range(0, count).mapToDouble(this::square).toArray();
    return Vectors.largestAt(squares);
  }

  /** Returns what is left of a vector with the length 1, and takes it from all. */
  private double[] choose(int pivot) {
    double factor = 1 / Math.sqrt(square(pivot));
    double[] z = Arrays.stream(rests[pivot]).map(c -> factor * c).toArray();
    double[] product = Arrays.stream(weighted[pivot]).map(c -> factor * c).toArray();
    remove(z, product);
    remove(timesI(z), timesI(product));
    return z;
  }

  private void remove(double[] z, double[] product) {
    for (int j = 0; j < rests.length; j++) {
      double share = DenseMatrices.dot(rests[j], product);
      Vectors.combine(-share, z, 1, rests[j], 0, z.length);
      Vectors.combine(-share, product, 1, weighted[j], 0, z.length);
    }
  }

  private static double[] timesI(double[] coefficients) {
    int half = coefficients.length / 2;
    double[] turned = new double[coefficients.length];
    Arrays.setAll(turned, k -> k < half ? -coefficients[k + half] : coefficients[k - half]);
    return turned;
  }

  private double[] residuals(Operator a, double[] values, Block z) {
    Block products = timesMass(z);
    double unit = Vectors.powerOfTwoNear(Vectors.largest(values));
    new BlockProduct(blocks, blocks, a).multiply(1 / unit, z, z);
    blocks.subtractEach(products, Arrays.stream(values).map(v -> v / unit).toArray(), z);
    double[] norms = blocks.norms(z);
    double[] massNorms = blocks.norms(products);
    Arrays.setAll(norms, j -> unit * norms[j] / massNorms[j]);
    return norms;
  }

  private static void makeLargestPositive(double[] z) {
    double[] sizes = new double[z.length / 2];
    Arrays.setAll(sizes, i -> Math.hypot(z[2 * i], z[2 * i + 1]));
    int at = Vectors.largestAt(sizes);
    turn(z[2 * at] / sizes[at], -z[2 * at + 1] / sizes[at], z, z.length);
  }

  /** Multiplies some interleaved entries by a complex number. */
  private static void turn(double re, double im, double[] z, int length) {
    for (int i = 0; i < length; i += 2) {
      double real = z[i];
      z[i] = re * real - im * z[i + 1];
      z[i + 1] = im * real + re * z[i + 1];
    }
  }
}
