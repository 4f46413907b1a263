package org.sparsetune.spark.internal.multigrid;

import java.util.Arrays;

/**
 * Groups nodes into the nodes of the coarse level. Each aggregate grows breadth first along strong
 * connections, and the next starts at the edge of those before, so that they pack closely.
 */
final class Aggregates {
  static final int NONE = -1;

  /** The share of both ends' strongest connections from which a connection is strong. */
  private static final double STRONG = 0.1;

  /** An aggregate that stops at this share of its size joins a neighbour, if it can. */
  private static final double SMALL = 0.25;

  /** Each node's aggregate, or {@link #NONE} if it has no connections. */
  final int[] of;

  final int nodeSize;
  int count;

  Aggregates(Connections connections, int size) {
    nodeSize = connections.nodeSize;
    of = new int[connections.nodes];
    Arrays.fill(of, NONE);
    Growth growth = new Growth(connections, size);
    for (int node = 0; node < of.length; node++) {
      growth.spreadFrom(node);
    }
  }

  /** Returns each row's column in P, or {@link #NONE}. */
  int[] coarseUnknowns() {
    int[] unknowns = new int[of.length * nodeSize];
    Arrays.setAll(
        unknowns,
        i -> of[i / nodeSize] == NONE ? NONE : of[i / nodeSize] * nodeSize + i % nodeSize);
    return unknowns;
  }

  private final class Growth {
    private final Connections connections;
    private final int[] members;
    private final int[] seeds;
    private final boolean[] isSeed;
    private int seedsUsed;
    private int seedsFound;

    Growth(Connections connections, int size) {
      this.connections = connections;
      members = new int[size];
      seeds = new int[connections.nodes];
      isSeed = new boolean[connections.nodes];
    }

    void spreadFrom(int node) {
      offerSeed(node);
      while (seedsUsed < seedsFound) {
        int seed = seeds[seedsUsed++];
        if (isWaiting(seed)) {
          grow(seed);
        }
      }
    }

    private boolean isWaiting(int node) {
      return of[node] == NONE && connections.strength(node, 0) > 0;
    }

    private void offerSeed(int node) {
      if (!isSeed[node] && isWaiting(node)) {
        isSeed[node] = true;
        seeds[seedsFound++] = node;
      }
    }

    private void grow(int seed) {
      int size = 0;
      members[size++] = seed;
      of[seed] = count;
      int nearest = NONE;
      double nearestStrength = 0;
      for (int k = 0; k < size; k++) {
        int node = members[k];
        for (int rank = 0;
            rank < Connections.EACH && connections.strength(node, rank) > 0;
            rank++) {
          int other = connections.neighbour(node, rank);
          double strength = connections.strength(node, rank);
          boolean holdsNode = strength >= STRONG * connections.strength(node, 0);
          if (of[other] != NONE) {
            if (of[other] != count && holdsNode && strength > nearestStrength) {
              nearest = of[other];
              nearestStrength = strength;
            }
          } else if (size < members.length
              && holdsNode
              && isWaiting(other)
              && strength >= STRONG * connections.strength(other, 0)) {
            members[size++] = other;
            of[other] = count;
          } else {
            offerSeed(other);
          }
        }
      }
      if (size < SMALL * members.length && nearest != NONE) {
        for (int k = 0; k < size; k++) {
          of[members[k]] = nearest;
        }
      } else {
        count++;
      }
    }
  }
}
