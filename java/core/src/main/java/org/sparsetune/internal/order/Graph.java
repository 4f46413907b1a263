package org.sparsetune.internal.order;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.sparsetune.internal.matrix.Partition;

/**
 * An undirected graph in plain arrays, which must not be changed. Node i has the neighbours from
 * {@code start[i]} up to {@code start[i + 1]}. They are distinct, and may include i itself, so that
 * a symmetric matrix's pattern serves without a copy.
 */
public final class Graph {
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  public final int[] start;
  public final int[] neighbours;

  /** How many unknowns each node stands for. */
  final int[] weights;

  Graph(int[] start, int[] neighbours, int[] weights) {
    this.start = start;
    this.neighbours = neighbours;
    this.weights = weights;
  }

  /** Wraps a symmetric pattern that has both triangles. */
  public static Graph ofSymmetric(int[] start, int[] column) {
    return new Graph(start, column, Ints.filled(start.length - 1, 1));
  }

  /** Returns the graph of A + Aᵀ, which needs no copy if the pattern is symmetric. */
  public static Graph ofSum(int[] start, int[] column, int threads) {
    Graph given = ofSymmetric(start, column);
    return given.isSymmetric(threads) ? given : symmetrised(start, column);
  }

  /** Returns the graph of A + Aᵀ after column j of A has moved to {@code nodeOfColumn[j]}. */
  public static Graph ofSum(int[] start, int[] column, int[] nodeOfColumn, int threads) {
    if (Arrays.equals(nodeOfColumn, Ints.ascending(nodeOfColumn.length))) {
      return ofSum(start, column, threads);
    }
    return symmetrised(
        start, Ints.gathered(nodeOfColumn, Arrays.copyOf(column, start[start.length - 1])));
  }

  /** Takes lists of both ends of each edge. Unlike other graphs, this one keeps any repeats. */
  static Graph ofEdges(Ints[] lists, int[] weights) {
    int[] start = new int[weights.length + 1];
    for (Ints list : lists) {
      countEnds(list, start);
    }
    Ints.accumulate(start);
    int[] neighbours = new int[start[weights.length]];
    for (Ints list : lists) {
      listEnds(list, start, neighbours);
    }
    return new Graph(start, neighbours, weights);
  }

  private static void countEnds(Ints list, int[] counts) {
    for (int k = 0; k != list.size; k++) {
      counts[list.items[k]]++;
    }
  }

  private static void listEnds(Ints list, int[] ends, int[] neighbours) {
    for (int k = 0; k != list.size; k++) {
      neighbours[--ends[list.items[k]]] = list.items[k ^ 1];
    }
  }

  public int size() {
    return start.length - 1;
  }

  int degree(int node) {
    return start[node + 1] - start[node];
  }

  /** Returns the degree without the node itself. */
  int otherNeighbours(int node) {
    int count = 0;
    for (int k = start[node]; k != start[node + 1]; k++) {
      count += neighbours[k] == node ? 0 : 1;
    }
    return count;
  }

  /** Returns whether two of a node's neighbours are neighbours of each other. */
  boolean isInTriangle(int node) {
    int[] own = Arrays.copyOfRange(neighbours, start[node], start[node + 1]);
    Arrays.sort(own);
    for (int other : own) {
      for (int k = start[other]; other != node && k < start[other + 1]; k++) {
        int third = neighbours[k];
        if (third != node && third != other && Arrays.binarySearch(own, third) >= 0) {
          return true;
        }
      }
    }
    return false;
  }

  double meanDegree() {
    return (double) entries() / size();
  }

  /** Returns the length of all lists of neighbours together. */
  int entries() {
    return start[size()];
  }

  /** The hashes of an entry and its mirror image cancel, so the rows are read once and in order. */
  private boolean isSymmetric(int threads) {
    AtomicLong imbalance = new AtomicLong();
    ranges(threads)
        .run(
            (from, to, _) -> {
              long sum = 0;
              for (int row = from; row < to; row++) {
                sum += signedHash(row, start, neighbours);
              }
              imbalance.addAndGet(sum);
            });
    return imbalance.get() == 0;
  }

  private static long signedHash(int row, int[] start, int[] column) {
    long sum = 0;
    for (int k = start[row], end = start[row + 1]; k != end; k++) {
      long hash = (row + MIXER) * (column[k] + MIXER);
      hash = (hash ^ hash >>> 32) * MIXER;
      sum += (hash ^ hash >>> 29) * (row - column[k]);
    }
    return sum;
  }

  Partition ranges(int threads) {
    return new Partition(size(), node -> start[node], threads);
  }

  /** Adds the mirror image of each entry. The columns may be in any order, and may repeat. */
  private static Graph symmetrised(int[] start, int[] column) {
    int n = start.length - 1;
    if (2L * start[n] > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "a pattern that is not symmetric can be ordered up to 2^30 entries, but this one has "
              + start[n]);
    }
    int[] bothStart = new int[n + 1];
    for (int k = 0; k < start[n]; k++) {
      bothStart[column[k] + 1]++;
    }
    for (int row = 0; row < n; row++) {
      bothStart[row + 1] += bothStart[row] + start[row + 1] - start[row];
    }
    int[] both = new int[2 * start[n]];
    int[] next = bothStart.clone();
    for (int row = 0; row < n; row++) {
      for (int k = start[row]; k < start[row + 1]; k++) {
        both[next[row]++] = column[k];
        both[next[column[k]]++] = row;
      }
    }
    dropRepeats(bothStart, both);
    return ofSymmetric(bothStart, both);
  }

  private static void dropRepeats(int[] start, int[] lists) {
    int[] listedBy = Ints.filled(start.length - 1, Ints.NONE);
    int kept = 0;
    for (int node = 0, k = 0; node < listedBy.length; node++) {
      for (int end = start[node + 1]; k < end; k++) {
        int other = lists[k];
        lists[kept] = other;
        kept += listedBy[other] == node ? 0 : 1;
        listedBy[other] = node;
      }
      start[node + 1] = kept;
    }
  }
}
