package org.sparsetune.internal.order;

import java.util.Arrays;
import java.util.function.Supplier;
import org.sparsetune.internal.algebra.SymmetryHash;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.runtime.Workers;

/**
 * An undirected graph in plain arrays, which must not be changed. Node i has the neighbours from
 * {@code start[i]} up to {@code start[i + 1]}. They are distinct, and may include i itself, so that
 * a symmetric matrix's pattern serves without a copy.
 */
public final class Graph {
  /** Lists of this length are sorted again once they have grown, so that twins have equal ones. */
  private static final int MIN_SORTED_LENGTH = 24;

  /** Appends one node's neighbours to those of earlier nodes. */
  interface Lister {
    void list(int node, Ints lists);
  }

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
    return given.isSymmetric(threads) ? given : symmetrised(start, column, threads);
  }

  /** Returns the graph of A + Aᵀ after column j of A has moved to {@code nodeOfColumn[j]}. */
  public static Graph ofSum(int[] start, int[] column, int[] nodeOfColumn, int threads) {
    if (Arrays.equals(nodeOfColumn, Ints.ascending(nodeOfColumn.length))) {
      return ofSum(start, column, threads);
    }
    return symmetrised(
        start,
        Ints.gathered(nodeOfColumn, Arrays.copyOf(column, start[start.length - 1])),
        threads);
  }

  /** Gives each thread a lister, and joins what they list for each range of nodes. */
  static Graph ofLists(
      Partition ranges, int[] weights, double expectedDegree, Supplier<Lister> listers) {
    int[] start = new int[weights.length + 1];
    Ints[] lists = new Ints[ranges.count()];
    ranges.run(
        listers,
        (from, to, range, lister) -> {
          Ints own = new Ints((int) (1.2 * expectedDegree * (to - from)));
          for (int node = from; node != to; node++) {
            int before = own.size;
            lister.list(node, own);
            start[node + 1] = own.size - before;
          }
          lists[range] = own;
        });
    Ints.accumulate(start);
    int[] neighbours = lists.length == 1 ? lists[0].items : new int[start[weights.length]];
    ranges.run(
        (from, _, range) ->
            System.arraycopy(lists[range].items, 0, neighbours, start[from], lists[range].size));
    return new Graph(start, neighbours, weights);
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

  /**
   * Returns a copy of some nodes' lists, in room that is some times as large, and writes where each
   * starts. Each is a miss in the cache, and a loop that only copies them waits for many at once.
   */
  Ints listsOf(int[] nodes, int[] starts, double room) {
    for (int i = 0; i != nodes.length; i++) {
      starts[i + 1] = starts[i] + degree(nodes[i]);
    }
    Ints lists = new Ints((int) Math.min(room * starts[nodes.length], Integer.MAX_VALUE - 8));
    for (int i = 0; i != nodes.length; i++) {
      System.arraycopy(
          neighbours, start[nodes[i]], lists.items, starts[i], starts[i + 1] - starts[i]);
    }
    lists.size = starts[nodes.length];
    return lists;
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
    return ranges(threads).sum(this::signedHash) == 0;
  }

  private long signedHash(int row) {
    long sum = 0;
    for (int k = start[row], end = start[row + 1]; k != end; k++) {
      sum += SymmetryHash.ofEntry(row, neighbours[k], 0);
    }
    return sum;
  }

  Partition ranges(int threads) {
    return new Partition(size(), node -> start[node], threads);
  }

  /** Adds the mirror image of each entry. The columns may be in any order. */
  private static Graph symmetrised(int[] start, int[] column, int threads) {
    int n = start.length - 1;
    if (2L * start[n] > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "a pattern that is not symmetric can be ordered up to 2^30 entries, but this one has "
              + start[n]);
    }
    EntryLines rows = new EntryLines(start, column, null);
    EntryLines columns = rows.transposed(false, threads);
    return ofLists(
        new Partition(n, row -> start[row], Workers.withinHeap(threads, (n + 1L) * Integer.BYTES)),
        Ints.filled(n, 1),
        1.25 * start[n] / n,
        () -> {
          int[] listedBy = new int[n];
          return (node, lists) -> {
            int first = lists.size;
            addNew(columns, node, listedBy, lists);
            int sorted = lists.size;
            addNew(rows, node, listedBy, lists);
            if (lists.size > sorted && sorted - first >= MIN_SORTED_LENGTH) {
              Arrays.sort(lists.items, first, lists.size);
            }
          };
        });
  }

  /** Marks each neighbour that it appends with 1 more than the node. */
  private static void addNew(EntryLines lines, int node, int[] listedBy, Ints lists) {
    int[] crossing = lines.crossing();
    int from = lines.start()[node];
    int to = lines.start()[node + 1];
    int[] items = lists.reserve(to - from);
    int size = lists.size;
    for (int k = from; k != to; k++) {
      items[size] = crossing[k];
      size += -(listedBy[crossing[k]] ^ (node + 1)) >>> 31;
      listedBy[crossing[k]] = node + 1;
    }
    lists.size = size;
  }
}
