package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;

/**
 * One domain in a numbering of its own, so that it stays in the cache. Its nodes are followed by
 * its halo: the border's nodes that it touches. No node lists itself.
 */
final class HaloGraph {
  /** The count of the domain's own nodes. */
  final int interior;

  final int size;

  /** For the domain's nodes their number in the whole graph; for the halo, the border's index. */
  final int[] names;

  final int[] weights;
  final int[] start;

  /** The neighbours, with room to spare at the end. */
  final int[] lists;

  /** Leaves {@code haloIndex}, which has an entry for each node of the border, all NONE again. */
  HaloGraph(Domains domains, int from, int to, int[] haloIndex) {
    Graph graph = domains.graph;
    int[] own = Arrays.copyOfRange(domains.layout.oldIndices(), from, to);
    interior = own.length;
    int[] ends = new int[interior + 1];
    Ints all = graph.listsOf(own, ends, 1.5);
    translate(all, domains.layout.newIndices(), from);
    Ints crossings = new Ints(0);
    tidyLists(domains, from, all.items, ends, crossings);
    all.size = ends[interior];

    Ints halo = new Ints(0);
    Groups byHalo = new Groups(numberHalo(crossings, all.items, haloIndex, halo), halo.size);
    size = interior + halo.size;
    names = Ints.joined(own, halo.toArray());
    int[] nodes = names.clone();
    start = Arrays.copyOf(ends, size + 1);
    for (int h = 0; h != halo.size; h++) {
      nodes[interior + h] = domains.layout.oldOf(domains.borderStart() + halo.items[h]);
      haloIndex[halo.items[h]] = NONE;
      start[interior + h + 1] = all.size + byHalo.start[h + 1];
    }
    weights = Ints.gathered(graph.weights, nodes);
    all.addAll(origins(crossings, byHalo.members));
    lists = all.items;
  }

  private static int[] origins(Ints crossings, int[] chosen) {
    int[] origins = new int[chosen.length];
    for (int k = 0; k != origins.length; k++) {
      origins[k] = crossings.items[2 * chosen[k]];
    }
    return origins;
  }

  private void tidyLists(Domains domains, int from, int[] items, int[] ends, Ints crossings) {
    for (int i = 0, k = 0; i != interior; i++) {
      int end = ends[i + 1];
      ends[i + 1] = tidyList(domains, from, i, items, k, end, ends[i], crossings);
      k = end;
    }
  }

  /** One loop over all lists lets many of its cache misses overlap. */
  private static void translate(Ints all, int[] placeOf, int from) {
    int[] items = all.items;
    for (int k = 0; k != all.size; k++) {
      items[k] = placeOf[items[k]] - from;
    }
  }

  /** An edge into the border is noted as its node and its position, and gets the border's index. */
  private int tidyList(
      Domains domains,
      int from,
      int node,
      int[] items,
      int first,
      int end,
      int to,
      Ints crossings) {
    int next = to;
    for (int k = first; k != end; k++) {
      int other = items[k];
      if (other < interior) {
        items[next] = other;
        next += Math.min(1, other ^ node);
      } else if (domains.graph.degree(domains.layout.oldOf(from + other)) <= domains.maxDegree) {
        crossings.add(node);
        crossings.add(next);
        items[next++] = other + from - domains.borderStart();
      }
    }
    return next;
  }

  private int[] numberHalo(Ints crossings, int[] items, int[] haloIndex, Ints halo) {
    int[] haloOfCrossing = new int[crossings.size / 2];
    for (int c = 0; c < haloOfCrossing.length; c++) {
      int position = crossings.items[2 * c + 1];
      int inBorder = items[position];
      if (haloIndex[inBorder] == NONE) {
        haloIndex[inBorder] = halo.size;
        halo.add(inBorder);
      }
      haloOfCrossing[c] = haloIndex[inBorder];
      items[position] = interior + haloIndex[inBorder];
    }
    return haloOfCrossing;
  }
}
