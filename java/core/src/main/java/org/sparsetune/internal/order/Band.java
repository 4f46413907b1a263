package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

/**
 * The nodes near a separator, as a graph of their own. Any cut through it separates the part, and
 * leaves enough weight on both sides. The heavier side is the source, and the other the sink.
 */
final class Band {
  /** A cut through the band leaves each side this share of the weight, if it had it before. */
  static final double MIN_SHARE = 0.35;

  /** Flags for a node that has a neighbour outside the band, on that side. */
  static final int AT_SOURCE = 1;

  static final int AT_SINK = 2;

  final int sourceSide;
  final int depth;

  /** Each node's index in the part. */
  final Ints members;

  final Ints weights;

  /** Each node's distance from the separator, which is negative towards the source. */
  final Ints layers;

  final Ints flags;
  final Ints start;
  final Ints neighbours;

  private final Part part;
  private final byte[] side;

  /** For each node of the part, 1 more than its number in the band, or 0. */
  private final int[] numbers;

  /** How much more weight the band may take from each side. */
  private final long[] allowance = new long[2];

  Band(Part part, byte[] side, long[] sideWeight, Ints separator, int depth) {
    this.part = part;
    this.side = side;
    this.depth = depth;
    sourceSide = sideWeight[0] > sideWeight[1] ? 0 : 1;
    int expected = Math.min(side.length, (3 * depth + 1) * separator.size);
    members = new Ints(expected);
    weights = new Ints(expected);
    layers = new Ints(expected);
    flags = new Ints(expected);
    start = new Ints(expected + 1);
    neighbours = new Ints((int) (expected * part.graph.meanDegree()));
    numbers = new int[side.length];
    for (int s = 0; s < 2; s++) {
      double least = MIN_SHARE * (sideWeight[0] + sideWeight[1]);
      allowance[s] = (long) Math.max(sideWeight[s] - least, sideWeight[s] / 16.0);
    }
    for (int i = 0; i < separator.size; i++) {
      admit(separator.items[i], 0);
    }
    start.add(0);
    for (int b = 0; b < members.size; b++) {
      list(b);
    }
  }

  int size() {
    return members.size;
  }

  private int admit(int index, int layer) {
    members.add(index);
    weights.add(part.weight(index));
    layers.add(layer);
    numbers[index] = members.size;
    return members.size - 1;
  }

  private void list(int b) {
    Graph graph = part.graph;
    int node = part.node(members.items[b]);
    int distance = Math.abs(layers.items[b]) + 1;
    int[] items = neighbours.reserve(graph.degree(node));
    int size = neighbours.size;
    int ends = 0;
    for (int k = graph.start[node], end = graph.start[node + 1]; k < end; k++) {
      int index = part.indexOf(graph.neighbours[k]);
      if (index >= 0) {
        int other = numbers[index] - 1;
        if (other == NONE && distance <= depth) {
          other = admitIfAllowed(index, distance);
        }
        if (other != NONE) {
          items[size++] = other;
        } else {
          ends |= side[index] == sourceSide ? AT_SOURCE : AT_SINK;
        }
      }
    }
    neighbours.size = size;
    start.add(size);
    flags.add(ends);
  }

  private int admitIfAllowed(int index, int distance) {
    allowance[side[index]] -= part.weight(index);
    if (allowance[side[index]] < 0) {
      return NONE;
    }
    return admit(index, side[index] == sourceSide ? -distance : distance);
  }
}
