package org.sparsetune.graph.internal;

import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/** A matrix read as the edges of a graph, without its self-loops. For one thread. */
final class Edges {
  private static final int MOST_EDGES = Integer.MAX_VALUE - 8;

  /** Takes a neighbour, and the number of parallel edges to it. */
  private interface Visitor {
    void visit(int neighbour, int edges);
  }

  private final Row out;
  private final Row in;
  private final int vertices;
  private final boolean repeats;

  /** With the matrix's transpose, an edge that goes either way goes both ways. */
  Edges(CsrMatrix matrix, @Nullable CsrMatrix reversed, boolean repeats) {
    out = new Row(matrix);
    in = new Row(reversed);
    vertices = matrix.rows();
    this.repeats = repeats;
  }

  int[] degrees() {
    int[] degrees = new int[vertices];
    long[] edges = {0};
    Visitor counter = (_, count) -> edges[0] += count;
    for (int vertex = 0; vertex < vertices; vertex++) {
      long before = edges[0];
      forEachNeighbour(vertex, counter);
      if (edges[0] > MOST_EDGES) {
        throw new IllegalArgumentException("the graph has more than " + MOST_EDGES + " edges");
      }
      degrees[vertex] = (int) (edges[0] - before);
    }
    return degrees;
  }

  /** Writes a vertex's neighbours under their new labels. */
  void copy(int vertex, int[] label, Adjacency to) {
    int[] position = {to.start(label[vertex])};
    forEachNeighbour(
        vertex,
        (neighbour, count) -> {
          for (int left = count; left > 0; left--) {
            to.set(position[0]++, label[neighbour]);
          }
        });
  }

  /** Merges the two sorted rows. Of twin entries, the larger counts. */
  private void forEachNeighbour(int vertex, Visitor visitor) {
    out.read(vertex);
    in.read(vertex);
    for (int next; (next = Math.min(out.column(), in.column())) != Integer.MAX_VALUE; ) {
      double forth = out.take(next);
      double back = in.take(next);
      if (next != vertex) {
        visitor.visit(next, repeats ? Math.max(count(forth), count(back)) : 1);
      }
    }
  }

  private static int count(double value) {
    if (!(value >= 0 && value == (int) value)) {
      throw new IllegalArgumentException(
          "the matrix holds " + value + ", which is no number of parallel edges");
    }
    return (int) value;
  }

  /** Steps through one row after another. Without a matrix, each is empty. */
  private static final class Row {
    private final @Nullable CsrMatrix matrix;
    private int[] columns = {};
    private double[] values = {};
    private int length;
    private int next;

    Row(@Nullable CsrMatrix matrix) {
      this.matrix = matrix;
    }

    void read(int row) {
      if (matrix != null) {
        if (columns.length < matrix.rowLength(row)) {
          columns = new int[matrix.rowLength(row)];
          values = new double[columns.length];
        }
        length = matrix.copyRow(row, columns, values, 0);
        next = 0;
      }
    }

    int column() {
      return next < length ? columns[next] : Integer.MAX_VALUE;
    }

    /** Returns the next value and moves on, or returns 0 if the next entry is in another column. */
    double take(int column) {
      return column() == column ? values[next++] : 0;
    }
  }
}
