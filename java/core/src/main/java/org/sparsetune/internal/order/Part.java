package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.DissectionTuning.TUNING;
import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.sparsetune.internal.runtime.Scratch;

/**
 * Some nodes of a graph that separators have cut off from all others, and their patches. The parts
 * of a dissection share one array for their nodes' indices, of which each writes only its own.
 */
final class Part {

  final Graph graph;
  final Thread caller;
  final int[] nodes;
  final int[] weights;

  /** The patch of each of {@link #nodes}. */
  final int[] patchOf;

  final PatchGraph patches;

  /** For each node of the graph its index in its part, or NONE if it lies in the border. */
  final int[] indices;

  /** For each thread, a zero for each node. */
  final Scratch<int[]> zeros;

  private Part(
      Graph graph,
      Thread caller,
      int[] nodes,
      int[] weights,
      int[] patchOf,
      PatchGraph patches,
      int[] indices,
      Scratch<int[]> zeros) {
    this.zeros = zeros;
    this.graph = graph;
    this.caller = caller;
    this.nodes = nodes;
    this.weights = weights;
    this.patchOf = patchOf;
    this.patches = patches;
    this.indices = indices;
  }

  /** Returns the part that a dissection starts with. */
  static Part of(Graph graph, int[] nodes, int threads) {
    int[] indices = Ints.numbering(nodes, Ints.filled(graph.size(), NONE));
    int patchSize = Math.max(TUNING.minPatchSize(), nodes.length / TUNING.minPatches());
    Scratch<int[]> zeros = new Scratch<>(threads, () -> new int[nodes.length]);
    Part whole = of(graph, Thread.currentThread(), nodes, indices, zeros, patchSize, threads);
    whole.patches.coarsen(new SplittableRandom(1), threads);
    return whole;
  }

  private static Part of(
      Graph graph,
      Thread caller,
      int[] nodes,
      int[] indices,
      Scratch<int[]> zeros,
      int patchSize,
      int threads) {
    Groups groups = Patches.of(graph, nodes, patchSize, threads);
    int[] weights = Ints.gathered(graph.weights, nodes);
    int[] patchOf = Ints.gathered(groups.groupOf, nodes);
    PatchGraph patches = PatchGraph.of(graph, groups, threads);
    return new Part(graph, caller, nodes, weights, patchOf, patches, indices, zeros);
  }

  /** Returns the same part with each node as its own patch. */
  Part withoutPatches() {
    return of(graph, caller, nodes, indices, zeros, 1, 1);
  }

  int size() {
    return nodes.length;
  }

  /** Returns a finished search from one of its nodes, by their indices. */
  LevelSearch searchFrom(int root) {
    LevelSearch search = new LevelSearch(nodes.length);
    search.reach(root);
    while (!search.isDone()) {
      search.visitLevel(index -> reachNeighbours(nodes[index], search));
    }
    return search;
  }

  private void reachNeighbours(int node, LevelSearch search) {
    for (int k = graph.start[node]; k < graph.start[node + 1]; k++) {
      int other = indices[graph.neighbours[k]];
      if (other != NONE) {
        search.reach(other);
      }
    }
  }

  /** Returns the nodes on one side. This part must not be searched afterwards. */
  Part side(byte[] sides, int side) {
    int[] chosen = onSide(sides, side);
    int[] own = Ints.gathered(nodes, chosen);
    int[] ownWeights = Ints.gathered(weights, chosen);
    int[] oldPatch = Ints.gathered(patchOf, chosen);
    int[] newPatch = new int[patches.size()];
    PatchGraph restricted =
        patches.restrict(Ints.sums(ownWeights, oldPatch, patches.size()), newPatch);
    Ints.numbering(own, indices);
    return new Part(
        graph,
        caller,
        own,
        ownWeights,
        Ints.gathered(newPatch, oldPatch),
        restricted,
        indices,
        zeros);
  }

  private static int[] onSide(byte[] sides, int side) {
    int[] chosen = new int[sides.length];
    int count = 0;
    for (int i = 0; i != sides.length; i++) {
      chosen[count] = i;
      count += ((sides[i] ^ side) - 1) >>> 31;
    }
    return Arrays.copyOf(chosen, count);
  }

  /** Moves the nodes with some indices to the border, and returns them. */
  int[] remove(int[] separator) {
    int[] removed = Ints.gathered(nodes, separator);
    for (int node : removed) {
      indices[node] = NONE;
    }
    return removed;
  }
}
