package org.sparsetune;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.DenseComplex.Kind;
import org.sparsetune.internal.matrix.ComplexCsr;

/** Two examples on one pattern, as the parts of a complex matrix. */
@SuppressWarnings("exports") // only tests in other packages use it
public record ComplexExample(Example real, Example imaginary) {
  /**
   * Gives an example imaginary parts. Unless it is to be general, its lower triangle is mirrored.
   */
  public static ComplexExample of(Example example, Kind kind) {
    Example source = kind == Kind.GENERAL ? example : example.squared();
    Example real = Example.empty(kind + " " + source.name(), source.rows(), source.cols());
    Example imaginary = Example.empty(source.name(), source.rows(), source.cols());
    for (int row = 0; row < source.rows(); row++) {
      int i = row;
      source
          .entries()
          .get(i)
          .forEach(
              (j, value) -> {
                double part = (3 * i + j) % 7 - 3;
                if (kind == Kind.GENERAL || j <= i) {
                  real.put(i, j, value);
                  imaginary.put(i, j, part);
                }
                if (kind != Kind.GENERAL && j < i) {
                  real.put(j, i, value);
                  imaginary.put(j, i, kind == Kind.HERMITIAN ? -part : part);
                }
              });
    }
    return new ComplexExample(real, imaginary);
  }

  public int rows() {
    return real.rows();
  }

  public int cols() {
    return real.cols();
  }

  public ComplexMatrix matrix() {
    return ComplexMatrix.of(real.matrix(), imaginary.matrix());
  }

  public ComplexCsr storage() {
    return matrix().borrow();
  }

  /** Joins the four real products, each by the textbook loop. */
  public double[] times(double[] x) {
    double[] re = IntStream.range(0, cols()).mapToDouble(j -> x[2 * j]).toArray();
    double[] im = IntStream.range(0, cols()).mapToDouble(j -> x[2 * j + 1]).toArray();
    double[][] p = {real.times(re), imaginary.times(im), imaginary.times(re), real.times(im)};
    double[] y = new double[2 * rows()];
    Arrays.setAll(y, k -> k % 2 == 0 ? p[0][k / 2] - p[1][k / 2] : p[2][k / 2] + p[3][k / 2]);
    return y;
  }

  @Override
  public String toString() {
    return real.toString();
  }
}
