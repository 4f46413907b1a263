package org.sparsetune.internal.eigen;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.eigen.projected.DenseMatrices.mapped;
import static org.sparsetune.internal.eigen.projected.DenseMatrices.where;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.Block;
import org.sparsetune.internal.eigen.block.BlockOperator;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.projected.DenseMatrices;
import org.sparsetune.internal.eigen.projected.Spectrum;
import org.sparsetune.internal.order.Ints;

/**
 * The pairs that shift and invert has found, at the head of a basis. A pair is locked only when its
 * residual, from fresh products, is small. One that falls short is polished first.
 */
final class LockedPairs implements AutoCloseable {
  /** A value's rounding stays under this share of the terms of xᵀ A x. */
  private static final double ROUNDING = 16 * Math.ulp(1.0);

  /** Factors whose pivots have grown may miscount a value that is closer than this share. */
  private static final double COUNTABLE = 1e-10;

  private static final int MAX_POLISHES = 4;

  /**
   * A value with its residual.
   *
   * @param rounding how far the rounding of the entries could move it
   * @param clearance how far from it a shift must lie for a count to put it on the right side
   */
  record Pair(double value, double residual, double rounding, double clearance) {
    boolean mayLieIn(double low, double high) {
      return value + rounding >= low && value - rounding <= high;
    }
  }

  final Basis basis;
  private final Problem problem;
  private final Blocks blocks;
  private final BlockOperator inverse;
  private final double[] matrixWeights;
  private final double[] massWeights;
  private final List<Pair> pairs = new ArrayList<>();

  LockedPairs(Problem problem, ShiftedFactors factors, BlockOperator inverse) {
    this.problem = problem;
    this.inverse = inverse;
    blocks = problem.blocks();
    basis = new Basis(blocks, problem.metric(), 0);
    matrixWeights = factors.termWeights(false);
    massWeights = factors.termWeights(true);
  }

  List<Pair> pairs() {
    return pairs;
  }

  double[] values() {
    return mapped(Ints.ascending(pairs.size()), j -> pairs.get(j).value);
  }

  /**
   * Returns whether a value has been found twice. Zeros do not count, as they say nothing of the
   * others.
   */
  boolean hasCopies() {
    int[] order = DenseMatrices.ascending(values());
    for (int k = 1; k < order.length; k++) {
      Pair pair = pairs.get(order[k]);
      if (pair.value - pairs.get(order[k - 1]).value <= pair.clearance
          && Math.abs(pair.value) > pair.clearance) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the rounding of the entries leaves its digits to each value near a stretch. */
  boolean areAccurateIn(double low, double high) {
    for (Pair pair : pairs) {
      if (pair.value + pair.clearance >= low
          && pair.value - pair.clearance <= high
          && !problem.allows(pair.value, pair.rounding / ROUNDING * Math.ulp(1.0))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Locks the good ones among the basis's next vectors, and leaves the others next.
   *
   * @param expected the eigenvalue that the factors gave for each
   * @return how many are left
   */
  int add(double[] expected) {
    int first = basis.size();
    double[] known = Arrays.copyOf(values(), first + expected.length);
    System.arraycopy(expected, 0, known, first, expected.length);
    basis.extend(expected.length);
    for (int polishes = 0; ; polishes++) {
      Block x = basis.vectors().slice(first, basis.size() - first);
      Block r = blocks.allocate(x.count());
      CheckedPairs checked = new CheckedPairs(problem, x, r);
      int[] good = where(Ints.ascending(x.count()), j -> isGood(checked, j, known));
      if (good.length == x.count() || polishes == MAX_POLISHES) {
        blocks.free(r);
        lock(first, checked, good);
        return x.count() - good.length;
      }
      if (polishes + 1 < MAX_POLISHES) {
        iterateInversely(first, polishes == 0 ? null : r);
      } else {
        first = 0; // the errors of the locked pairs show in the residuals of later ones
      }
      blocks.free(r);
      separate(first);
    }
  }

  /** Heavy rows can excuse a large residual, so the value must also agree with the factors. */
  private boolean isGood(CheckedPairs checked, int j, double[] known) {
    double value = checked.values[j];
    double distance = Double.POSITIVE_INFINITY;
    for (double other : known) {
      distance = Math.min(distance, Math.abs(other - value));
    }
    return checked.isSmall[j]
        && Math.abs(value) < problem.horizon()
        && distance <= problem.errorBound(value);
  }

  /**
   * Multiplies the vectors by the inverse times M, which clears them of what has no mass. With
   * their residuals it takes the same step as a correction, which also mends the factors' rounding.
   */
  private void iterateInversely(int first, @Nullable Block residuals) {
    Block x = basis.vectors().slice(first, basis.size() - first);
    if (residuals == null) {
      ProbedMatrix mass = problem.mass();
      if (mass != null) {
        mass.multiply(x, x);
      }
      inverse.multiply(1, x, x);
    } else {
      inverse.multiply(1, residuals, residuals);
      double[] ones = new double[x.count()];
      Arrays.fill(ones, 1);
      blocks.subtractEach(residuals, ones, x);
    }
    basis.resize(first);
    basis.extend(x.count());
  }

  /** Replaces the vectors from some place on by the Ritz vectors of their span. */
  private void separate(int first) {
    Block x = basis.vectors().slice(first, basis.size() - first);
    Block products = blocks.allocate(x.count());
    (problem.isBuckling() ? requireNonNull(problem.mass()) : problem.matrix())
        .multiply(x, products);
    double[][] projected = blocks.gram(x, products);
    blocks.free(products);
    if (x.count() > 0) {
      basis.rotate(first, Spectrum.graded(projected, x.count(), x.count()).lowest(x.count()));
    }
  }

  private void lock(int first, CheckedPairs checked, int[] good) {
    int count = checked.values.length;
    Block x = basis.vectors().slice(first, count);
    double[] terms = blocks.norms(x, matrixWeights);
    double[] massTerms = blocks.norms(x, massWeights);
    pairs.subList(first, pairs.size()).clear();
    for (int j : good) {
      double size = Math.abs(checked.values[j]);
      double sum =
          (terms[j] * terms[j] + size * massTerms[j] * massTerms[j]) / Math.abs(checked.masses[j]);
      // An empty row counts as the lightest, since x itself is rounded.
      double rounding =
          ROUNDING * Math.max(sum, problem.matrix().heaviest > 0 ? problem.lightest() : 0);
      double error = Math.min(checked.residuals[j], Slice.aim(problem) * size);
      pairs.add(
          new Pair(
              checked.values[j],
              checked.residuals[j],
              rounding,
              rounding + Math.max(error, COUNTABLE * size)));
    }
    if (good.length < count) {
      double[][] order = new double[count][count];
      for (int j = 0, next = 0, last = count; j < count; j++) {
        order[next < good.length && good[next] == j ? next++ : --last][j] = 1;
      }
      basis.rotate(first, order);
      basis.resize(pairs.size());
    }
  }

  @Override
  public void close() {
    basis.close();
  }
}
