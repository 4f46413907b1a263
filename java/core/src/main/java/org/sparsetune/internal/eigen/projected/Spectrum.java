package org.sparsetune.internal.eigen.projected;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The eigenvalues of a small symmetric matrix, ascending, and their vectors. */
public final class Spectrum {
  public static final Spectrum EMPTY = new Spectrum(new double[0], new double[0][]);

  /** Values under this share of the largest have lost digits to its rounding. */
  private static final double SWAMPED = 1e-4;

  /** A rotation by a smaller angle is orthogonal to first order. */
  private static final double MAX_ANGLE = 1e-8;

  public final double[] values;
  public final double[][] vectors;

  private Spectrum(double[] values, double[][] vectors) {
    int[] order = DenseMatrices.ascending(values);
    this.values = DenseMatrices.picked(values, order);
    this.vectors = DenseMatrices.picked(vectors, order);
  }

  /** Decomposes the leading part of a matrix, to within the rounding of its largest value. */
  public static Spectrum of(double[][] matrix, int size) {
    double[][] rows = DenseMatrices.symmetricPart(matrix, size);
    DenseMatrices.requireFinite(rows);
    return new Spectrum(SymmetricQr.decompose(rows), rows);
  }

  /**
   * Does the same, but also resolves values far below the largest, as a penalty makes them. Their
   * vectors are cleared of traces of the others, and the matrix is decomposed again on their span.
   */
  public static Spectrum graded(double[][] matrix, int size) {
    Spectrum rough = of(matrix, size);
    double[] values = rough.values;
    double limit = SWAMPED * Math.max(-values[0], values[size - 1]);
    int[] swamped = IntStream.range(0, size).filter(j -> Math.abs(values[j]) < limit).toArray();
    if (swamped.length == 0) {
      return rough;
    }
    double[][] rows = DenseMatrices.symmetricPart(matrix, size);
    double[][] span = DenseMatrices.picked(rough.vectors, swamped);
    for (int pass = 0; pass < 2; pass++) {
      double[][] couplings = DenseMatrices.gram(rough.vectors, DenseMatrices.gram(rows, span));
      for (int j = 0; j < span.length; j++) {
        DenseMatrices.checkInterrupt(size);
        for (int i = 0; i < size; i++) {
          double angle = couplings[j][i] / (values[i] - values[swamped[j]]);
          if (Math.abs(values[i]) >= limit && Math.abs(angle) < MAX_ANGLE) {
            DenseMatrices.subtract(angle, rough.vectors[i], span[j]);
            DenseMatrices.subtract(-angle, span[j], rough.vectors[i]);
          }
        }
      }
    }
    Spectrum fine = graded(DenseMatrices.gram(span, DenseMatrices.gram(rows, span)), span.length);
    for (int j = 0; j < span.length; j++) {
      DenseMatrices.checkInterrupt(size);
      values[swamped[j]] = fine.values[j];
      rough.vectors[swamped[j]] = DenseMatrices.combination(span, fine.vectors[j]);
    }
    return new Spectrum(values, rough.vectors);
  }

  /** Returns the first pairs in a basis of some size that begins with their vectors. */
  public Spectrum leading(int count, int size) {
    double[][] units = new double[count][size];
    for (int j = 0; j < count; j++) {
      units[j][j] = 1;
    }
    return new Spectrum(Arrays.copyOf(values, count), units);
  }
}
