package org.sparsetune.internal.eigen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.block.RandomVectors;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.eigen.projected.Spectrum;

/**
 * Vectors V with Vᵀ M V = I, and their products M V. New ones are projected by classical
 * Gram-Schmidt, and made orthonormal among themselves by the eigenvectors of their Gram matrix
 * (Stathopoulos and Wu's SVQB). Both steps are repeated until they cancel little.
 */
final class Basis implements AutoCloseable {
  /** A pass that leaves this share of each squared norm has hardly magnified the rounding. */
  private static final double CLEAN = 0.01;

  /** The Gram matrix of unit vectors shows no eigenvalue below this. */
  private static final double DEPENDENT = 1e-14;

  /** The share of a squared norm that is only the rounding of a projection. */
  private static final double VANISHED = 1e-28;

  /** The square of so small a defect is rounding. */
  private static final double NEARLY_ORTHONORMAL = 1e-8;

  private static final int MAX_PASSES = 4;

  private final Blocks blocks;
  private final @Nullable ProbedMatrix mass;
  private Block vectors;
  private Block massProducts;
  private int size;

  Basis(Blocks blocks, @Nullable ProbedMatrix mass, int capacity) {
    this.blocks = blocks;
    this.mass = mass;
    vectors = blocks.allocate(capacity);
    massProducts = mass == null ? vectors : blocks.allocate(capacity);
  }

  /**
   * Makes room for so many vectors, with some next ones kept too. That ends the use of earlier
   * blocks.
   */
  void reserve(int capacity, int pending) {
    if (capacity > capacity()) {
      vectors = moved(vectors, size + pending, capacity);
      massProducts = mass == null ? vectors : moved(massProducts, size, capacity);
    }
  }

  private Block moved(Block block, int count, int capacity) {
    Block larger = blocks.allocate(capacity);
    blocks.copy(block.head(count), larger.head(count));
    blocks.free(block);
    return larger;
  }

  int size() {
    return size;
  }

  int capacity() {
    return vectors.count();
  }

  Block vectors() {
    return vectors.head(size);
  }

  Block massProducts() {
    return massProducts.head(size);
  }

  /** Returns the place for the vectors that {@link #extend} will take. */
  Block next(int count) {
    return vectors.slice(size, count);
  }

  /** Takes what the next vectors add to the span, and returns how many vectors that is. */
  int extend(int offered) {
    return extend(offered, size);
  }

  /**
   * Does the same for vectors that have only rounding in common with those before some place. They
   * are first projected off the later ones, after which one pass over all is nearly always enough.
   */
  int extend(int offered, int firstCoupled) {
    if (firstCoupled < size) {
      project(firstCoupled, next(offered));
    }
    int count = offered;
    for (int pass = 0; count > 0; pass++) {
      Block fresh = next(count);
      Block freshProducts = massProducts.slice(size, count);
      double[][] shares = project(0, fresh);
      if (mass != null) {
        mass.multiply(fresh, freshProducts);
      }
      Mixture mixture = new Mixture(blocks.gram(fresh, freshProducts), shares, pass == 0);
      count = mixture.isClean || pass < MAX_PASSES ? mixture.weights.length : 0;
      blocks.multiply(fresh, mixture.weights, fresh.head(count));
      if (mixture.isClean) {
        if (mass != null) {
          blocks.multiply(freshProducts, mixture.weights, freshProducts.head(count));
        }
        break;
      }
    }
    size += count;
    return count;
  }

  /** Takes from some vectors their shares of the basis from some place on, and returns those. */
  private double[][] project(int first, Block x) {
    double[][] shares = blocks.gram(massProducts.slice(first, size - first), x);
    blocks.subtract(vectors.slice(first, size - first), shares, x);
    return shares;
  }

  /** The combinations of projected vectors that are orthonormal. */
  private static final class Mixture {
    final double[][] weights;
    final boolean isClean;

    /**
     * Takes the vectors' Gram matrix, and what the projection took from them. The first pass
     * magnifies what is too small for that matrix to show, and only a later one drops it.
     */
    Mixture(double[][] gram, double[][] shares, boolean isFirst) {
      DenseMatrices.requireFinite(gram);
      int count = gram.length;
      double[] scales = new double[count];
      double leastLeft = 1;
      for (int j = 0; j < count; j++) {
        double whole = Math.abs(gram[j][j]) + DenseMatrices.dot(shares[j], shares[j]);
        if (Math.abs(gram[j][j]) > VANISHED * whole) {
          scales[j] = 1 / Math.sqrt(Math.abs(gram[j][j]));
          leastLeft = Math.min(leastLeft, Math.abs(gram[j][j]) / whole);
        }
      }
      double defect = 0;
      for (int j = 0; j < count; j++) {
        for (int i = 0; i < count; i++) {
          gram[j][i] = scales[j] * gram[j][i] * scales[i];
          defect = Math.max(defect, Math.abs(gram[j][i] - (i == j ? 1 : 0)));
        }
      }
      if (count * defect < NEARLY_ORTHONORMAL) {
        // The inverse root to first order keeps light vectors apart from the rounding of heavy
        // ones.
        for (int j = 0; j < count; j++) {
          for (int i = 0; i < count; i++) {
            gram[j][i] = scales[i] * ((i == j ? 1.5 : 0) - gram[j][i] / 2);
          }
        }
        weights = gram;
        isClean = leastLeft >= CLEAN;
        return;
      }
      Spectrum spectrum = Spectrum.of(gram, count);
      double[][] columns = spectrum.lowest(count);
      List<double[]> kept = new ArrayList<>();
      double least = 1;
      for (int j = count - 1; j >= 0 && (isFirst || spectrum.values[j] > DEPENDENT * count); j--) {
        least = Math.max(spectrum.values[j], DEPENDENT * count);
        double[] column = columns[j];
        double root = Math.sqrt(least);
        Arrays.setAll(column, i -> column[i] * scales[i] / root);
        kept.add(column);
      }
      weights = kept.toArray(double[][]::new);
      isClean = least * leastLeft >= CLEAN;
    }
  }

  /** Adds random vectors until there are so many, or until the mass allows no more. */
  void fill(int wanted, RandomVectors random) {
    for (int added = 1; size < wanted && added > 0; ) {
      random.fill(next(wanted - size));
      added = extend(wanted - size);
    }
  }

  /** Replaces the vectors V from some place on by V Q, for a Q with orthonormal columns. */
  void rotate(int first, double[][] q) {
    int count = size - first;
    blocks.multiply(vectors.slice(first, count), q, vectors.slice(first, q.length));
    if (mass != null) {
      blocks.multiply(massProducts.slice(first, count), q, massProducts.slice(first, q.length));
    }
    size = first + q.length;
  }

  /** Replaces the vectors from some place on by combinations, which are no part of the basis. */
  Block finish(int first, double[][] q) {
    if (q.length > 0) {
      blocks.multiply(vectors.slice(first, q[0].length), q, vectors.slice(first, q.length));
    }
    resize(first);
    return next(q.length);
  }

  /** Takes the first vectors for the basis. The others stay in their places for {@link #extend}. */
  void resize(int kept) {
    size = kept;
  }

  @Override
  public void close() {
    blocks.free(vectors);
    blocks.free(massProducts);
  }
}
