package org.sparsetune.spark;

import java.util.Arrays;

/**
 * Groups nodes into the nodes of the coarse level. Each aggregate grows breadth first along strong
 * ties, and the next starts at the edge of those before, so that they pack closely.
 */
final class Aggregates {
  static final int NONE = -1;

  /** The share of both ends' strongest pulls from which a tie is strong. */
  private static final double STRONG = 0.1;

  /** An aggregate that stops at this share of its size joins a neighbour, if it can. */
  private static final double SMALL = 0.25;

  /** Each node's aggregate, or {@link #NONE} if it has no ties. */
  final int[] of;

  final int side;
  int count;

  Aggregates(Ties ties, int size) {
    side = ties.side;
    of = new int[ties.nodes];
    Arrays.fill(of, NONE);
    Growth growth = new Growth(ties, size);
    for (int node = 0; node < of.length; node++) {
      growth.spreadFrom(node);
    }
  }

  /** Returns each row's column in P, or {@link #NONE}. */
  int[] coarseUnknowns() {
    int[] unknowns = new int[of.length * side];
    Arrays.setAll(unknowns, i -> of[i / side] == NONE ? NONE : of[i / side] * side + i % side);
    return unknowns;
  }

  private final class Growth {
    private final Ties ties;
    private final int[] members;
    private final int[] seeds;
    private final boolean[] isSeed;
    private int seedsUsed;
    private int seedsFound;

    Growth(Ties ties, int size) {
      this.ties = ties;
      members = new int[size];
      seeds = new int[ties.nodes];
      isSeed = new boolean[ties.nodes];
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
      return of[node] == NONE && ties.pull(node, 0) > 0;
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
      double nearestPull = 0;
      for (int k = 0; k < size; k++) {
        int node = members[k];
        for (int rank = 0; rank < Ties.EACH && ties.pull(node, rank) > 0; rank++) {
          int other = ties.neighbour(node, rank);
          double pull = ties.pull(node, rank);
          boolean holdsNode = pull >= STRONG * ties.pull(node, 0);
          if (of[other] != NONE) {
            if (of[other] != count && holdsNode && pull > nearestPull) {
              nearest = of[other];
              nearestPull = pull;
            }
          } else if (size < members.length
              && holdsNode
              && isWaiting(other)
              && pull >= STRONG * ties.pull(other, 0)) {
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
