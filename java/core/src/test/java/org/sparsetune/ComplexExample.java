package org.sparsetune;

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

  /** The textbook loop. */
  public double[] times(double[] x) {
    double[] y = new double[2 * rows()];
    for (int i = 0; i < rows(); i++) {
      for (int j : real.entries().get(i).keySet()) {
        double a = real.entries().get(i).get(j);
        double b = imaginary.entries().get(i).get(j);
        y[2 * i] += a * x[2 * j] - b * x[2 * j + 1];
        y[2 * i + 1] += a * x[2 * j + 1] + b * x[2 * j];
      }
    }
    return y;
  }

  @Override
  public String toString() {
    return real.toString();
  }
}
