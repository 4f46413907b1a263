package org.sparsetune.internal.eigen.projected;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;

/**
 * The symmetric QR algorithm. Householder reflections make the matrix tridiagonal, and implicit QR
 * steps with Wilkinson's shift make that diagonal. It keeps the reflections and rotations, since
 * most of the work lies in the eigenvectors, and few of their entries are needed. Every long loop
 * runs along one array.
 */
final class SymmetricQr {
  /** Entries under this share of the largest count as zero. */
  private static final double NEGLIGIBLE = Math.ulp(1.0) / 16;

  /** The eigenvalues, in any order. */
  final double[] diagonal;

  private final int size;

  /** Entry i joins rows i - 1 and i. */
  private final double[] beside;

  /** For each row the v of a reflection I - v vᵀ of the rows above it, which may be empty. */
  private final double[][] reflections;

  private final List<Sweep> sweeps = new ArrayList<>();

  /** The rotations of one step, each of a row from the first on with the next. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Sweep(int first, double[] cosines, double[] sines) {}

  /** Decomposes a finite matrix, and uses it up. */
  SymmetricQr(double[][] a) {
    size = a.length;
    diagonal = new double[size];
    beside = new double[size];
    reflections = new double[size][0];
    double largest = 0;
    for (double[] row : a) {
      largest = Math.max(largest, Vectors.largest(row, 0, size));
    }
    double unit = Vectors.powerOfTwoNear(largest);
    for (double[] row : a) {
      Vectors.scale(1 / unit, row);
    }
    for (int row = size - 1; row >= 0; row--) {
      DenseMatrices.checkInterrupt(size);
      clear(a, row);
    }
    diagonalise();
    Vectors.scale(unit, diagonal);
  }

  /** Clears the last open row, but for the entry beside its diagonal. */
  private void clear(double[][] a, int row) {
    diagonal[row] = a[row][row];
    double[] v = Arrays.copyOf(a[row], row);
    double norm = Math.sqrt(DenseMatrices.dot(v, v));
    if (row > 0 && Passes.dot(v, v, 0, row - 1) == 0) {
      beside[row] = v[row - 1]; // as in every row of Lanczos on single vectors
    } else if (norm > NEGLIGIBLE) {
      beside[row] = -Math.copySign(norm, v[row - 1]);
      v[row - 1] -= beside[row];
      Vectors.scale(1 / Math.sqrt(norm * Math.abs(v[row - 1])), v);
      reflectBothSides(a, v);
      reflections[row] = v;
    }
  }

  /** Sets the leading part to A - v wᵀ - w vᵀ, for w = A v - v (vᵀ A v) / 2. */
  private static void reflectBothSides(double[][] a, double[] v) {
    double[] w = new double[v.length];
    for (int i = 0; i < v.length; i++) {
      DenseMatrices.subtract(-v[i], a[i], w);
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
    Sweep sweep = new Sweep(first, new double[last - first], new double[last - first]);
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
      sweep.cosines[k - first] = cos;
      sweep.sines[k - first] = sin;
    }
    sweeps.add(sweep);
  }

  /** Returns the last few entries of each eigenvector. */
  double[][] ends(int count) {
    double[][] z = new double[size][count];
    for (int j = 0; j < count; j++) {
      z[size - count + j][j] = 1;
    }
    for (int row = size - 1; row >= 0; row--) {
      reflect(reflections[row], z);
    }
    for (Sweep sweep : sweeps) {
      for (int k = 0; k < sweep.sines.length; k++) {
        rotate(sweep.cosines[k], sweep.sines[k], z[sweep.first + k], z[sweep.first + k + 1]);
      }
    }
    return z;
  }

  /** Returns some eigenvectors. It runs a task now and then, which may end it by throwing. */
  double[][] vectors(int[] which, Runnable check) {
    double[][] z = new double[size][which.length];
    for (int j = 0; j < which.length; j++) {
      z[which[j]][j] = 1;
    }
    for (Sweep sweep : sweeps.reversed()) {
      check.run();
      undo(sweep, z);
    }
    for (double[] v : reflections) {
      check.run();
      reflect(v, z);
    }
    double[][] vectors = new double[which.length][];
    Arrays.setAll(vectors, j -> column(z, j));
    return vectors;
  }

  private static void undo(Sweep sweep, double[][] z) {
    for (int k = sweep.sines.length - 1; k >= 0; k--) {
      rotate(sweep.cosines[k], -sweep.sines[k], z[sweep.first + k], z[sweep.first + k + 1]);
    }
  }

  private static double[] column(double[][] z, int j) {
    double[] column = new double[z.length];
    for (int i = 0; i < z.length; i++) {
      column[i] = z[i][j];
    }
    return column;
  }

  /** Reflects the first rows. */
  private static void reflect(double[] v, double[][] z) {
    double[] w = new double[z[0].length];
    for (int i = 0; i < v.length; i++) {
      DenseMatrices.subtract(-v[i], z[i], w);
    }
    for (int i = 0; i < v.length; i++) {
      DenseMatrices.subtract(v[i], w, z[i]);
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
