package org.sparsetune.internal.eigen.projected;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.runtime.Interruption;

/** Arithmetic on the coefficients of a basis. A matrix is an array of its columns. */
public final class DenseMatrices {
  /** A unit vector of which less than this is new adds only rounding to a basis. */
  private static final double DEPENDENT = 1e-14;

  /** Work on fewer columns ends within milliseconds. */
  private static final int MIN_INTERRUPTIBLE = 100;

  private DenseMatrices() {}

  /** Throws {@code CancellationException} on an interrupt, unless the work is short anyway. */
  static void checkInterrupt(int columns) {
    if (columns >= MIN_INTERRUPTIBLE) {
      Interruption.check(Thread.currentThread());
    }
  }

  /** Returns the dot product over the entries that both have. */
  public static double dot(double[] a, double[] b) {
    return Passes.dot(a, b, 0, Math.min(a.length, b.length));
  }

  /** Sets y = y - factor x. */
  static void subtract(double factor, double[] x, double[] y) {
    Vectors.combine(-factor, x, 1, y, 0, y.length);
  }

  /** Returns Aᵀ B. */
  public static double[][] gram(double[][] a, double[][] b) {
    double[][] product = new double[b.length][a.length];
    for (int j = 0; j < b.length; j++) {
      checkInterrupt(a.length);
      for (int i = 0; i < a.length; i++) {
        product[j][i] = dot(a[i], b[j]);
      }
    }
    return product;
  }

  /** Returns A x. */
  public static double[] combination(double[][] a, double[] x) {
    double[] sum = new double[a[0].length];
    for (int j = 0; j < a.length; j++) {
      subtract(-x[j], a[j], sum);
    }
    return sum;
  }

  /** Returns the mean of a matrix's leading part and its transpose. */
  static double[][] symmetricPart(double[][] a, int size) {
    double[][] mean = new double[size][size];
    for (int j = 0; j < size; j++) {
      for (int i = 0; i < size; i++) {
        mean[j][i] = (a[j][i] + a[i][j]) / 2;
      }
    }
    return mean;
  }

  /** Returns the indices of some values, the smallest value's first. */
  public static int[] ascending(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    long[] ranked = new long[values.length];
    for (int j = 0; j < ranked.length; j++) {
      // Equal values are found at the same place, so they keep their order.
      ranked[j] = (long) Arrays.binarySearch(sorted, values[j]) << Integer.SIZE | j;
    }
    Arrays.sort(ranked);
    int[] order = new int[ranked.length];
    Arrays.setAll(order, k -> (int) ranked[k]);
    return order;
  }

  /** Returns those of some indices that pass a test. Streams are slow in a new JVM. */
  public static int[] where(int[] indices, IntPredicate test) {
    int[] passed = new int[indices.length];
    int count = 0;
    for (int j : indices) {
      passed[count] = j;
      count += test.test(j) ? 1 : 0;
    }
    return Arrays.copyOf(passed, count);
  }

  /** Returns a function's value for each of some indices. */
  public static double[] mapped(int[] indices, IntToDoubleFunction function) {
    double[] values = new double[indices.length];
    for (int k = 0; k < values.length; k++) {
      values[k] = function.applyAsDouble(indices[k]);
    }
    return values;
  }

  public static double[] picked(double[] values, int[] indices) {
    return mapped(indices, j -> values[j]);
  }

  /** Returns some columns, which are not copied. */
  public static double[][] picked(double[][] a, int[] indices) {
    double[][] columns = new double[indices.length][];
    Arrays.setAll(columns, k -> a[indices[k]]);
    return columns;
  }

  public static double[][] diagonal(double[] entries) {
    double[][] matrix = new double[entries.length][entries.length];
    for (int j = 0; j < entries.length; j++) {
      matrix[j][j] = entries[j];
    }
    return matrix;
  }

  /** Returns orthonormal columns, followed by what some unit vectors add to their span. */
  public static double[][] extended(double[][] orthonormal, double[][] more) {
    List<double[]> columns = new ArrayList<>(Arrays.asList(orthonormal));
    for (double[] given : more) {
      checkInterrupt(columns.size());
      double[] vector = Arrays.copyOf(given, orthonormal[0].length);
      for (int pass = 0; pass < 2; pass++) {
        for (double[] column : columns) {
          subtract(dot(column, vector), column, vector);
        }
      }
      double norm = Math.sqrt(dot(vector, vector));
      if (norm > DEPENDENT) {
        columns.add(Arrays.stream(vector).map(entry -> entry / norm).toArray());
      }
    }
    return columns.toArray(double[][]::new);
  }

  public static void requireFinite(double[][] matrix) {
    for (double[] column : matrix) {
      for (double entry : column) {
        if (!Double.isFinite(entry)) {
          // Interrupted factors give NaN.
          Interruption.check(Thread.currentThread());
          throw new IllegalArgumentException(
              "the matrix, the mass or the preconditioner gave a product that is not finite");
        }
      }
    }
  }
}
