package org.sparsetune.graph.internal;

import java.util.IntSummaryStatistics;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;

/**
 * A graph as the sweeps read it. Where it has hubs they come first, so that they share cache lines
 * and pages.
 */
public final class Graph implements AutoCloseable {
  private static final int MOST_VERTICES = 1 << 29;

  /** A graph with no degree this many times the mean keeps its order, which may well be local. */
  private static final int HUB_RATIO = 16;

  final Adjacency out;
  final Adjacency in;

  /** Each vertex's number in the adjacencies. */
  final int[] label;

  public static Graph of(CsrMatrix matrix, boolean undirected, boolean repeats) {
    if (matrix.rows() > MOST_VERTICES) {
      throw new IllegalArgumentException("the graph has more than " + MOST_VERTICES + " vertices");
    }
    try (CsrMatrix reversed = undirected ? matrix.transpose() : null) {
      return new Graph(new Edges(matrix, reversed, repeats), undirected);
    }
  }

  private Graph(Edges edges, boolean undirected) {
    int[] degrees = edges.degrees();
    IntSummaryStatistics spread = IntStream.of(degrees).summaryStatistics();
    label =
        spread.getMax() > HUB_RATIO * Math.max(1, spread.getAverage())
            ? byFallingDegree(degrees)
            : IntStream.range(0, degrees.length).toArray();
    int[] relabelled = new int[degrees.length];
    for (int vertex = 0; vertex < degrees.length; vertex++) {
      relabelled[label[vertex]] = degrees[vertex];
    }
    out = Adjacency.allocate(relabelled);
    for (int vertex = 0; vertex < degrees.length; vertex++) {
      edges.copy(vertex, label, out);
    }
    in = undirected ? out : out.reversed();
  }

  /** A counting sort, in which degrees from 2^16 up are alike. */
  private static int[] byFallingDegree(int[] degrees) {
    int[] next = new int[Character.MAX_VALUE + 2];
    IntUnaryOperator rank = degree -> Math.max(0, Character.MAX_VALUE - degree);
    IntStream.of(degrees).map(rank).forEach(key -> next[key + 1]++);
    for (int key = 1; key < next.length; key++) {
      next[key] += next[key - 1];
    }
    int[] label = new int[degrees.length];
    for (int vertex = 0; vertex < degrees.length; vertex++) {
      label[vertex] = next[rank.applyAsInt(degrees[vertex])]++;
    }
    return label;
  }

  int vertices() {
    return label.length;
  }

  public long edges() {
    return out.start(vertices());
  }

  public boolean hasEdgeOut(int vertex) {
    return out.start(label[vertex] + 1) > out.start(label[vertex]);
  }

  @Override
  public void close() {
    out.close();
    if (!in.equals(out)) {
      in.close();
    }
  }
}
