package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

/**
 * The nodes near a separator, or near a piece of one, as a graph of their own. Any cut through it
 * separates the part, and leaves enough weight on both sides. The heavier side is the source, and
 * the other the sink.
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

  /** Each node's distance from the separator, which is negative towards the source. */
  final Ints layers;

  final int[] weights;
  final int[] flags;
  final int[] start;
  final int[] neighbours;

  private final Part part;
  private final byte[] side;

  /** For each node of the part, 1 more than its number in the band, or 0. */
  private final int[] numbers;

  /** How much more weight the band may take from each side. It takes none from between. */
  private final long[] allowance = new long[3];

  /** The rest of the separator stays where it is. Takes zeros for the numbers, and leaves zeros. */
  Band(Separator separator, int[] piece, int depth, int[] numbers) {
    part = separator.part;
    side = separator.side;
    long[] sideWeight = separator.weight;
    this.numbers = numbers;
    this.depth = depth;
    sourceSide = sideWeight[0] > sideWeight[1] ? 0 : 1;
    members = new Ints(Math.min(side.length, (3 * depth + 1) * piece.length));
    layers = new Ints(members.items.length);
    for (int s = 0; s < 2; s++) {
      double least = MIN_SHARE * (sideWeight[0] + sideWeight[1]);
      double whole = Math.max(sideWeight[s] - least, sideWeight[s] / 16.0);
      allowance[s] = (long) (whole * piece.length / separator.nodes.size);
    }
    grow(piece);
    int[] indices = members.toArray();
    weights = Ints.gathered(part.weights, indices);
    flags = new int[size()];
    start = new int[size() + 1];
    neighbours = part.graph.listsOf(Ints.gathered(part.nodes, indices), start, 1).items;
    for (int b = 0, from = 0; b != flags.length; b++) {
      int to = start[b + 1];
      translate(b, from, to);
      from = to;
    }
    for (int index : indices) {
      numbers[index] = 0;
    }
  }

  int size() {
    return members.size;
  }

  private void grow(int[] piece) {
    for (int index : piece) {
      admit(index, 0);
    }
    for (int b = 0; b != members.size && Math.abs(layers.items[b]) < depth; b++) {
      admitNeighbours(part.nodes[members.items[b]], Math.abs(layers.items[b]) + 1);
    }
  }

  private void admit(int index, int layer) {
    members.add(index);
    layers.add(layer);
    numbers[index] = members.size;
  }

  private void admitNeighbours(int node, int distance) {
    Graph graph = part.graph;
    for (int k = graph.start[node], end = graph.start[node + 1]; k != end; k++) {
      int index = part.indices[graph.neighbours[k]];
      if (index != NONE
          && numbers[index] == 0
          && (allowance[side[index]] -= part.weights[index]) >= 0) {
        admit(index, side[index] == sourceSide ? -distance : distance);
      }
    }
  }

  /** Keeps a node's neighbours in the band, and flags the sides of the others. */
  private void translate(int b, int from, int to) {
    int[] lists = neighbours;
    int[] indices = part.indices;
    int size = start[b];
    int ends = 0;
    for (int k = from; k != to; k++) {
      int index = indices[lists[k]];
      if (index != NONE) {
        int other = numbers[index] - 1;
        lists[size] = other;
        size += ~other >>> 31;
        ends |= (AT_SOURCE << (side[index] ^ sourceSide)) & (other >> 31);
      }
    }
    start[b + 1] = size;
    flags[b] = ends & (AT_SOURCE | AT_SINK);
  }
}
