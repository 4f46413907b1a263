package org.sparsetune;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A dense complex matrix with the textbook's loops, which the sparse code is compared with. */
@SuppressWarnings("ArrayRecordComponent") // compared only through entries()
public record DenseComplex(int rows, int cols, double[][] re, double[][] im) {
  /** How the entries above the diagonal follow from those below. */
  public enum Kind {
    GENERAL,
    SYMMETRIC,
    HERMITIAN
  }

  public static DenseComplex zeros(int rows, int cols) {
    return new DenseComplex(rows, cols, new double[rows][cols], new double[rows][cols]);
  }

  /** Returns a matrix in which about a share of the entries are normal random numbers. */
  public static DenseComplex random(int rows, int cols, double share, Kind kind, Random random) {
    DenseComplex a = zeros(rows, cols);
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < (kind == Kind.GENERAL ? cols : i + 1); j++) {
        if (random.nextDouble() < share) {
          a.re[i][j] = random.nextGaussian();
          a.im[i][j] = kind == Kind.HERMITIAN && i == j ? 0 : random.nextGaussian();
          if (kind != Kind.GENERAL && i != j) {
            a.re[j][i] = a.re[i][j];
            a.im[j][i] = kind == Kind.HERMITIAN ? -a.im[i][j] : a.im[i][j];
          }
        }
      }
    }
    return a;
  }

  public static DenseComplex of(ComplexMatrix matrix) {
    DenseComplex a = zeros(matrix.rows(), matrix.cols());
    int[] columns = new int[a.cols + 1];
    double[] values = new double[2 * columns.length];
    for (int i = 0; i < a.rows; i++) {
      for (int k = matrix.copyRow(i, columns, values, 1); k > 0; k--) {
        a.re[i][columns[k]] = values[2 * k];
        a.im[i][columns[k]] = values[2 * k + 1];
      }
    }
    return a;
  }

  /** Returns the matrix of the entries that are not 0. */
  public ComplexMatrix sparse() {
    int[] rowPtr = new int[rows + 1];
    IntStream.Builder columns = IntStream.builder();
    DoubleStream.Builder values = DoubleStream.builder();
    for (int i = 0; i < rows; i++) {
      rowPtr[i + 1] = rowPtr[i];
      for (int j = 0; j < cols; j++) {
        if (re[i][j] != 0 || im[i][j] != 0) {
          columns.add(j);
          values.add(re[i][j]).add(im[i][j]);
          rowPtr[i + 1]++;
        }
      }
    }
    return ComplexMatrix.of(
        rows, cols, rowPtr, columns.build().toArray(), values.build().toArray());
  }

  /** Returns the transpose, with the imaginary parts times a sign. */
  public DenseComplex transposed(int sign) {
    DenseComplex t = zeros(cols, rows);
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < cols; j++) {
        t.re[j][i] = re[i][j];
        t.im[j][i] = sign * im[i][j];
      }
    }
    return t;
  }

  /** Returns A + (s + i t) B. */
  public DenseComplex plus(double s, double t, DenseComplex b) {
    DenseComplex c = zeros(rows, cols);
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < cols; j++) {
        c.re[i][j] = re[i][j] + (s * b.re[i][j] - t * b.im[i][j]);
        c.im[i][j] = im[i][j] + (s * b.im[i][j] + t * b.re[i][j]);
      }
    }
    return c;
  }

  public double[] times(double[] x) {
    double[] y = new double[2 * rows];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < cols; j++) {
        y[2 * i] += re[i][j] * x[2 * j] - im[i][j] * x[2 * j + 1];
        y[2 * i + 1] += re[i][j] * x[2 * j + 1] + im[i][j] * x[2 * j];
      }
    }
    return y;
  }

  /** Returns all entries, row by row, with no negative zeros. */
  public double[] entries() {
    double[] all = new double[2 * rows * cols];
    Arrays.setAll(all, k -> (k % 2 == 0 ? re : im)[k / 2 / cols][k / 2 % cols] + 0.0);
    return all;
  }
}
