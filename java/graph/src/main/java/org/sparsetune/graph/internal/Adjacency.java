package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import org.sparsetune.internal.runtime.OffHeap;

/** Each vertex's neighbours in one direction, off the heap. */
record Adjacency(int vertices, OffHeap starts, OffHeap neighbours) implements AutoCloseable {
  /** Takes each vertex's degree, and leaves in its place where its neighbours start. */
  static Adjacency allocate(int[] degrees) {
    OffHeap starts = OffHeap.allocate((degrees.length + 1L) * Integer.BYTES);
    int edges = 0;
    for (int vertex = 0; vertex < degrees.length; vertex++) {
      int degree = degrees[vertex];
      degrees[vertex] = edges;
      edges += degree;
      starts.segment().setAtIndex(JAVA_INT, vertex + 1L, edges);
    }
    return new Adjacency(degrees.length, starts, OffHeap.allocate((long) edges * Integer.BYTES));
  }

  int start(int vertex) {
    return starts.segment().getAtIndex(JAVA_INT, vertex);
  }

  int neighbour(int position) {
    return neighbours.segment().getAtIndex(JAVA_INT, position);
  }

  void set(int position, int vertex) {
    neighbours.segment().setAtIndex(JAVA_INT, position, vertex);
  }

  Adjacency reversed() {
    int[] next = new int[vertices];
    for (int k = 0, edges = start(vertices); k < edges; k++) {
      next[neighbour(k)]++;
    }
    Adjacency reversed = allocate(next);
    for (int vertex = 0, k = 0; vertex < vertices; vertex++) {
      for (int end = start(vertex + 1); k < end; k++) {
        reversed.set(next[neighbour(k)]++, vertex);
      }
    }
    return reversed;
  }

  @Override
  public void close() {
    starts.close();
    neighbours.close();
  }
}
