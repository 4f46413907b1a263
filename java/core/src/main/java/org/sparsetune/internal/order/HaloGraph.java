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
    int[] nodes = domains.layout.oldIndices();
    interior = to - from;
    long entries = 0;
    for (int place = from; place < to; place++) {
      entries += graph.degree(nodes[place]);
    }
    Ints all = new Ints((int) Math.min(entries + entries / 2, Integer.MAX_VALUE - 8));
    Ints halo = new Ints(0);
    Ints crossings = new Ints(0);
    int[] ends = new int[interior + 1];
    for (int i = 0; i < interior; i++) {
      int node = nodes[from + i];
      System.arraycopy(graph.neighbours, graph.start[node], all.items, ends[i], graph.degree(node));
      ends[i + 1] = ends[i] + graph.degree(node);
    }
    all.size = ends[interior];
    translate(all, domains.layout.newIndices(), from);
    for (int i = 0, k = 0; i < interior; i++) {
      int end = ends[i + 1];
      ends[i + 1] = tidyList(domains, from, i, all.items, k, end, ends[i], crossings);
      k = end;
    }
    all.size = ends[interior];
    int[] haloOfCrossing = numberHalo(crossings, all.items, haloIndex, halo);
    size = interior + halo.size;
    names = new int[size];
    weights = new int[size];
    for (int i = 0; i < interior; i++) {
      names[i] = nodes[from + i];
      weights[i] = graph.weights[names[i]];
    }
    Groups byHalo = new Groups(haloOfCrossing, halo.size);
    start = Arrays.copyOf(ends, size + 1);
    for (int h = 0; h < halo.size; h++) {
      names[interior + h] = halo.items[h];
      weights[interior + h] = graph.weights[nodes[domains.borderStart() + halo.items[h]]];
      haloIndex[halo.items[h]] = NONE;
      start[interior + h + 1] = all.size + byHalo.start[h + 1];
    }
    lists = all.reserve(byHalo.members.length);
    for (int k = 0; k < byHalo.members.length; k++) {
      lists[all.size + k] = crossings.items[2 * byHalo.members[k]];
    }
  }

  /** One loop over all lists lets many of its cache misses overlap. */
  private static void translate(Ints all, int[] placeOf, int from) {
    int[] items = all.items;
    for (int k = 0; k < all.size; k++) {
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
    for (int k = first; k < end; k++) {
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
