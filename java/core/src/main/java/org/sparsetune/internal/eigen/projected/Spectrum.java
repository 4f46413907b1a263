package org.sparsetune.internal.eigen.projected;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.order.Ints;

/**
 * The eigenvalues of a small symmetric matrix, ascending. Their vectors are computed when they are
 * asked for.
 */
public final class Spectrum {
  public static final Spectrum EMPTY = new Spectrum(new double[0], new double[0][]);

  /** Values under this share of the largest have lost digits to its rounding. */
  private static final double SWAMPED = 1e-4;

  /** A rotation by a smaller angle is orthogonal to first order. */
  private static final double MAX_ANGLE = 1e-8;

  public final double[] values;

  /** Where the decomposition has each value. */
  private final int[] order;

  private final @Nullable SymmetricQr qr;

  /** The first vectors, which without a decomposition are all. */
  private double[][] known = {};

  private Spectrum(double[] values, double[][] vectors) {
    order = DenseMatrices.ascending(values);
    this.values = DenseMatrices.picked(values, order);
    known = DenseMatrices.picked(vectors, order);
    qr = null;
  }

  private Spectrum(SymmetricQr qr) {
    this.qr = qr;
    order = DenseMatrices.ascending(qr.diagonal);
    values = DenseMatrices.picked(qr.diagonal, order);
  }

  /** Decomposes the leading part of a matrix, to within the rounding of its largest value. */
  public static Spectrum of(double[][] matrix, int size) {
    double[][] rows = DenseMatrices.symmetricPart(matrix, size);
    DenseMatrices.requireFinite(rows);
    return new Spectrum(new SymmetricQr(rows));
  }

  /**
   * Does the same, but also resolves any of the first few values that lie far below the largest, as
   * a penalty makes them. Their vectors are cleared of traces of the others, and the matrix is
   * decomposed again on their span.
   */
  public static Spectrum graded(double[][] matrix, int size, int needed) {
    Spectrum rough = of(matrix, size);
    double[] values = rough.values;
    double limit = SWAMPED * Math.max(-values[0], values[size - 1]);
    int[] swamped = DenseMatrices.where(Ints.ascending(size), j -> Math.abs(values[j]) < limit);
    if (swamped.length == 0 || swamped[0] >= needed) {
      return rough;
    }
    double[][] vectors = rough.lowest(size);
    double[][] rows = DenseMatrices.symmetricPart(matrix, size);
    double[][] span = DenseMatrices.picked(vectors, swamped);
    for (int pass = 0; pass < 2; pass++) {
      double[][] couplings = DenseMatrices.gram(vectors, DenseMatrices.gram(rows, span));
      for (int j = 0; j < span.length; j++) {
        DenseMatrices.checkInterrupt(size);
        for (int i = 0; i < size; i++) {
          double angle = couplings[j][i] / (values[i] - values[swamped[j]]);
          if (Math.abs(values[i]) >= limit && Math.abs(angle) < MAX_ANGLE) {
            DenseMatrices.subtract(angle, vectors[i], span[j]);
            DenseMatrices.subtract(-angle, span[j], vectors[i]);
          }
        }
      }
    }
    int count = span.length;
    Spectrum fine = graded(DenseMatrices.gram(span, DenseMatrices.gram(rows, span)), count, count);
    double[][] mixtures = fine.lowest(count);
    for (int j = 0; j < count; j++) {
      DenseMatrices.checkInterrupt(size);
      values[swamped[j]] = fine.values[j];
      vectors[swamped[j]] = DenseMatrices.combination(span, mixtures[j]);
    }
    return new Spectrum(values, vectors);
  }

  /** Returns the first vectors, and keeps them. An interrupt ends their computation. */
  public double[][] lowest(int count) {
    if (count > known.length) {
      known =
          requireNonNull(qr)
              .vectors(Arrays.copyOf(order, count), () -> DenseMatrices.checkInterrupt(count));
    }
    return Arrays.copyOf(known, count);
  }

  /** Returns some vectors, even after an interrupt. */
  public double[][] vectors(int[] which) {
    if (qr == null || DenseMatrices.where(which, j -> j >= known.length).length == 0) {
      return DenseMatrices.picked(known, which);
    }
    int[] places = new int[which.length];
    Arrays.setAll(places, k -> order[which[k]]);
    return qr.vectors(places, () -> {});
  }

  /** Returns the last few entries of each vector. */
  public double[][] ends(int count) {
    return qr == null
        ? Arrays.stream(known)
            .map(y -> Arrays.copyOfRange(y, y.length - count, y.length))
            .toArray(double[][]::new)
        : DenseMatrices.picked(qr.ends(count), order);
  }

  /** Returns the lowest pairs in a basis of some size that begins with their vectors. */
  public Spectrum leading(int count, int size) {
    double[][] units = new double[count][size];
    for (int j = 0; j < count; j++) {
      units[j][j] = 1;
    }
    return new Spectrum(Arrays.copyOf(values, count), units);
  }
}
