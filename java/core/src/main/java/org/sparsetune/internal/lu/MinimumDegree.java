package org.sparsetune.internal.lu;

import java.util.Arrays;

/**
 * A fill-reducing order by approximate minimum degree, after Amestoy, Davis and Duff (1996). An
 * eliminated node becomes an element, which stands for the clique of its neighbours. Nodes with the
 * same neighbours merge, and are eliminated together.
 */
final class MinimumDegree {
  private static final int NONE = -1;
  private static final int[] EMPTY = {};

  final int[] order;

  /** The entries of one triangular factor, and the multiplications for both, if no pivot moves. */
  double fill;

  double multiplications;

  /** For a node, its neighbouring nodes; for an element, its members. Merged ones may linger. */
  private final int[][] nodes;

  private final int[] nodeCount;
  private final int[][] elements;
  private final int[] elementCount;

  /** How many of the original nodes a node stands for; 0 once it is merged or eliminated. */
  private final int[] weight;

  /** For an element, the weight of its members, or 0 once it is absorbed. */
  private final int[] size;

  /** For an element, the weight of its members outside the newest element. */
  private final int[] outside;

  /** The pivot for which a node is in the newest element, or an element's outside was counted. */
  private final int[] seenAt;

  private final int[] degree;
  private final int[] firstOfDegree;
  private final int[] next;
  private final int[] previous;
  private final int[] nextMerged;
  private final int[] lastMerged;
  private final int[] marks;
  private final int[] scratch;
  private int mark;
  private int least;
  private int placed;

  /** Takes over the neighbours of each node, which are distinct, mutual and never itself. */
  MinimumDegree(int[][] neighbours) {
    int n = neighbours.length;
    nodes = neighbours;
    order = new int[n];
    nodeCount = new int[n];
    elements = new int[n][];
    elementCount = new int[n];
    weight = new int[n];
    size = new int[n];
    outside = new int[n];
    seenAt = filled(n);
    degree = new int[n];
    firstOfDegree = filled(n + 1);
    next = new int[n];
    previous = new int[n];
    nextMerged = filled(n);
    lastMerged = new int[n];
    marks = new int[n];
    scratch = new int[n];
    // A dense node would be visited at nearly every step, and comes last in any case.
    int sparse = n;
    for (int i = n - 1; i >= 0; i--) {
      elements[i] = EMPTY;
      lastMerged[i] = i;
      nodeCount[i] = nodes[i].length;
      if (nodeCount[i] > Math.max(16, 10 * Math.sqrt(n))) {
        order[--sparse] = i;
      } else {
        weight[i] = 1;
        insert(i, nodeCount[i]);
      }
    }
    while (placed < sparse) {
      while (firstOfDegree[least] == NONE) {
        least++;
      }
      eliminate(firstOfDegree[least], n - sparse);
    }
    count(n - sparse, 0);
  }

  private static int[] filled(int length) {
    int[] array = new int[length];
    Arrays.fill(array, NONE);
    return array;
  }

  private void insert(int node, int newDegree) {
    degree[node] = newDegree;
    previous[node] = NONE;
    next[node] = firstOfDegree[newDegree];
    if (next[node] != NONE) {
      previous[next[node]] = node;
    }
    firstOfDegree[newDegree] = node;
    least = Math.min(least, newDegree);
  }

  private void remove(int node) {
    if (next[node] != NONE) {
      previous[next[node]] = previous[node];
    }
    if (previous[node] != NONE) {
      next[previous[node]] = next[node];
    } else {
      firstOfDegree[degree[node]] = next[node];
    }
  }

  private void eliminate(int pivot, int denseNodes) {
    remove(pivot);
    int[] members = gatherMembers(pivot);
    countOutside(pivot, members);
    long[] byHash = new long[members.length];
    for (int m = 0; m < members.length; m++) {
      byHash[m] = (long) prune(members[m], pivot) << Integer.SIZE | members[m];
    }
    mergeTwins(byHash);
    int first = placed;
    for (int node = pivot; node != NONE; node = nextMerged[node]) {
      order[placed++] = node;
    }
    weight[pivot] = 0;
    nodes[pivot] = members;
    nodeCount[pivot] = members.length;
    for (int node : members) {
      size[pivot] += weight[node];
    }
    for (int node : members) {
      if (weight[node] > 0) {
        insert(node, Math.min(degree[node] + size[pivot], order.length - placed) - weight[node]);
      }
    }
    count(placed - first, size[pivot] + denseNodes);
  }

  private void count(int pivots, int neighbours) {
    for (double below = neighbours; below < neighbours + pivots; below++) {
      fill += below;
      multiplications += below * below;
    }
  }

  /** Returns the pivot's neighbours, and absorbs its elements. */
  private int[] gatherMembers(int pivot) {
    seenAt[pivot] = pivot;
    int count = gather(pivot, pivot, 0);
    for (int e = 0; e < elementCount[pivot]; e++) {
      count = gather(elements[pivot][e], pivot, count);
      absorb(elements[pivot][e]);
    }
    elements[pivot] = EMPTY;
    return Arrays.copyOf(scratch, count);
  }

  private int gather(int from, int pivot, int count) {
    for (int k = 0; k < nodeCount[from]; k++) {
      int node = nodes[from][k];
      if (weight[node] > 0 && seenAt[node] != pivot) {
        seenAt[node] = pivot;
        scratch[count++] = node;
        remove(node);
      }
    }
    return count;
  }

  private void absorb(int element) {
    size[element] = 0;
    nodes[element] = EMPTY;
    nodeCount[element] = 0;
  }

  private void countOutside(int pivot, int[] members) {
    for (int node : members) {
      for (int e = 0; e < elementCount[node]; e++) {
        int element = elements[node][e];
        outside[element] =
            (seenAt[element] == pivot ? outside[element] : size[element]) - weight[node];
        seenAt[element] = pivot;
      }
    }
  }

  /** Drops what the new element covers, bounds the degree outside it, and returns a hash. */
  private int prune(int node, int pivot) {
    long bound = 0;
    int hash = 0;
    int kept = 0;
    for (int e = 0; e < elementCount[node]; e++) {
      int element = elements[node][e];
      if (size[element] > 0 && outside[element] > 0) {
        elements[node][kept++] = element;
        bound += outside[element];
        hash += element;
      } else {
        absorb(element);
      }
    }
    elements[node] =
        kept < elements[node].length ? elements[node] : Arrays.copyOf(elements[node], 2 * kept + 2);
    elements[node][kept] = pivot;
    elementCount[node] = kept + 1;
    kept = 0;
    for (int k = 0; k < nodeCount[node]; k++) {
      int other = nodes[node][k];
      if (weight[other] > 0 && seenAt[other] != pivot) {
        nodes[node][kept++] = other;
        bound += weight[other];
        hash += other;
      }
    }
    nodeCount[node] = kept;
    degree[node] = (int) Math.min(degree[node], bound);
    if (bound == 0) {
      merge(node, pivot);
    }
    return hash;
  }

  private void mergeTwins(long[] byHash) {
    Arrays.sort(byHash);
    for (int i = 0; i < byHash.length; i++) {
      int node = (int) byHash[i];
      boolean isMarked = false;
      for (int j = i + 1;
          weight[node] > 0 && j < byHash.length && (byHash[j] ^ byHash[i]) >>> Integer.SIZE == 0;
          j++) {
        if (!isMarked) {
          markNeighbours(node);
          isMarked = true;
        }
        int other = (int) byHash[j];
        if (weight[other] > 0
            && nodeCount[other] == nodeCount[node]
            && elementCount[other] == elementCount[node]
            && areMarked(nodes[other], nodeCount[other])
            && areMarked(elements[other], elementCount[other])) {
          merge(other, node);
        }
      }
    }
  }

  private void markNeighbours(int node) {
    mark++;
    for (int k = 0; k < nodeCount[node]; k++) {
      marks[nodes[node][k]] = mark;
    }
    for (int e = 0; e < elementCount[node]; e++) {
      marks[elements[node][e]] = mark;
    }
  }

  private boolean areMarked(int[] list, int count) {
    int k = 0;
    while (k < count && marks[list[k]] == mark) {
      k++;
    }
    return k == count;
  }

  private void merge(int node, int into) {
    weight[into] += weight[node];
    weight[node] = 0;
    nextMerged[lastMerged[into]] = node;
    lastMerged[into] = lastMerged[node];
  }
}
