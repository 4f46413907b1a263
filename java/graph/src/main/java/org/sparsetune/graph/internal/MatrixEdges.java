package org.sparsetune.graph.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/** Reads a matrix as the edges of a graph, without its self-loops. */
final class MatrixEdges {
  /** Beyond these, a share of paths over their length could leave the range of a double. */
  private static final double SHORTEST = 1e-100;

  private static final double LONGEST = 1e25;

  private final CsrMatrix matrix;
  private final @Nullable CsrMatrix lengths;
  private final boolean repeats;
  private final Adjacency.Builder edges;
  private int[] columns = {};
  private double[] values = {};

  private MatrixEdges(CsrMatrix matrix, @Nullable CsrMatrix lengths, boolean repeats) {
    this.matrix = matrix;
    this.lengths = lengths;
    this.repeats = repeats;
    Adjacency.Builder.checkEdges(matrix.nonzeros());
    edges = new Adjacency.Builder(matrix.rows(), matrix.nonzeros(), lengths != null);
  }

  /** With {@code repeats}, the matrix's values count parallel edges. */
  static Adjacency read(CsrMatrix matrix, @Nullable CsrMatrix lengths, boolean repeats) {
    MatrixEdges reader = new MatrixEdges(matrix, lengths, repeats);
    for (int row = 0; row < matrix.rows(); row++) {
      reader.readRow(row);
    }
    return reader.edges.build();
  }

  private void readRow(int row) {
    if (columns.length < matrix.rowLength(row)) {
      columns = new int[matrix.rowLength(row)];
      values = new double[columns.length];
    }
    int count = matrix.copyRow(row, columns, values, 0);
    if (!repeats && lengths == null) {
      int loop = Arrays.binarySearch(columns, 0, count, row);
      edges.addAll(columns, 0, loop < 0 ? count : loop);
      edges.addAll(columns, loop < 0 ? count : loop + 1, count);
    } else {
      for (int k = 0; k < count; k++) {
        if (columns[k] != row) {
          edges.add(columns[k], repeats ? parallels(values[k]) : 1, length(row, k));
        }
      }
    }
    edges.endVertex();
  }

  private static int parallels(double value) {
    if (!(value >= 0 && value == (int) value)) {
      throw new IllegalArgumentException(
          "the matrix holds " + value + ", which is no number of parallel edges");
    }
    return (int) value;
  }

  private double length(int row, int k) {
    double length =
        lengths == null ? 1 : lengths.equals(matrix) ? values[k] : lengths.get(row, columns[k]);
    if (!(length >= SHORTEST && length <= LONGEST)) {
      throw new IllegalArgumentException(
          "the edge (%d, %d), counted from 0, has the weight %s, but a length must be above 0, within %s..%s"
              .formatted(row, columns[k], length, SHORTEST, LONGEST));
    }
    return length;
  }
}
