package org.sparsetune.graph.internal;

import java.util.Arrays;

/**
 * Folds the trees that hang off an undirected graph into their roots, one leaf at a time (Baglioni,
 * Geraci, Pellegrini and Lastres, 2012). A path between two trees is a path between their roots, so
 * only the rest needs searching.
 */
final class Trees {
  /** How many vertices each stands for, with itself. */
  final double[] sizes;

  /** The ordered pairs that pass through each vertex, and have an end in a tree below it. */
  final double[] scores;

  private final boolean[] folded;

  Trees(Adjacency edges, int[] componentSize) {
    int vertices = edges.vertices();
    sizes = new double[vertices];
    scores = new double[vertices];
    folded = new boolean[vertices];
    Arrays.fill(sizes, 1);
    int[] degrees = new int[vertices];
    Arrays.setAll(degrees, edges::degree);
    for (int vertex = 0; vertex < vertices; vertex++) {
      for (int leaf = vertex; degrees[leaf] == 1; ) {
        int k = edges.start[leaf];
        while (folded[edges.neighbours[k]]) {
          k++;
        }
        int parent = edges.neighbours[k];
        sizes[parent] += sizes[leaf];
        scores[parent] += 2 * sizes[leaf] * (componentSize[parent] - sizes[parent]);
        folded[leaf] = true;
        degrees[leaf] = 0;
        degrees[parent]--;
        leaf = parent;
      }
    }
  }

  boolean remains(int vertex) {
    return !folded[vertex];
  }
}
