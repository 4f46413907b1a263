package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A smaller graph to order, in which twins are one node. Twins have the same neighbours, as the
 * displacements of a mesh's node do.
 */
final class Supervariables {
  /** With fewer twins than this share, copying the graph costs more than it saves. */
  private static final double MIN_SAVING = 0.1;

  /** A row is compared with so many earlier ones at most, which bounds the time. */
  private static final int MAX_PROBES = 4;

  final Graph graph;

  /** The unknowns of each node, or null if each unknown is its own node. */
  final @Nullable Groups groups;

  /** The unknowns in {@code last} stay single. */
  Supervariables(Graph unknowns, int[] last) {
    int n = unknowns.size();
    int[] leader = Ints.filled(n, NONE);
    for (int unknown : last) {
      leader[unknown] = unknown;
    }
    int twins = joinTwins(unknowns, leader);
    if (twins <= MIN_SAVING * n) {
      graph = unknowns;
      groups = null;
      return;
    }
    int count = 0;
    for (int i = 0; i < n; i++) {
      leader[i] = leader[i] == i ? count++ : leader[leader[i]];
    }
    groups = new Groups(leader, count);
    graph = quotient(unknowns, groups);
  }

  int nodeOf(int unknown) {
    return groups == null ? unknown : groups.groupOf[unknown];
  }

  /** Gives each unknown without a leader the first one that has the same list, itself included. */
  private static int joinTwins(Graph graph, int[] leader) {
    int bits = Math.min(30, Integer.SIZE + 1 - Integer.numberOfLeadingZeros(leader.length));
    int[] table = Ints.filled((1 << bits) + MAX_PROBES, NONE);
    int[] hashes = new int[leader.length];
    int twins = 0;
    for (int i = 0; i < leader.length; i++) {
      if (leader[i] == NONE) {
        hashes[i] = hash(graph, i);
        leader[i] = findOrEnter(graph, i, hashes, table, hashes[i] >>> (Integer.SIZE - bits));
        twins += leader[i] == i ? 0 : 1;
      }
    }
    return twins;
  }

  /** Three entries tell most lists apart, and spare a pass over the whole pattern. */
  private static int hash(Graph graph, int node) {
    int from = graph.start[node];
    int to = graph.start[node + 1];
    if (from == to) {
      return 0;
    }
    int[] list = graph.neighbours;
    int golden = 0x9E3779B9;
    int hash = ((to - from) * golden + list[from]) * golden + list[(from + to) >>> 1];
    return (hash * golden + list[to - 1]) * golden;
  }

  private static int findOrEnter(Graph graph, int node, int[] hashes, int[] table, int slot) {
    for (int probe = slot; probe < slot + MAX_PROBES; probe++) {
      int other = table[probe];
      if (other == NONE) {
        table[probe] = node;
        break;
      }
      if (hashes[other] == hashes[node] && areTwins(graph, node, other)) {
        return other;
      }
    }
    return node;
  }

  private static boolean areTwins(Graph graph, int a, int b) {
    int[] start = graph.start;
    int[] list = graph.neighbours;
    if (!Arrays.equals(list, start[a], start[a + 1], list, start[b], start[b + 1])) {
      return false;
    }
    int k = start[a];
    while (k < start[a + 1] && list[k] != b) {
      k++;
    }
    return k < start[a + 1];
  }

  private static Graph quotient(Graph unknowns, Groups groups) {
    int count = groups.count();
    int[] start = new int[count + 1];
    int[] weights = new int[count];
    int[] listedBy = Ints.filled(count, NONE);
    double kept = (double) count / unknowns.size();
    Ints lists = new Ints((int) (unknowns.entries() * kept * kept * 1.2));
    for (int node = 0; node < count; node++) {
      int first = groups.members[groups.start[node]];
      weights[node] = groups.size(node);
      listedBy[node] = node;
      addNeighbours(unknowns, first, groups.groupOf, listedBy, lists);
      start[node + 1] = lists.size;
    }
    return new Graph(start, lists.items, weights);
  }

  private static void addNeighbours(
      Graph unknowns, int unknown, int[] groupOf, int[] listedBy, Ints lists) {
    int node = groupOf[unknown];
    int[] neighbours = unknowns.neighbours;
    int[] items = lists.reserve(unknowns.degree(unknown));
    int size = lists.size;
    for (int k = unknowns.start[unknown], end = unknowns.start[unknown + 1]; k < end; k++) {
      int other = groupOf[neighbours[k]];
      items[size] = other;
      size += listedBy[other] == node ? 0 : 1;
      listedBy[other] = node;
    }
    lists.size = size;
  }
}
