package org.sparsetune.graph.internal;

/**
 * The vertices in the order of a breadth-first search from the largest hub, and then from each
 * vertex that it missed. Neighbours get like numbers, and so share cache lines. Vertices that
 * follow each other mostly have one parent, so searches from them keep in step.
 */
final class BreadthFirstOrder {
  final int[] order;

  /** How many vertices the search that found each vertex found in all. */
  final int[] componentSize;

  /** The most levels of any of the searches. */
  int depth;

  private final Adjacency edges;
  private final boolean[] seen;
  private int end;

  BreadthFirstOrder(Adjacency edges) {
    this.edges = edges;
    int vertices = edges.vertices();
    order = new int[vertices];
    componentSize = new int[vertices];
    seen = new boolean[vertices];
    int hub = 0;
    for (int vertex = 1; vertex < vertices; vertex++) {
      hub = edges.degree(vertex) > edges.degree(hub) ? vertex : hub;
    }
    for (int i = 0; end < vertices; i++) {
      int root = i == 0 ? hub : i - 1;
      if (!seen[root]) {
        search(root);
      }
    }
  }

  private void search(int root) {
    int first = end;
    seen[root] = true;
    order[end++] = root;
    for (int next = first, levels = 1; next < end; levels++) {
      for (int levelEnd = end; next < levelEnd; next++) {
        visit(order[next]);
      }
      depth = Math.max(depth, levels);
    }
    for (int place = first; place < end; place++) {
      componentSize[order[place]] = end - first;
    }
  }

  private void visit(int vertex) {
    for (int k = edges.start[vertex]; k < edges.start[vertex + 1]; k++) {
      int neighbour = edges.neighbours[k];
      if (!seen[neighbour]) {
        seen[neighbour] = true;
        order[end++] = neighbour;
      }
    }
  }
}
