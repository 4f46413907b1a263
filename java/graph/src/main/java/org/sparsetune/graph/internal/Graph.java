package org.sparsetune.graph.internal;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/** A graph as the searches read it: renumbered, and perhaps without its trees. */
public final class Graph {
  private static final int MOST_VERTICES = 1 << 29;

  /** With the caller's numbers. */
  final Adjacency given;

  final Adjacency out;
  final boolean symmetric;

  /** Each of the caller's vertices' number here, or -1 if it is folded away. */
  final int[] label;

  /** How many levels a search has. */
  final int depth;

  final @Nullable Trees trees;

  /** How many vertices each here stands for. It is null unless trees are folded. */
  final double @Nullable [] sizes;

  /**
   * Prepares a graph.
   *
   * @param repeats whether the matrix's values count parallel edges
   * @param symmetric whether each edge goes both ways
   * @param folds whether only exact betweenness of vertices is wanted, which allows folding
   */
  public Graph(
      CsrMatrix matrix,
      @Nullable CsrMatrix lengths,
      boolean repeats,
      boolean symmetric,
      boolean folds) {
    if (matrix.rows() > MOST_VERTICES) {
      throw new IllegalArgumentException("the graph has more than " + MOST_VERTICES + " vertices");
    }
    this.symmetric = symmetric;
    Adjacency entries = MatrixEdges.read(matrix, lengths, repeats);
    given = symmetric ? entries.bothWays() : entries;

    // Sources with one successor keep in step, so a directed graph is searched backwards.
    BreadthFirstOrder search = new BreadthFirstOrder(symmetric ? given : given.reversed());
    depth = search.depth;
    Trees folded = symmetric && folds ? new Trees(given, search.componentSize) : null;
    trees = folded;
    int[] order =
        folded == null
            ? search.order
            : IntStream.of(search.order).filter(folded::remains).toArray();
    sizes =
        folded == null
            ? null
            : IntStream.of(order).mapToDouble(vertex -> folded.sizes[vertex]).toArray();
    label = new int[matrix.rows()];
    Arrays.fill(label, -1);
    for (int place = 0; place < order.length; place++) {
      label[order[place]] = place;
    }
    out = given.renumbered(order, label);
  }

  /** Counts an edge that goes both ways once. */
  public long edges() {
    return given.edges() / (symmetric ? 2 : 1);
  }

  /** Returns the vertices that have an edge out. */
  public int[] possibleSources() {
    int[] sources = new int[label.length];
    int count = 0;
    for (int vertex = 0; vertex < label.length; vertex++) {
      sources[count] = vertex;
      count += Math.min(1, given.degree(vertex));
    }
    return Arrays.copyOf(sources, count);
  }
}
