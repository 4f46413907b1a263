package org.sparsetune.graph.internal;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each vertex's neighbours in one direction. Parallel edges stand side by side. */
final class Adjacency {
  static final int MOST_EDGES = Integer.MAX_VALUE - 8;

  final int[] start;
  final int[] neighbours;

  /** Null if all are 1. */
  final double @Nullable [] lengths;

  Adjacency(int[] start, int[] neighbours, double @Nullable [] lengths) {
    this.start = start;
    this.neighbours = neighbours;
    this.lengths = lengths;
  }

  int vertices() {
    return start.length - 1;
  }

  int edges() {
    return start[vertices()];
  }

  int degree(int vertex) {
    return start[vertex + 1] - start[vertex];
  }

  double length(int position) {
    return lengths == null ? 1 : lengths[position];
  }

  /** Returns the graph with each edge turned round, and neighbours in rising order. */
  Adjacency reversed() {
    int[] starts = new int[start.length];
    for (int k = 0, edges = edges(); k < edges; k++) {
      starts[neighbours[k] + 1]++;
    }
    for (int vertex = 1; vertex < starts.length; vertex++) {
      starts[vertex] += starts[vertex - 1];
    }
    Adjacency reversed =
        new Adjacency(starts, new int[edges()], lengths == null ? null : new double[edges()]);
    int[] next = starts.clone();
    for (int vertex = 0; vertex < vertices(); vertex++) {
      scatter(vertex, reversed, next);
    }
    return reversed;
  }

  /** Each vertex's work is a method here, so that the JIT compiler takes it up early. */
  private void scatter(int vertex, Adjacency reversed, int[] next) {
    for (int k = start[vertex]; k < start[vertex + 1]; k++) {
      int position = next[neighbours[k]]++;
      reversed.neighbours[position] = vertex;
      if (reversed.lengths != null) {
        reversed.lengths[position] = length(k);
      }
    }
  }

  /**
   * Returns the graph in which each edge goes both ways. Where both ways are given, the shorter
   * counts, or else the one with more parallel edges. Neighbours must be in rising order.
   */
  Adjacency bothWays() {
    Adjacency back = reversed();
    if (Arrays.equals(start, back.start)
        && Arrays.equals(neighbours, 0, edges(), back.neighbours, 0, edges())
        && (lengths == null
            || Arrays.equals(lengths, 0, edges(), requireNonNull(back.lengths), 0, edges()))) {
      return this;
    }
    Builder merged = new Builder(vertices(), 2L * edges(), lengths != null);
    for (int vertex = 0; vertex < vertices(); vertex++) {
      merge(vertex, back, merged);
    }
    return merged.build();
  }

  private void merge(int vertex, Adjacency back, Builder merged) {
    for (int i = start[vertex], j = back.start[vertex];
        i < start[vertex + 1] || j < back.start[vertex + 1]; ) {
      int neighbour = Math.min(neighbourAt(vertex, i), back.neighbourAt(vertex, j));
      int forth = parallels(vertex, i, neighbour);
      int backwards = back.parallels(vertex, j, neighbour);
      double forthLength = forth == 0 ? Double.POSITIVE_INFINITY : length(i);
      double backLength = backwards == 0 ? Double.POSITIVE_INFINITY : back.length(j);
      int count =
          Math.max(
              forthLength <= backLength ? forth : 0, backLength <= forthLength ? backwards : 0);
      merged.add(neighbour, count, Math.min(forthLength, backLength));
      i += forth;
      j += backwards;
    }
    merged.endVertex();
  }

  private int neighbourAt(int vertex, int position) {
    return position < start[vertex + 1] ? neighbours[position] : Integer.MAX_VALUE;
  }

  /** Counts a vertex's edges to one neighbour, from a position on. */
  int parallels(int vertex, int position, int neighbour) {
    int end = position;
    while (neighbourAt(vertex, end) == neighbour) {
      end++;
    }
    return end - position;
  }

  /**
   * Returns the graph of some vertices, numbered in their order. Each keeps the order of its edges.
   *
   * @param label each vertex's place in the order, or -1
   */
  Adjacency renumbered(int[] order, int[] label) {
    Adjacency part =
        new Adjacency(
            new int[order.length + 1],
            new int[edges()],
            lengths == null ? null : new double[edges()]);
    for (int place = 0; place < order.length; place++) {
      part.start[place + 1] = gather(order[place], label, part, part.start[place]);
    }
    return part;
  }

  private int gather(int vertex, int[] label, Adjacency part, int from) {
    int position = from;
    for (int k = start[vertex]; k < start[vertex + 1]; k++) {
      int neighbour = label[neighbours[k]];
      if (neighbour >= 0) {
        if (part.lengths != null) {
          part.lengths[position] = length(k);
        }
        part.neighbours[position++] = neighbour;
      }
    }
    return position;
  }

  /** Collects the edges of one vertex after another. */
  static final class Builder {
    private final int[] start;
    private int[] neighbours;
    private double @Nullable [] lengths;
    private int vertex;
    private int size;

    Builder(int vertices, long expectedEdges, boolean weighted) {
      start = new int[vertices + 1];
      neighbours = new int[(int) Math.min(MOST_EDGES, expectedEdges)];
      lengths = weighted ? new double[neighbours.length] : null;
    }

    void add(int neighbour, int parallels, double length) {
      if (parallels > neighbours.length - size) {
        grow((long) size + parallels);
      }
      for (int left = parallels; left > 0; left--) {
        if (lengths != null) {
          lengths[size] = length;
        }
        neighbours[size++] = neighbour;
      }
    }

    /** Adds single edges of length 1, for which there must be room. */
    void addAll(int[] others, int from, int to) {
      System.arraycopy(others, from, neighbours, size, to - from);
      size += to - from;
    }

    private void grow(long needed) {
      checkEdges(needed);
      neighbours = Arrays.copyOf(neighbours, (int) Math.min(MOST_EDGES, needed + size / 2));
      lengths = lengths == null ? null : Arrays.copyOf(lengths, neighbours.length);
    }

    static void checkEdges(long count) {
      if (count > MOST_EDGES) {
        throw new IllegalArgumentException("the graph has more than " + MOST_EDGES + " edges");
      }
    }

    void endVertex() {
      start[++vertex] = size;
    }

    Adjacency build() {
      return new Adjacency(start, neighbours, lengths);
    }
  }
}
