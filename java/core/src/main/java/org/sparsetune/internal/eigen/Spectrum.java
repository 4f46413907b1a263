package org.sparsetune.internal.eigen;

import java.util.Arrays;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.spi.DenseEigensolver;

/** The eigenvalues of a small symmetric matrix, ascending, and their vectors. */
public final class Spectrum {
  private static final @Nullable DenseEigensolver PROVIDER =
      ServiceLoader.load(DenseEigensolver.class, Spectrum.class.getClassLoader())
          .findFirst()
          .orElse(null);

  /** Values under this share of the largest have lost digits to its rounding. */
  private static final double SWAMPED = 1e-4;

  /** A rotation by a smaller angle is orthogonal to first order. */
  private static final double MOST_ANGLE = 1e-8;

  final double[] values;
  final double[][] vectors;

  private Spectrum(double[] values, double[][] vectors) {
    int[] order = Small.ascending(values);
    this.values = Small.picked(values, order);
    this.vectors = Small.picked(vectors, order);
  }

  /**
   * Returns the dense solver.
   *
   * @throws UnsupportedOperationException if its module is missing
   */
  public static DenseEigensolver provider() {
    if (PROVIDER == null) {
      throw new UnsupportedOperationException(
          "eigenvalues and singular values need the Maven dependency"
              + " org.sparsetune:sparsetune-eigen, beside org.sparsetune:sparsetune");
    }
    return PROVIDER;
  }

  /** Decomposes the leading part of a matrix, to within the rounding of its largest value. */
  static Spectrum of(double[][] matrix, int size) {
    double[][] rows = Small.symmetricPart(matrix, size);
    Small.requireFinite(rows);
    return new Spectrum(size == 0 ? new double[0] : provider().decompose(rows), rows);
  }

  /**
   * Does the same, but also resolves values far below the largest, as a penalty makes them. Their
   * vectors are cleared of traces of the others, and the matrix is decomposed again on their span.
   */
  static Spectrum graded(double[][] matrix, int size) {
    Spectrum rough = of(matrix, size);
    double[] values = rough.values;
    double limit = SWAMPED * Math.max(-values[0], values[size - 1]);
    int[] swamped = IntStream.range(0, size).filter(j -> Math.abs(values[j]) < limit).toArray();
    if (swamped.length == 0) {
      return rough;
    }
    double[][] rows = Small.symmetricPart(matrix, size);
    double[][] span = Small.picked(rough.vectors, swamped);
    for (int pass = 0; pass < 2; pass++) {
      double[][] couplings = Small.gram(rough.vectors, Small.gram(rows, span));
      for (int j = 0; j < span.length; j++) {
        for (int i = 0; i < size; i++) {
          double angle = couplings[j][i] / (values[i] - values[swamped[j]]);
          if (Math.abs(values[i]) >= limit && Math.abs(angle) < MOST_ANGLE) {
            Small.subtract(angle, rough.vectors[i], span[j]);
            Small.subtract(-angle, span[j], rough.vectors[i]);
          }
        }
      }
    }
    Spectrum fine = graded(Small.gram(span, Small.gram(rows, span)), span.length);
    for (int j = 0; j < span.length; j++) {
      values[swamped[j]] = fine.values[j];
      rough.vectors[swamped[j]] = Small.combination(span, fine.vectors[j]);
    }
    return new Spectrum(values, rough.vectors);
  }

  /** Returns the first pairs in a basis of some size that begins with their vectors. */
  Spectrum leading(int count, int size) {
    double[][] units = new double[count][size];
    for (int j = 0; j < count; j++) {
      units[j][j] = 1;
    }
    return new Spectrum(Arrays.copyOf(values, count), units);
  }
}
