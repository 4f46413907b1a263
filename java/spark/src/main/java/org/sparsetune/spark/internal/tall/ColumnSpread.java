package org.sparsetune.spark.internal.tall;

import java.util.Arrays;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.Vectors;

/**
 * Each column's mean over some rows, and its 2-norm without that mean. Parts are merged by the
 * formula of Chan, Golub and LeVeque, so a large mean costs no digits.
 */
final class ColumnSpread {
  final double[] means;
  final double[] norms;
  private final double[] counts;

  ColumnSpread(int columns) {
    means = new double[columns];
    norms = new double[columns];
    counts = new double[columns];
  }

  /** Adds some rows of a column, of which all but the first few are zero. It uses those up. */
  void add(int column, double[] values, int length, int rows) {
    if (length > 0) {
      double first = values[0];
      double offset = 0;
      for (int k = 0; k < length; k++) {
        offset += (values[k] - first) / length;
      }
      for (int k = 0; k < length; k++) {
        values[k] = values[k] - first - offset;
      }
      merge(column, length, first + offset, Vectors.norm(values, length));
    }
    merge(column, rows - length, 0, 0);
  }

  /** Adds the rows that {@link #pack} describes. */
  void add(Packet packet) {
    double[] moreMeans = packet.doubles();
    double[] moreNorms = packet.doubles();
    double rows = packet.doubles()[0];
    for (int j = 0; j < means.length; j++) {
      merge(j, rows, moreMeans[j], moreNorms[j]);
    }
  }

  private void merge(int column, double rows, double mean, double norm) {
    if (rows > 0) {
      double share = rows / (counts[column] + rows);
      double gap = mean - means[column];
      norms[column] =
          Math.hypot(Math.hypot(norms[column], norm), gap * Math.sqrt(counts[column] * share));
      means[column] += gap * share;
      counts[column] += rows;
    }
  }

  byte[] pack() {
    return Packet.of(means, norms, Arrays.copyOf(counts, 1));
  }

  double rows() {
    return counts[0];
  }

  /** Returns a column's 2-norm with its mean. */
  double wholeNorm(int column) {
    return Math.hypot(norms[column], means[column] * Math.sqrt(rows()));
  }
}
