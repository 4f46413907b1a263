package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Partition;

/**
 * A smaller graph to order, in which twins are one node. Twins have the same neighbours, as the
 * displacements of a mesh's node do.
 */
final class Supervariables {
  /** With fewer twins than this share, copying the graph costs more than it saves. */
  private static final double MIN_SAVING = 0.1;

  /** A row is compared with so many earlier ones at most, which bounds the time. */
  private static final int MAX_PROBES = 4;

  /** One row in so many tells whether there are enough twins to look for. */
  private static final int SAMPLE_STEP = 61;

  private static final int MIN_SAMPLE = 200;

  final Graph graph;

  /** The unknowns of each node, or null if each unknown is its own node. */
  final @Nullable Groups groups;

  /** The unknowns in {@code last} stay single. */
  Supervariables(Graph unknowns, int[] last, int threads) {
    groups = hasManyTwins(unknowns) ? groupTwins(unknowns, last, threads) : null;
    graph = groups == null ? unknowns : quotient(unknowns, groups, threads);
  }

  private static boolean hasManyTwins(Graph graph) {
    int sample = Math.min(graph.size(), Math.max(MIN_SAMPLE, graph.size() / SAMPLE_STEP));
    SplittableRandom random = new SplittableRandom(1);
    int twins = 0;
    for (int k = 0; k < sample; k++) {
      int node = sample == graph.size() ? k : random.nextInt(graph.size());
      twins += earlierTwin(graph, node) == NONE ? 0 : 1;
    }
    return twins > MIN_SAVING * sample;
  }

  private static Groups groupTwins(Graph graph, int[] last, int threads) {
    int[] twin = new int[graph.size()];
    graph.ranges(threads).each(i -> twin[i] = earlierTwin(graph, i));
    boolean[] isSingle = new boolean[twin.length];
    for (int unknown : last) {
      isSingle[unknown] = true;
    }
    int count = 0;
    for (int i = 0; i < twin.length; i++) {
      twin[i] = twin[i] == NONE || isSingle[i] || isSingle[twin[i]] ? count++ : twin[twin[i]];
    }
    return new Groups(twin, count);
  }

  /** Twins list themselves and each other, and mostly follow each other. */
  private static int earlierTwin(Graph graph, int node) {
    int[] start = graph.start;
    int[] list = graph.neighbours;
    int from = start[node];
    int to = start[node + 1];
    int own = from;
    while (own < to && list[own] != node) {
      own++;
    }
    int probes = 0;
    for (int k = own - 1; own < to && k >= from && probes < MAX_PROBES; k--) {
      int other = list[k];
      if (other < node
          && start[other + 1] - start[other] == to - from
          && list[start[other]] == list[from]
          && list[start[other + 1] - 1] == list[to - 1]) {
        if (Arrays.equals(list, from, to, list, start[other], start[other + 1])) {
          return other;
        }
        probes++;
      }
    }
    return NONE;
  }

  private static Graph quotient(Graph unknowns, Groups groups, int threads) {
    int count = groups.count();
    int[] weights = new int[count];
    // A list holds all members of a group or none, so the first of them stands for it.
    int[] standsFor = Ints.filled(unknowns.size(), NONE);
    for (int node = 0; node < count; node++) {
      standsFor[groups.members[groups.start[node]]] = node;
      weights[node] = groups.size(node);
    }
    Partition ranges =
        new Partition(count, node -> (long) node * unknowns.entries() / unknowns.size(), threads);
    return Graph.ofLists(
        ranges,
        weights,
        unknowns.meanDegree() * count / unknowns.size(),
        () ->
            (node, lists) ->
                addNeighbours(unknowns, groups.members[groups.start[node]], standsFor, lists));
  }

  private static void addNeighbours(Graph unknowns, int unknown, int[] standsFor, Ints lists) {
    int[] neighbours = unknowns.neighbours;
    int[] items = lists.reserve(unknowns.degree(unknown));
    int size = lists.size;
    for (int k = unknowns.start[unknown], end = unknowns.start[unknown + 1]; k < end; k++) {
      int other = neighbours[k];
      items[size] = standsFor[other];
      size += items[size] == NONE || other == unknown ? 0 : 1;
    }
    lists.size = size;
  }
}
