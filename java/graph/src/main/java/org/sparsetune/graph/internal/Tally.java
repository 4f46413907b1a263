package org.sparsetune.graph.internal;

/** What a source gives to each vertex or edge. */
public enum Tally {
  /** The source's dependency on a vertex. */
  VERTEX(0),
  EDGE(1),
  /** 1 for each vertex that the source reaches. */
  REACH(2),
  DISTANCE(3),
  /** The inverse of the distance. */
  HARMONIC(4);

  /** Where an array of {@code st_tally} points to its sums, in pointers. The squares follow. */
  final int sumsIndex;

  /** Takes its {@code st_tally_kind}, written out since Java may run without the C library. */
  Tally(int kind) {
    sumsIndex = 2 * kind;
  }

  int length(Graph graph) {
    return this == EDGE ? graph.out.edges() : graph.out.vertices();
  }
}
