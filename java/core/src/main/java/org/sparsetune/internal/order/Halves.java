package org.sparsetune.internal.order;

import java.util.Arrays;

/**
 * The cheapest cut that lets two threads order a small mesh: a breadth-first search from a corner
 * stops when it has passed half of the entries, and its front is the separator. Without it, plane
 * meshes of 4,000 to 40,000 rows took 1.2 to 1.5 times as long to factorise on an AMD Zen 4.
 */
final class Halves {
  private static final int PASSED = 0;
  private static final int AHEAD = 1;
  private static final int FRONT = 2;

  /** The cube of the front's weight. */
  final double arithmetic;

  private final Groups sides;

  private final Graph graph;
  private final int[] side;
  private final int[] queue;
  private int queueEnd;

  Halves(Graph graph, int[] inner) {
    this.graph = graph;
    side = Ints.filled(graph.size(), Ints.NONE);
    queue = new int[inner.length + 1];
    for (int node : inner) {
      side[node] = AHEAD;
    }
    search(inner);
    sides = new Groups(side, 3);
    double front = 0;
    for (int m = sides.start[FRONT]; m < sides.members.length; m++) {
      front += graph.weights[sides.members[m]];
    }
    arithmetic = front * front * front;
  }

  /** The outer nodes end the border. */
  Domains domains(int[] outer) {
    return new Domains(graph, Ints.joined(sides.members, outer), Arrays.copyOf(sides.start, 3));
  }

  private void search(int[] inner) {
    long ahead = 0;
    int corner = inner[0];
    for (int node : inner) {
      ahead += work(node);
      corner = graph.degree(node) < graph.degree(corner) ? node : corner;
    }
    int next = 0;
    int counted = 0;
    for (int unseen = 0; ahead > 0; next++) {
      if (next == queueEnd) {
        while (side[corner] != AHEAD) {
          corner = inner[unseen++];
        }
        side[corner] = FRONT;
        queue[queueEnd++] = corner;
      }
      pass(queue[next]);
      ahead -= work(queue[next]);
      for (; counted < queueEnd; counted++) {
        ahead -= work(queue[counted]);
      }
    }
    for (; next < queueEnd; next++) {
      side[queue[next]] = touchesAhead(queue[next]) ? FRONT : PASSED;
    }
  }

  private int work(int node) {
    return graph.degree(node) + 1;
  }

  private void pass(int node) {
    side[node] = PASSED;
    for (int k = graph.start[node], end = graph.start[node + 1]; k < end; k++) {
      int other = graph.neighbours[k];
      if (side[other] == AHEAD) {
        side[other] = FRONT;
        queue[queueEnd++] = other;
      }
    }
  }

  private boolean touchesAhead(int node) {
    for (int k = graph.start[node]; k < graph.start[node + 1]; k++) {
      if (side[graph.neighbours[k]] == AHEAD) {
        return true;
      }
    }
    return false;
  }
}
