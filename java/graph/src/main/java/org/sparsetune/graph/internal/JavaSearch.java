package org.sparsetune.graph.internal;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Brandes' algorithm from one source at a time, in Java. A path count is a double and a further
 * exponent, since those of a large grid pass 10^1000.
 */
final class JavaSearch {
  /** Lengths tie if they differ by under 1e-10 of their sum, as in igraph. */
  private static final double TIE = 1 + 2e-10;

  private static final int EXPONENT_BITS = 500;
  private static final double CARRY = Math.scalb(1.0, EXPONENT_BITS);

  private record Queued(double distance, int vertex) {}

  private final Adjacency edges;
  private final boolean scalesByDistance;
  private final double @Nullable [] sizes;
  private final double[] distances;
  private final double[] paths;
  private final int[] exponents;
  private final double[] dependencies;

  /** The vertices that are reached, the nearest first. */
  private final int[] order;

  // The edges on shortest paths, each after all that lead to it.
  private final int[] tails;
  private final int[] positions;

  private int reached;
  private int arcs;

  JavaSearch(Graph graph, boolean scalesByDistance) {
    this.scalesByDistance = scalesByDistance;
    edges = graph.out;
    sizes = graph.sizes;
    distances = new double[edges.vertices()];
    paths = new double[edges.vertices()];
    exponents = new int[edges.vertices()];
    dependencies = new double[edges.vertices()];
    order = new int[edges.vertices()];
    tails = new int[edges.edges()];
    positions = new int[edges.edges()];
    Arrays.fill(distances, Double.POSITIVE_INFINITY);
  }

  void add(int source, double weight, Tallies tallies) {
    reached = 0;
    arcs = 0;
    distances[source] = 0;
    paths[source] = 1;
    if (edges.lengths == null) {
      searchByHops(source);
    } else {
      searchByLengths(source);
    }
    countPaths();
    sharePaths(tallies);
    for (int i = 0; i < reached; i++) {
      int vertex = order[i];
      if (vertex != source) {
        tally(vertex, weight, tallies);
      }
      distances[vertex] = Double.POSITIVE_INFINITY;
      paths[vertex] = 0;
      exponents[vertex] = 0;
      dependencies[vertex] = 0;
    }
  }

  private void searchByHops(int source) {
    order[reached++] = source;
    for (int next = 0; next < reached; next++) {
      int vertex = order[next];
      double further = distances[vertex] + 1;
      for (int k = edges.start[vertex]; k < edges.start[vertex + 1]; k++) {
        int head = edges.neighbours[k];
        if (distances[head] > further) {
          distances[head] = further;
          order[reached++] = head;
        }
        if (distances[head] == further) {
          list(vertex, k);
        }
      }
    }
  }

  private void searchByLengths(int source) {
    BitSet settled = new BitSet();
    PriorityQueue<Queued> queue = new PriorityQueue<>(Comparator.comparingDouble(Queued::distance));
    for (Queued next = new Queued(0, source); next != null; next = queue.poll()) {
      int vertex = next.vertex();
      if (settled.get(vertex)) {
        continue;
      }
      settled.set(vertex);
      order[reached++] = vertex;
      for (int k = edges.start[vertex]; k < edges.start[vertex + 1]; k++) {
        int head = edges.neighbours[k];
        double length = distances[vertex] + edges.length(k);
        if (length < distances[head]) {
          distances[head] = length;
          queue.add(new Queued(length, head));
        }
        if (!settled.get(head)) {
          list(vertex, k);
        }
      }
    }
    int tried = arcs;
    arcs = 0;
    for (int i = 0; i < tried; i++) {
      if (distances[tails[i]] + edges.length(positions[i])
          <= distances[edges.neighbours[positions[i]]] * TIE) {
        list(tails[i], positions[i]);
      }
    }
  }

  private void list(int tail, int position) {
    tails[arcs] = tail;
    positions[arcs++] = position;
  }

  private void countPaths() {
    for (int i = 0; i < arcs; i++) {
      int tail = tails[i];
      int head = edges.neighbours[positions[i]];
      if (paths[tail] > CARRY) {
        paths[tail] /= CARRY;
        exponents[tail]++;
      }
      int larger = Math.max(exponents[tail], exponents[head]);
      paths[head] =
          scaled(paths[head], exponents[head] - larger)
              + scaled(paths[tail], exponents[tail] - larger);
      exponents[head] = larger;
    }
  }

  private void sharePaths(Tallies tallies) {
    boolean scoresEdges = tallies.wants(Tally.EDGE);
    for (int i = arcs - 1; i >= 0; i--) {
      int tail = tails[i];
      int head = edges.neighbours[positions[i]];
      double share = scaled(paths[tail] / paths[head], exponents[tail] - exponents[head]);
      double own = sizes == null ? 1 : sizes[head];
      double flow = share * ((scalesByDistance ? own / distances[head] : own) + dependencies[head]);
      dependencies[tail] += flow;
      if (scoresEdges) {
        tallies.add(
            Tally.EDGE,
            positions[i],
            scalesByDistance ? flow * (distances[tail] + distances[head]) : flow);
      }
    }
  }

  private static double scaled(double value, int exponent) {
    return exponent == 0 ? value : Math.scalb(value, EXPONENT_BITS * Math.max(exponent, -4));
  }

  private void tally(int vertex, double weight, Tallies tallies) {
    tallies.add(
        Tally.VERTEX,
        vertex,
        weight * dependencies[vertex] * (scalesByDistance ? 2 * distances[vertex] : 1));
    if (tallies.wants(Tally.REACH)) {
      tallies.add(Tally.REACH, vertex, 1);
      tallies.add(Tally.DISTANCE, vertex, distances[vertex]);
      tallies.add(Tally.HARMONIC, vertex, 1 / distances[vertex]);
    }
  }
}
