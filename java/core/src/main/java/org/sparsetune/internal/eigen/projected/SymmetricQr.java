package org.sparsetune.internal.eigen.projected;

import java.util.Arrays;
import org.sparsetune.internal.dense.Vectors;

/**
 * The symmetric QR algorithm. Householder reflections make the matrix tridiagonal, and implicit QR
 * steps with Wilkinson's shift make that diagonal. Every long loop runs along one array.
 */
final class SymmetricQr {
  /** Entries under this share of the largest count as zero. */
  private static final double NEGLIGIBLE = Math.ulp(1.0) / 16;

  private final int size;
  private final double[] diagonal;

  /** Entry i joins rows i - 1 and i. */
  private final double[] beside;

  private final double[][] vectors;

  /** Returns the eigenvalues of a finite matrix in any order, and replaces it by their vectors. */
  static double[] decompose(double[][] matrix) {
    double largest = 0;
    for (double[] row : matrix) {
      largest = Math.max(largest, Vectors.largest(null, row, 0, row.length));
    }
    double unit = Vectors.powerOfTwoNear(largest);
    for (double[] row : matrix) {
      Vectors.combine(0, row, 1 / unit, row, 0, row.length);
    }
    SymmetricQr qr = new SymmetricQr(matrix);
    qr.diagonalise();
    System.arraycopy(qr.vectors, 0, matrix, 0, matrix.length);
    Vectors.combine(0, qr.diagonal, unit, qr.diagonal, 0, matrix.length);
    return qr.diagonal;
  }

  /** Clears the rows from the last up, each by a reflection I - v vᵀ of the rows above it. */
  private SymmetricQr(double[][] a) {
    size = a.length;
    diagonal = new double[size];
    beside = new double[size];
    vectors = new double[size][size];
    double[][] reflections = new double[size][];
    for (int row = size - 1; row >= 0; row--) {
      DenseMatrices.checkInterrupt(size);
      diagonal[row] = a[row][row];
      double[] v = Arrays.copyOf(a[row], row);
      double norm = Math.sqrt(DenseMatrices.dot(v, v));
      if (norm > NEGLIGIBLE) {
        beside[row] = -Math.copySign(norm, v[row - 1]);
        v[row - 1] -= beside[row];
        Vectors.combine(0, v, 1 / Math.sqrt(norm * Math.abs(v[row - 1])), v, 0, row);
        reflect(a, v);
        reflections[row] = v;
      }
    }
    for (int row = 0; row < size; row++) {
      DenseMatrices.checkInterrupt(size);
      vectors[row][row] = 1;
      double[] v = reflections[row];
      for (int j = 0; v != null && j < row; j++) {
        Vectors.combine(-DenseMatrices.dot(v, vectors[j]), v, 1, vectors[j], 0, row);
      }
    }
  }

  /**
   * Reflects the leading part from both sides: A = A - v wᵀ - w vᵀ, for w = A v - v (vᵀ A v) / 2.
   */
  private static void reflect(double[][] a, double[] v) {
    double[] w = new double[v.length];
    for (int i = 0; i < v.length; i++) {
      Vectors.combine(v[i], a[i], 1, w, 0, v.length);
    }
    DenseMatrices.subtract(DenseMatrices.dot(v, w) / 2, v, w);
    for (int i = 0; i < v.length; i++) {
      subtractBoth(v[i], w, w[i], v, a[i]);
    }
  }

  private static void subtractBoth(double a, double[] x, double b, double[] y, double[] row) {
    for (int i = 0; i < x.length; i++) {
      row[i] -= a * x[i] + b * y[i];
    }
  }

  private void diagonalise() {
    for (int last = size - 1; last > 0; ) {
      DenseMatrices.checkInterrupt(size);
      int first = last;
      while (first > 0 && Math.abs(beside[first]) > NEGLIGIBLE) {
        first--;
      }
      beside[first] = 0;
      if (first == last) {
        last--;
      } else {
        step(first, last);
      }
    }
  }

  /** Starts the rotation that the shift asks for, and chases its bulge down to the last row. */
  private void step(int first, int last) {
    double half = (diagonal[last - 1] - diagonal[last]) / 2;
    double square = beside[last] * beside[last];
    double root = Math.copySign(Math.sqrt(half * half + square), half);
    double x = diagonal[first] - diagonal[last] + square / (half + root);
    double bulge = beside[first + 1];
    for (int k = first; k < last; k++) {
      double length = Math.sqrt(x * x + bulge * bulge);
      double cos = length == 0 ? 1 : x / length;
      double sin = length == 0 ? 0 : bulge / length;
      beside[k] = k == first ? 0 : length;
      double mixed = sin * (diagonal[k + 1] - diagonal[k]) + 2 * cos * beside[k + 1];
      diagonal[k] += sin * mixed;
      diagonal[k + 1] -= sin * mixed;
      x = cos * mixed - beside[k + 1];
      beside[k + 1] = x;
      if (k + 1 < last) {
        bulge = sin * beside[k + 2];
        beside[k + 2] *= cos;
      }
      rotate(cos, sin, vectors[k], vectors[k + 1]);
    }
  }

  private static void rotate(double cos, double sin, double[] x, double[] y) {
    for (int i = 0; i < x.length; i++) {
      double old = x[i];
      x[i] = cos * old + sin * y[i];
      y[i] = cos * y[i] - sin * old;
    }
  }
}
