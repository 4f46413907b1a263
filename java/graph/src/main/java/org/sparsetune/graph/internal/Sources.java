package org.sparsetune.graph.internal;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The vertices to search from, by rising label, and how many searches each stands for. */
final class Sources {
  final int[] vertices;
  final double[] weights;

  private Sources(int[] vertices, double[] weights) {
    this.vertices = vertices;
    this.weights = weights;
  }

  /** Takes the caller's own numbers. */
  static Sources of(Graph graph, int[] chosen) {
    int[] labels = new int[chosen.length];
    for (int i = 0; i < labels.length; i++) {
      labels[i] = graph.label[chosen[i]];
    }
    Arrays.sort(labels);
    double[] ones = new double[labels.length];
    Arrays.fill(ones, 1);
    return new Sources(labels, ones);
  }

  /**
   * Returns all sources of a graph whose trees are folded. Twins, which have the same neighbours
   * apart from each other, give all other vertices the same scores and each other none. So one
   * search serves them all.
   */
  static Sources withoutTwins(Graph graph, double[] sizes) {
    double[] weights = sizes.clone();
    for (boolean joined : new boolean[] {false, true}) {
      Map<IntBuffer, Integer> firstWith = new HashMap<>();
      for (int vertex = 0; vertex < weights.length && graph.out.lengths == null; vertex++) {
        Integer twin =
            weights[vertex] == 0
                ? null
                : firstWith.putIfAbsent(signature(graph.out, vertex, joined, sizes), vertex);
        if (twin != null) {
          weights[twin] += weights[vertex];
          weights[vertex] = 0;
        }
      }
    }
    int[] kept =
        IntStream.range(0, weights.length)
            .filter(vertex -> weights[vertex] > 0 && graph.out.degree(vertex) > 0)
            .toArray();
    return new Sources(kept, IntStream.of(kept).mapToDouble(vertex -> weights[vertex]).toArray());
  }

  /**
   * Lists a vertex's neighbours, with itself if twins are to be joined by an edge, and its size.
   */
  private static IntBuffer signature(Adjacency edges, int vertex, boolean joined, double[] sizes) {
    int degree = edges.degree(vertex);
    int[] list = new int[degree + 2];
    System.arraycopy(edges.neighbours, edges.start[vertex], list, 0, degree);
    list[degree] = joined ? vertex : -1;
    Arrays.sort(list, 0, degree + 1);
    list[degree + 1] = (int) sizes[vertex];
    return IntBuffer.wrap(list);
  }
}
