package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.io.AnyMatrixFile;
import org.sparsetune.io.ComplexMatrixFile;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFiles;

/**
 * A command's vectors, which may be complex.
 *
 * @param parts how many doubles make an entry
 */
record AnyVectors(List<double[]> columns, int parts) {
  static final AnyVectors NONE = new AnyVectors(List.of(), 1);

  /** Takes complex vectors, which count as real if no entry has an imaginary part. */
  static AnyVectors of(List<double[]> complex) {
    boolean isReal =
        complex.stream()
            .allMatch(v -> IntStream.range(0, v.length / 2).allMatch(i -> v[2 * i + 1] == 0));
    return isReal
        ? new AnyVectors(complex.stream().map(AnyVectors::realParts).toList(), 1)
        : new AnyVectors(complex, 2);
  }

  /** Returns the right-hand sides that a matrix's file holds. */
  static AnyVectors beside(AnyMatrixFile file) {
    return switch (file) {
      case MatrixFile real -> new AnyVectors(real.rightHandSides(), 1);
      case ComplexMatrixFile complex -> new AnyVectors(complex.rightHandSides(), 2);
    };
  }

  private static double[] realParts(double[] complex) {
    double[] real = new double[complex.length / 2];
    Arrays.setAll(real, i -> complex[2 * i]);
    return real;
  }

  boolean isComplex() {
    return parts == 2;
  }

  /** Returns them with an expected number of entries, as {@link Common#fit} does. */
  AnyVectors fit(Path file, int expected, String counted, Common common) {
    return new AnyVectors(
        columns.stream().map(v -> common.fit(file, v, parts, expected, counted)).toList(), parts);
  }

  /** Returns the vectors for a matrix whose entries have some parts. */
  List<double[]> withParts(int wanted) {
    if (wanted < parts) {
      throw new IllegalArgumentException(
          "the vectors are complex, but this command takes real ones");
    }
    return wanted == parts ? columns : columns.stream().map(AnyVectors::widened).toList();
  }

  private static double[] widened(double[] real) {
    double[] complex = new double[2 * real.length];
    Arrays.setAll(complex, i -> i % 2 == 0 ? real[i / 2] : 0);
    return complex;
  }

  void write(Path file) throws IOException {
    if (isComplex()) {
      MatrixFiles.writeComplexVectors(file, columns.toArray(double[][]::new));
    } else {
      MatrixFiles.writeVectors(file, columns.toArray(double[][]::new));
    }
  }
}
