package org.sparsetune.solver;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.dense.row.NormOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import org.ejml.interfaces.decomposition.LUDecomposition_F64;
import org.sparsetune.CsrMatrix;

/** Dense matrices for the direct solver's tests, and what EJML says of them. */
final class DenseReference {
  private DenseReference() {}

  static CsrMatrix sparse(double[]... dense) {
    CsrMatrix.Builder builder = CsrMatrix.builder(dense.length, dense.length);
    for (int i = 0; i < dense.length; i++) {
      for (int j = 0; j < dense.length; j++) {
        if (dense[i][j] != 0) {
          builder.add(i, j, dense[i][j]);
        }
      }
    }
    return builder.build();
  }

  /** Returns a matrix with about so many entries in each row, between -1 and 1. */
  static double[][] random(int rows, int cols, double perRow, SplittableRandom random) {
    double[][] a = new double[rows][cols];
    for (double[] row : a) {
      Arrays.setAll(row, _ -> random.nextDouble() * cols < perRow ? random.nextDouble(-1, 1) : 0);
    }
    return a;
  }

  static int[] shuffled(int count, SplittableRandom random) {
    List<Integer> order = IntStream.range(0, count).boxed().collect(Collectors.toList());
    Collections.shuffle(order, random);
    return order.stream().mapToInt(i -> i).toArray();
  }

  static double[][] transposed(double[][] a) {
    double[][] t = new double[a[0].length][a.length];
    for (int i = 0; i < a.length; i++) {
      for (int j = 0; j < t.length; j++) {
        t[j][i] = a[i][j];
      }
    }
    return t;
  }

  /** Returns a diag(d) bᵀ, which is exactly symmetric if a is b. */
  static double[][] product(double[][] a, double[] d, double[][] b) {
    double[][] c = new double[a.length][b.length];
    for (int i = 0; i < a.length; i++) {
      for (int k = 0; k < d.length; k++) {
        for (int j = 0; a[i][k] != 0 && j < b.length; j++) {
          c[i][j] += a[i][k] * b[j][k] * d[k];
        }
      }
    }
    return c;
  }

  static double[][] scaled(double[] rows, double[][] a, double[] columns) {
    double[][] scaled = new double[a.length][a.length];
    for (int i = 0; i < a.length; i++) {
      for (int j = 0; j < a.length; j++) {
        scaled[i][j] = a[i][j] * (rows[i] * columns[j]);
      }
    }
    return scaled;
  }

  static double[][] block(double[][] a, int[] rows, int[] columns) {
    return Arrays.stream(rows)
        .mapToObj(i -> Arrays.stream(columns).mapToDouble(j -> a[i][j]).toArray())
        .toArray(double[][]::new);
  }

  static double[] times(double[][] a, double[] x) {
    return Arrays.stream(a)
        .mapToDouble(row -> IntStream.range(0, x.length).mapToDouble(j -> row[j] * x[j]).sum())
        .toArray();
  }

  static double largest(double[] x) {
    return Arrays.stream(x).map(Math::abs).max().orElse(0);
  }

  /** Returns the largest difference, relative to the largest entry that is expected. */
  static double error(double[] x, double[] expected) {
    double[] difference = new double[x.length];
    Arrays.setAll(difference, i -> x[i] - expected[i]);
    return largest(difference) == 0 ? 0 : largest(difference) / largest(expected);
  }

  /** Counts the eigenvalues within 1e-11 of the largest as zero. */
  static Inertia inertia(double[][] a) {
    EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(false, true);
    if (!eigen.decompose(new DMatrixRMaj(a))) {
      throw new AssertionError("the reference has no eigenvalues");
    }
    double[] values =
        IntStream.range(0, a.length).mapToDouble(i -> eigen.getEigenvalue(i).real).toArray();
    double zero = 1e-11 * largest(values);
    int positive = (int) Arrays.stream(values).filter(value -> value > zero).count();
    int negative = (int) Arrays.stream(values).filter(value -> value < -zero).count();
    return new Inertia(positive, negative, a.length - positive - negative);
  }

  static double[][] inverse(double[][] a) {
    DMatrixRMaj inverse = new DMatrixRMaj(a);
    if (!CommonOps_DDRM.invert(inverse) || MatrixFeatures_DDRM.hasUncountable(inverse)) {
      inverse.fill(Double.POSITIVE_INFINITY);
    }
    return inverse.get2DData();
  }

  /** Returns the determinant's sign and the logarithm of its size. */
  static double[] determinant(double[][] a) {
    LUDecomposition_F64<DMatrixRMaj> lu = DecompositionFactory_DDRM.lu();
    lu.decompose(new DMatrixRMaj(a));
    DMatrixRMaj upper = lu.getUpper(null);
    double sign = CommonOps_DDRM.det(lu.getRowPivot(null));
    double log = 0;
    for (int i = 0; i < a.length; i++) {
      sign *= Math.signum(upper.get(i, i));
      log += Math.log(Math.abs(upper.get(i, i)));
    }
    return new double[] {sign, log};
  }

  static double condition(double[][] a) {
    return norm(a) * norm(inverse(a));
  }

  private static double norm(double[][] a) {
    return NormOps_DDRM.inducedP1(new DMatrixRMaj(a));
  }
}
