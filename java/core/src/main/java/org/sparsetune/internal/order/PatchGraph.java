package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.DissectionTuning.TUNING;
import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

/**
 * A graph whose nodes are patches of a finer one. A patch weighs as much as its members, and an
 * edge counts the edges that it stands for. No patch lists itself.
 */
final class PatchGraph {
  /** The patches that one task of a contraction lists. */
  private static final int PATCHES_PER_TASK = 64;

  /** Pairing has stalled if it leaves more than this share of the patches. */
  static final double MAX_PAIRED_SHARE = 0.9;

  final int[] start;
  final int[] neighbours;
  final int[] edgeWeights;
  final int[] weights;

  /** The weight of all of each patch's edges. */
  final int[] edgeTotals;

  /** A coarser graph that the bisections of all parts share, or null if each pairs for itself. */
  @Nullable PatchGraph coarser;

  /** The patch of the coarser graph that each one lies in. */
  int[] coarserPatch = {};

  private PatchGraph(int[] start, int[] neighbours, int[] edgeWeights, int[] weights) {
    this.start = start;
    this.neighbours = neighbours;
    this.edgeWeights = edgeWeights;
    this.weights = weights;
    edgeTotals = new int[weights.length];
  }

  int size() {
    return weights.length;
  }

  /** Contracts a graph, without the nodes that are in no patch. */
  static PatchGraph of(Graph graph, Groups patches, int threads) {
    return new Contraction(graph.start, graph.neighbours, null, graph.weights, patches)
        .run(threads);
  }

  PatchGraph contract(Groups groups, int threads) {
    return new Contraction(start, neighbours, edgeWeights, weights, groups).run(threads);
  }

  /** Gives a large graph its chain of coarser ones. */
  void coarsen(SplittableRandom random, int threads) {
    if (size() > TUNING.minSharedSize()) {
      Groups pairs = pairs((int) (8L * totalWeight() / TUNING.minSharedSize()), random);
      if (pairs.count() < MAX_PAIRED_SHARE * size()) {
        coarserPatch = pairs.groupOf;
        coarser = contract(pairs, threads);
        coarser.coarsen(random, threads);
      }
    }
  }

  int totalWeight() {
    int sum = 0;
    for (int weight : weights) {
      sum += weight;
    }
    return sum;
  }

  /** Pairs patches along heavy edges, light ones by preference, up to a weight. */
  Groups pairs(int maxWeight, SplittableRandom random) {
    int n = size();
    int[] pairOf = Ints.filled(n, NONE);
    int count = 0;
    for (int i = 0, patch = random.nextInt(n); i < n; i++, patch = patch + 1 == n ? 0 : patch + 1) {
      if (pairOf[patch] == NONE) {
        pairOf[mate(patch, maxWeight - weights[patch], pairOf)] = count;
        pairOf[patch] = count++;
      }
    }
    return new Groups(pairOf, count);
  }

  private int mate(int patch, int maxWeight, int[] pairOf) {
    int mate = patch;
    float best = 0;
    for (int k = start[patch]; k < start[patch + 1]; k++) {
      int other = neighbours[k];
      if (pairOf[other] == NONE && weights[other] <= maxWeight) {
        float rating = (float) edgeWeights[k] * edgeWeights[k] / weights[other];
        if (rating > best) {
          best = rating;
          mate = other;
        }
      }
    }
    return mate;
  }

  /**
   * Gathers the patches that have a load into compact pieces of about one size. Each piece grows
   * breadth first, from a patch beside an earlier piece. It uses the loads up.
   *
   * @param seeds all those patches, in any order and with any repeats
   */
  int[] pieces(int[] load, int size, int[] seeds, int firstSeed) {
    int[] pieceOf = new int[size()];
    Ints waiting = new Ints(0);
    Ints queue = new Ints(0);
    for (int unseen = 0, next = 0, done = 0; unseen < seeds.length; queue.size = 0) {
      queue.add(
          next < waiting.size
              ? waiting.items[next++]
              : seeds[(firstSeed + unseen++) % seeds.length]);
      for (int i = 0, piece = done / size; i < queue.size; i++) {
        int patch = queue.items[i];
        if (load[patch] > 0 && done / size > piece) {
          waiting.add(patch);
        } else if (load[patch] > 0) {
          pieceOf[patch] = piece;
          done += load[patch];
          load[patch] = 0;
          queue.addAll(Arrays.copyOfRange(neighbours, start[patch], start[patch + 1]));
        }
      }
    }
    return pieceOf;
  }

  /**
   * Returns what is left on one side of a separator. The edges of a patch that was cut shrink with
   * its weight, which spares a pass over the fine graph.
   *
   * @param kept the weight that each patch has on that side
   * @param newIndex is given each patch's number in the result
   */
  PatchGraph restrict(int[] kept, int[] newIndex) {
    int count = 0;
    int entries = 0;
    for (int patch = 0; patch < size(); patch++) {
      newIndex[patch] = kept[patch] == 0 ? NONE : count++;
      entries += kept[patch] == 0 ? 0 : start[patch + 1] - start[patch];
    }
    PatchGraph part =
        new PatchGraph(new int[count + 1], new int[entries], new int[entries], new int[count]);
    for (int patch = 0; patch < size(); patch++) {
      if (kept[patch] > 0) {
        copyRestricted(patch, kept, newIndex, part);
      }
    }
    if (coarser != null && count > TUNING.minSharedSize()) {
      restrictCoarser(coarser, kept, part);
    }
    return part;
  }

  private void restrictCoarser(PatchGraph whole, int[] kept, PatchGraph part) {
    int[] keptThere = Ints.sums(kept, coarserPatch, whole.size());
    int[] newIndex = new int[whole.size()];
    part.coarser = whole.restrict(keptThere, newIndex);
    part.coarserPatch = new int[part.size()];
    for (int patch = 0, next = 0; patch < kept.length; patch++) {
      if (kept[patch] > 0) {
        part.coarserPatch[next++] = newIndex[coarserPatch[patch]];
      }
    }
  }

  private void copyRestricted(int patch, int[] kept, int[] newIndex, PatchGraph part) {
    int index = newIndex[patch];
    int next = part.start[index];
    float share = (float) kept[patch] / weights[patch];
    for (int k = start[patch]; k < start[patch + 1]; k++) {
      int other = neighbours[k];
      if (kept[other] > 0) {
        float least = Math.min(share, (float) kept[other] / weights[other]);
        part.neighbours[next] = newIndex[other];
        part.edgeWeights[next] = Math.max(1, (int) (edgeWeights[k] * least));
        part.edgeTotals[index] += part.edgeWeights[next++];
      }
    }
    part.start[index + 1] = next;
    part.weights[index] = kept[patch];
  }

  /** Lists each group's neighbours, a range of groups to a task. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Contraction(
      int[] start, int[] neighbours, int @Nullable [] edgeWeights, int[] weights, Groups groups) {

    PatchGraph run(int threads) {
      int count = groups.count();
      int[] ends = new int[count + 1];
      int[] sums = new int[count];
      Ints[] lists = new Ints[Math.ceilDiv(count, PATCHES_PER_TASK)];
      Scratch<int[]> tallies = new Scratch<>(threads, () -> new int[count + 1]);
      Workers.run(
          (task, member) -> lists[task] = listRange(task, tallies.of(member), ends, sums),
          0,
          lists.length,
          threads);
      Ints.accumulate(ends);
      PatchGraph coarse = new PatchGraph(ends, new int[ends[count]], new int[ends[count]], sums);
      Workers.run(
          (task, _) -> unpack(lists[task], task * PATCHES_PER_TASK, coarse),
          0,
          lists.length,
          threads);
      return coarse;
    }

    private static void unpack(Ints list, int first, PatchGraph coarse) {
      for (int patch = first, next = 0; next < list.size; patch++) {
        for (int k = coarse.start[patch]; k != coarse.start[patch + 1]; k++) {
          coarse.neighbours[k] = list.items[next++];
          coarse.edgeWeights[k] = list.items[next++];
          coarse.edgeTotals[patch] += coarse.edgeWeights[k];
        }
      }
    }

    /**
     * Returns each edge's end and weight. A group is tallied one place on, so that NONE has one.
     */
    private Ints listRange(int task, int[] tally, int[] lengths, int[] sums) {
      int from = task * PATCHES_PER_TASK;
      int to = Math.min(from + PATCHES_PER_TASK, groups.count());
      Ints edges = new Ints(16 * (to - from));
      Ints met = new Ints(0);
      for (int group = from; group < to; group++) {
        sums[group] = tallyGroup(group, tally, met);
        lengths[group + 1] = listGroup(group, tally, met, edges);
      }
      return edges;
    }

    /** Returns the group's weight. */
    private int tallyGroup(int group, int[] tally, Ints met) {
      int weight = 0;
      for (int m = groups.start[group]; m != groups.start[group + 1]; m++) {
        weight += weights[groups.members[m]];
        tallyEdges(groups.members[m], tally, met);
      }
      return weight;
    }

    /** Clears the tally, and returns how many edges it held. */
    private static int listGroup(int group, int[] tally, Ints met, Ints edges) {
      int[] items = edges.reserve(2 * met.size);
      int first = edges.size;
      for (int i = 0; i != met.size; i++) {
        int other = met.items[i] - 1;
        if (other != NONE && other != group) {
          items[edges.size++] = other;
          items[edges.size++] = tally[other + 1];
        }
        tally[other + 1] = 0;
      }
      met.size = 0;
      return (edges.size - first) / 2;
    }

    private void tallyEdges(int node, int[] tally, Ints met) {
      int[] groupOf = groups.groupOf;
      int[] items = met.reserve(start[node + 1] - start[node]);
      int size = met.size;
      for (int k = start[node], end = start[node + 1]; k != end; k++) {
        int place = groupOf[neighbours[k]] + 1;
        int before = tally[place];
        items[size] = place;
        size += (before - 1) >>> 31;
        tally[place] = before + (edgeWeights == null ? 1 : edgeWeights[k]);
      }
      met.size = size;
    }
  }
}
