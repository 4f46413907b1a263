package org.sparsetune.spark.internal.tall;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.CsrMatrix;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * AᵀA in full, for a matrix with few columns and short rows. One job then forms it, and no product
 * with it needs another. Blocks return its lower triangle, row by row.
 */
final class DenseGram {
  /** Forming it with so many updates for each nonzero takes about as long as five jobs. */
  private static final int MAX_UPDATES = 32;

  /** The blocks' triangles must together be this much smaller than the matrix. */
  private static final int MIN_SAVING = 8;

  private final double[][] rows;

  /** Adds up the blocks' triangles, in order. */
  DenseGram(int cols, List<Packet> triangles) {
    rows = new double[cols][cols];
    for (Packet packet : triangles) {
      DoubleBuffer triangle = packet.next().asDoubleBuffer();
      for (int i = 0; i < cols; i++) {
        for (int j = 0; j <= i; j++) {
          rows[i][j] += triangle.get();
        }
      }
    }
    for (int i = 0; i < cols; i++) {
      for (int j = 0; j < i; j++) {
        rows[j][i] = rows[i][j];
      }
    }
  }

  /** Returns the entries of a triangle, and so the updates for a row of this length. */
  static long triangle(long side) {
    return side * (side + 1) / 2;
  }

  static boolean pays(NormalEquations.Size size, Limits limits) {
    long entries = triangle(size.cols());
    return entries <= size.nonzeros() / MIN_SAVING / Math.max(1, size.blocks())
        && size.updates() <= MAX_UPDATES * size.nonzeros()
        && entries * Math.max(2, size.blocks()) <= limits.perJob(Double.BYTES);
  }

  /** Adds the outer product of each of a matrix's rows with itself to a triangle. */
  static void addRows(CsrMatrix matrix, double[] triangle) {
    RowReader row = new RowReader(matrix);
    for (int i = 0; i < matrix.rows(); i++) {
      int length = row.read(i);
      addRow(row.columns, row.values, length, triangle);
    }
  }

  private static void addRow(int[] columns, double[] values, int length, double[] triangle) {
    for (int k = 0; k < length; k++) {
      int start = (int) triangle(columns[k]);
      double value = values[k];
      for (int l = 0; l <= k; l++) {
        triangle[start + columns[l]] += value * values[l];
      }
    }
  }

  void multiply(double[][] x, double[][] y) {
    for (double[] product : y) {
      Arrays.fill(product, 0);
    }
    for (int i = 0; i < rows.length; i++) {
      for (int v = 0; v < x.length; v++) {
        Vectors.addMultiple(x[v][i], rows[i], y[v]);
      }
    }
  }
}
