package org.sparsetune.solver;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;

/** Test matrices, and dense references that share nothing with the solvers. */
final class Spectra {
  private Spectra() {}

  static CsrMatrix of(double[]... rows) {
    CsrMatrix.Builder builder = CsrMatrix.builder(rows.length, rows[0].length);
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        if (rows[i][j] != 0) {
          builder.add(i, j, rows[i][j]);
        }
      }
    }
    return builder.build();
  }

  static CsrMatrix diagonal(double... entries) {
    int[] indices = IntStream.rangeClosed(0, entries.length).toArray();
    return CsrMatrix.of(entries.length, entries.length, indices, indices, entries);
  }

  static CsrMatrix random(int rows, int cols, int perRow, long seed) {
    Random random = new Random(seed);
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, cols);
    for (int k = 0; k < rows * perRow; k++) {
      builder.add(random.nextInt(rows), random.nextInt(cols), random.nextGaussian());
    }
    return builder.build();
  }

  static CsrMatrix symmetric(int rows, int perRow, long seed) {
    CsrMatrix half = random(rows, rows, perRow, seed);
    return half.plus(1, half.transpose());
  }

  static CsrMatrix identity(int rows) {
    return diagonal(IntStream.range(0, rows).mapToDouble(_ -> 1).toArray());
  }

  /** Returns the Laplacian of some separate square grids, followed by isolated vertices. */
  static CsrMatrix grids(int copies, int side, int isolated) {
    int rows = copies * side * side + isolated;
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
    for (int i = 0; i < rows - isolated; i++) {
      for (int step : new int[] {1, side}) {
        if (i / step % side > 0) {
          builder.add(i, i, 1).add(i - step, i - step, 1).add(i, i - step, -1).add(i - step, i, -1);
        }
      }
    }
    return builder.build();
  }

  /** Returns the Laplacian of a cubic grid. */
  static CsrMatrix cube(int side) {
    int rows = side * side * side;
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
    for (int i = 0; i < rows; i++) {
      for (int step : new int[] {1, side, side * side}) {
        if (i / step % side > 0) {
          builder.add(i, i, 1).add(i - step, i - step, 1).add(i, i - step, -1).add(i - step, i, -1);
        }
      }
    }
    return builder.finish(1);
  }

  /** Returns the eigenvalues of one square grid, ascending. */
  static double[] gridValues(int side) {
    return IntStream.range(0, side * side)
        .mapToDouble(k -> pathValue(k / side, side) + pathValue(k % side, side))
        .sorted()
        .toArray();
  }

  static double pathValue(int mode, int length) {
    return Math.pow(2 * Math.sin(Math.PI * mode / (2 * length)), 2);
  }

  /**
   * Returns the sum of a matrix for each element, each of which starts some unknowns further on.
   */
  static CsrMatrix chain(int elements, int step, double[]... element) {
    int rows = (elements - 1) * step + element.length;
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
    for (int first = 0; first < elements * step; first += step) {
      for (int k = 0; k < element.length * element.length; k++) {
        int i = k / element.length;
        builder.add(first + i, first + k % element.length, element[i][k % element.length]);
      }
    }
    return builder.build();
  }

  static RealMatrix dense(CsrMatrix a) {
    double[][] rows = new double[a.rows()][a.cols()];
    for (int i = 0; i < rows.length; i++) {
      int row = i;
      Arrays.setAll(rows[i], j -> a.get(row, j));
    }
    return MatrixUtils.createRealMatrix(rows);
  }

  static double[] eigenvalues(CsrMatrix a, CsrMatrix mass) {
    RealMatrix inverse = MatrixUtils.inverse(new CholeskyDecomposition(dense(mass)).getL());
    RealMatrix standard = inverse.multiply(dense(a)).multiply(inverse.transpose());
    standard = standard.add(standard.transpose()).scalarMultiply(0.5);
    // Commons Math's eigensolver fails on many equal values, and its SVD does not.
    double lift = standard.getNorm();
    RealMatrix definite =
        standard.add(MatrixUtils.createRealIdentityMatrix(a.rows()).scalarMultiply(lift));
    return Arrays.stream(new SingularValueDecomposition(definite).getSingularValues())
        .map(value -> value - lift)
        .sorted()
        .toArray();
  }

  static double[] times(CsrMatrix a, double[] x) {
    int[] columns = new int[a.cols()];
    double[] values = new double[a.cols()];
    double[] y = new double[a.rows()];
    for (int row = 0; row < y.length; row++) {
      for (int k = a.copyRow(row, columns, values, 0) - 1; k >= 0; k--) {
        y[row] += values[k] * x[columns[k]];
      }
    }
    return y;
  }

  static double dot(double[] x, double[] y) {
    return IntStream.range(0, x.length).mapToDouble(i -> x[i] * y[i]).sum();
  }

  /** Returns ‖x - factor y‖. */
  static double distance(double[] x, double factor, double[] y) {
    return IntStream.range(0, x.length)
        .mapToDouble(i -> x[i] - factor * y[i])
        .reduce(0, Math::hypot);
  }

  /** Returns the largest entry of Xᵀ M X - I. */
  static double orthonormalityError(double[][] vectors, CsrMatrix mass) {
    double error = 0;
    for (int i = 0; i < vectors.length; i++) {
      double[] product = times(mass, vectors[i]);
      for (int j = 0; j <= i; j++) {
        error = Math.max(error, Math.abs(dot(product, vectors[j]) - (i == j ? 1 : 0)));
      }
    }
    return error;
  }

  /** Hides a matrix's entries, and counts the calls that multiply by it. */
  static class Hidden implements LinearOperator {
    private final CsrMatrix a;
    private final CsrMatrix transpose;
    int calls;

    Hidden(CsrMatrix a) {
      this.a = a;
      transpose = a.transpose();
    }

    @Override
    public int rows() {
      return a.rows();
    }

    @Override
    public int cols() {
      return a.cols();
    }

    @Override
    public void multiply(double[] x, double[] y) {
      multiply(new double[][] {x}, new double[][] {y});
    }

    @Override
    public void multiply(double[][] x, double[][] y) {
      calls++;
      for (int v = 0; v < x.length; v++) {
        System.arraycopy(times(a, x[v]), 0, y[v], 0, a.rows());
      }
    }

    @Override
    public void multiplyTransposed(double[] x, double[] y) {
      System.arraycopy(times(transpose, x), 0, y, 0, a.cols());
    }
  }
}
