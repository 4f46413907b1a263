package org.sparsetune.graph.internal;

import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.matrix.Derived;
import org.sparsetune.internal.matrix.RowAppender;

/** A matrix read as the edges of a graph, without its self-loops. */
record Edges(CsrStorage matrix, boolean repeats) {
  private static final int MOST_EDGES = Integer.MAX_VALUE - 8;

  /** Returns the edges that go either way, both ways. */
  Edges undirected() {
    CsrStorage reversed = Derived.transpose(matrix);
    RowAppender union = new RowAppender(matrix.rows(), matrix.rows());
    int[] columns = {};
    double[] counts = {};
    for (int row = 0; row < matrix.rows(); row++) {
      int most = matrix.rowLength(row) + reversed.rowLength(row);
      if (most > columns.length) {
        columns = new int[most];
        counts = new double[most];
      }
      int length = 0;
      long i = matrix.rowStart(row);
      long j = reversed.rowStart(row);
      for (long iEnd = matrix.rowStart(row + 1), jEnd = reversed.rowStart(row + 1);
          i < iEnd || j < jEnd;
          length++) {
        int out = i < iEnd ? matrix.column(i) : Integer.MAX_VALUE;
        int in = j < jEnd ? reversed.column(j) : Integer.MAX_VALUE;
        columns[length] = Math.min(out, in);
        counts[length] =
            Math.max(out <= in ? count(matrix, i++) : 0, in <= out ? count(reversed, j++) : 0);
      }
      union.append(columns, counts, 0, length);
    }
    return new Edges(union.finish(), repeats);
  }

  private int count(CsrStorage in, long position) {
    double value = repeats ? in.value(position) : 1;
    if (!(value >= 0 && value == (int) value)) {
      throw new IllegalArgumentException(
          "the matrix holds " + value + ", which is no number of parallel edges");
    }
    return (int) value;
  }

  int[] degrees() {
    int[] degrees = new int[matrix.rows()];
    long edges = 0;
    for (int row = 0; row < degrees.length; row++) {
      long before = edges;
      for (long k = matrix.rowStart(row), end = matrix.rowStart(row + 1); k < end; k++) {
        edges += matrix.column(k) == row ? 0 : count(matrix, k);
      }
      if (edges > MOST_EDGES) {
        throw new IllegalArgumentException("the graph has more than " + MOST_EDGES + " edges");
      }
      degrees[row] = (int) (edges - before);
    }
    return degrees;
  }

  /** Writes a vertex's neighbours under their new labels. */
  void copy(int row, int[] label, Adjacency to) {
    int position = to.start(label[row]);
    for (long k = matrix.rowStart(row), end = matrix.rowStart(row + 1); k < end; k++) {
      int column = matrix.column(k);
      for (int left = column == row ? 0 : count(matrix, k); left > 0; left--) {
        to.set(position++, label[column]);
      }
    }
  }
}
