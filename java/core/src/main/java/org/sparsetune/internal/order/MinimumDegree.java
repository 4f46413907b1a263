package org.sparsetune.internal.order;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Orders one domain by approximate minimum degree, after Amestoy, Davis and Duff (1996). An
 * eliminated node becomes an element, which stands for the clique of its neighbours. Nodes with the
 * same neighbours merge, and are eliminated together. The halo counts in the degrees, but is never
 * eliminated.
 *
 * <p>An element is absorbed only when one of its members is eliminated. That member is its parent
 * in the elimination tree, so the tree and the column counts come at no cost.
 *
 * <p>A hub lies in many small elements, and reading its long list for each would take quadratic
 * time. So it sits out most steps. Its list is then stale: it may name eliminated nodes and
 * absorbed elements, which lead to the elements that have replaced them.
 */
final class MinimumDegree {
  /** A hub's list is longer than this, and than {@link #HUB_OVER_ELEMENT} times the new element. */
  private static final int MIN_HUB_LENGTH = 100;

  private static final int HUB_OVER_ELEMENT = 4;

  /** A hub sits out one step in a row for so many entries of its list. */
  private static final int ENTRIES_PER_MISSED_STEP = 2;

  private final HaloGraph domain;
  private final int interior;
  private final Elimination steps;
  private int nextStep;

  /** A node lists its elements and then its neighbouring nodes. An element lists its members. */
  private int[] pool;

  private int poolEnd;
  private final int[] listStart;
  private final int[] listLength;
  private final int[] elementCount;

  /** A node's unknowns: negated while it is in the newest element, and 0 once it is gone. */
  private final int[] weight;

  /** For a node, a bound on its neighbours' weight. For an element, its members' weight. */
  private final int[] degree;

  /**
   * For an element that meets the newest one, {@link #epoch} plus the weight of its members outside
   * that. It is 0 once the element is absorbed, and otherwise below the epoch.
   */
  private final int[] outside;

  private int epoch = 2;
  private final int totalWeight;
  private int remainingWeight;
  private int largestElement;

  /** The nodes of one score form a ring with a head, whose number is the score plus the size. */
  private final int[] next;

  private final int[] previous;
  private int leastHead;

  /** Merged nodes form a ring. */
  private final int[] nextMerged;

  /** For an element, its last step. */
  private final int[] lastStep;

  /**
   * The hash of each node's list, and the latest node for each hash. A clash only delays a merge.
   */
  private final int[] hashes;

  private final int[] latestOfHash;

  /** For a node, how many steps it has sat out since its list was last read. */
  private final int[] missed;

  /** For an absorbed element, one that took it over. */
  private final int[] absorber;

  private final int[] marks;
  private int mark;

  /** Takes over the domain's arrays, and will write its steps from {@code firstStep} on. */
  MinimumDegree(HaloGraph domain, Elimination steps, int firstStep) {
    this.domain = domain;
    this.steps = steps;
    int n = domain.size;
    interior = domain.interior;
    nextStep = firstStep;
    pool = domain.lists;
    poolEnd = domain.start[n];
    listStart = domain.start;
    weight = domain.weights;
    listLength = new int[n];
    elementCount = new int[n];
    degree = new int[n];
    outside = Ints.filled(n, 1);
    hashes = new int[n];
    latestOfHash = new int[Integer.highestOneBit(Math.clamp(2L * n, 1, 1 << 13))];
    nextMerged = Ints.ascending(n);
    lastStep = Ints.filled(n, NONE);
    marks = new int[n];
    missed = new int[n];
    absorber = new int[n];
    for (int node = 0; node < n; node++) {
      listLength[node] = listStart[node + 1] - listStart[node];
      remainingWeight += weight[node];
    }
    totalWeight = remainingWeight;
    next = Ints.ascending(n + totalWeight + 1);
    previous = next.clone();
    leastHead = n;
    for (int node = 0; node < interior; node++) {
      degree[node] = totalWeight == n ? listLength[node] : weightOfList(node);
      enqueue(node, score(degree[node], 0, weight[node]));
    }
  }

  private int weightOfList(int node) {
    int sum = 0;
    for (int k = listStart[node]; k < listStart[node + 1]; k++) {
      sum += weight[pool[k]];
    }
    return sum;
  }

  /** Returns both ends of edges in the border that fill it as the elements that are left do. */
  Ints eliminateAll(int borderStart, Thread caller) {
    for (int end = nextStep + interior; nextStep < end; ) {
      Interruption.check(caller);
      while (next[leastHead] == leastHead) {
        leastHead++;
      }
      eliminate(next[leastHead]);
    }
    Ints edges = new Ints(0);
    for (int element = 0; element < interior; element++) {
      if (lastStep[element] != NONE && listLength[element] > 0) {
        steps.parent[lastStep[element]] = borderStart + addStar(element, edges);
      }
    }
    return edges;
  }

  /** A clique fills as do the edges from its first node to the others. Returns that node. */
  private int addStar(int element, Ints edges) {
    int first = edges.size;
    int least = Integer.MAX_VALUE;
    for (int k = listStart[element]; k < listStart[element] + listLength[element]; k++) {
      int node = pool[k];
      if (weight[node] > 0) {
        do {
          least = Math.min(least, domain.names[node]);
          edges.add(NONE);
          edges.add(domain.names[node]);
          node = nextMerged[node];
        } while (node != pool[k]);
      }
    }
    for (int k = first; k < edges.size; k += 2) {
      edges.items[k] = least;
    }
    return least;
  }

  private void eliminate(int pivot) {
    dequeue(pivot);
    catchUp(pivot);
    weight[pivot] = -weight[pivot];
    formElement(pivot);
    int from = listStart[pivot];
    int end = from + listLength[pivot];
    int to = setHubsAside(from, end);
    for (int k = from; k < to && to < end; k++) {
      measureShortElements(pool[k]);
    }
    for (int k = from; k < to; k++) {
      countOutside(pool[k]);
    }
    for (int k = from; k < to; k++) {
      prune(pool[k], pivot);
    }
    finishElement(pivot);
    record(pivot);
    advanceEpoch();
  }

  /**
   * Moves the members that sit this step out to the element's end, and returns where they start.
   */
  private int setHubsAside(int from, int end) {
    int least = Math.max(MIN_HUB_LENGTH, HUB_OVER_ELEMENT * (end - from));
    int to = end;
    for (int k = end - 1; k >= from; k--) {
      int node = pool[k];
      if (listLength[node] > least && missed[node] < listLength[node] / ENTRIES_PER_MISSED_STEP) {
        missed[node]++;
        pool[k] = pool[--to];
        pool[to] = node;
        if (node < interior) {
          dequeue(node);
        }
      } else {
        catchUp(node);
      }
    }
    return to;
  }

  /** Brings a stale list up to date. A pivot that is being eliminated still counts as a node. */
  private void catchUp(int node) {
    if (missed[node] == 0) {
      return;
    }
    missed[node] = 0;
    nextMark();
    int start = listStart[node];
    int elementsEnd = start;
    int end = start;
    for (int k = start; k < start + listLength[node]; k++) {
      int other = successor(pool[k]);
      boolean isElement = lastStep[other] != NONE;
      if (marks[other] != mark && (isElement || weight[other] != 0)) {
        marks[other] = mark;
        pool[end++] = isElement ? pool[elementsEnd] : other;
        if (isElement) {
          pool[elementsEnd++] = other;
        }
      }
    }
    elementCount[node] = elementsEnd - start;
    listLength[node] = end - start;
  }

  /** Follows an absorbed element to the one that holds its members now, and shortens the way. */
  private int successor(int entry) {
    int last = entry;
    while (outside[last] == 0) {
      last = absorber[last];
    }
    for (int at = entry; at != last; ) {
      int after = absorber[at];
      absorber[at] = last;
      at = after;
    }
    return last;
  }

  /**
   * Takes the hubs that sit out off the weight of a node's elements, as {@link #countOutside} will
   * the other members. In a long element they matter little.
   */
  private void measureShortElements(int node) {
    for (int k = listStart[node], end = k + elementCount[node]; k < end; k++) {
      int element = pool[k];
      if (outside[element] != 0 && outside[element] < epoch) {
        outside[element] = epoch + degree[element];
        int length = listLength[element] > MIN_HUB_LENGTH ? 0 : listLength[element];
        for (int m = listStart[element]; m < listStart[element] + length; m++) {
          outside[element] += missed[pool[m]] > 0 ? Math.min(0, weight[pool[m]]) : 0;
        }
      }
    }
  }

  /** Replaces the pivot's list by its neighbours, and absorbs its elements. */
  private void formElement(int pivot) {
    int elements = elementCount[pivot];
    if (elements > 0) {
      reserve(Math.min(degree[pivot], domain.size));
    }
    int list = listStart[pivot];
    int start = elements == 0 ? list : poolEnd;
    int end = start;
    for (int k = list; k < list + elements; k++) {
      int element = pool[k];
      end = gather(listStart[element], listLength[element], end);
      steps.parent[lastStep[element]] = nextStep;
      outside[element] = 0;
      absorber[element] = pivot;
      listLength[element] = 0;
    }
    end = gather(list + elements, listLength[pivot] - elements, end);
    listStart[pivot] = start;
    listLength[pivot] = end - start;
    poolEnd = Math.max(poolEnd, end);
  }

  private int gather(int from, int count, int to) {
    int[] lists = pool;
    int end = to;
    for (int k = from; k < from + count; k++) {
      int node = lists[k];
      int unknowns = weight[node];
      if (unknowns > 0) {
        weight[node] = -unknowns;
        lists[end++] = node;
      }
    }
    return end;
  }

  /** Moves the live lists to a new pool if this one has too little room. */
  private void reserve(int room) {
    if (pool.length - poolEnd >= room) {
      return;
    }
    long live = 0;
    for (int length : listLength) {
      live += length;
    }
    int[] fresh = new int[(int) Math.min(2 * live + room + domain.size, Integer.MAX_VALUE - 8)];
    poolEnd = 0;
    for (int node = 0; node < listLength.length; node++) {
      System.arraycopy(pool, listStart[node], fresh, poolEnd, listLength[node]);
      listStart[node] = poolEnd;
      poolEnd += listLength[node];
    }
    pool = fresh;
  }

  private void countOutside(int node) {
    int[] lists = pool;
    int negated = weight[node];
    for (int k = listStart[node], end = k + elementCount[node]; k < end; k++) {
      int element = lists[k];
      int known = outside[element];
      if (known != 0) {
        outside[element] = (known >= epoch ? known : degree[element] + epoch) + negated;
      }
    }
  }

  /** Drops what the new element covers, and bounds the degree outside it. */
  private void prune(int node, int pivot) {
    int[] lists = pool;
    int start = listStart[node];
    int k = start;
    int kept = start;
    long bound = 0;
    int hash = 0;
    for (int end = start + elementCount[node]; k < end; k++) {
      int element = lists[k];
      int known = outside[element];
      int isLive = -known >> 31;
      lists[kept] = element;
      kept -= isLive;
      bound += (known - epoch) & isLive;
      hash += element & isLive;
    }
    int firstNode = kept;
    for (int end = start + listLength[node]; k < end; k++) {
      int other = lists[k];
      int unknowns = weight[other];
      int isOutside = -unknowns >> 31;
      lists[kept] = other;
      kept -= isOutside;
      bound += unknowns & isOutside;
      hash += other & isOutside;
    }
    if (node < interior) {
      dequeue(node);
      if (kept == start) {
        merge(node, pivot);
        return;
      }
    }
    // The pivot, or one of its elements, has left the list, so there is room.
    lists[kept] = lists[firstNode];
    lists[firstNode] = pivot;
    elementCount[node] = firstNode - start + 1;
    listLength[node] = kept - start + 1;
    degree[node] = (int) Math.min(degree[node], bound);
    mergeWithTwin(node, (hash + pivot) * 0x9E3779B9);
  }

  private void mergeWithTwin(int node, int hash) {
    int slot = (hash >>> 16) & (latestOfHash.length - 1);
    int other = latestOfHash[slot];
    if (hashes[other] == hash && weight[other] < 0 && other != node && areTwins(node, other)) {
      merge(node, other);
    } else {
      hashes[node] = hash;
      latestOfHash[slot] = node;
    }
  }

  private boolean areTwins(int a, int b) {
    int length = listLength[a];
    if (length != listLength[b] || missed[b] > 0 || (a < interior) != (b < interior)) {
      return false;
    }
    nextMark();
    for (int k = listStart[a], end = k + length; k < end; k++) {
      marks[pool[k]] = mark;
    }
    for (int k = listStart[b], end = k + length; k < end; k++) {
      if (marks[pool[k]] != mark) {
        return false;
      }
    }
    return true;
  }

  private void nextMark() {
    if (++mark == Integer.MAX_VALUE) {
      Arrays.fill(marks, 0);
      mark = 1;
    }
  }

  /** Joins the rings so that going on from {@code into} meets the new nodes first. */
  private void merge(int node, int into) {
    weight[into] += weight[node];
    weight[node] = 0;
    listLength[node] = 0;
    int after = nextMerged[into];
    nextMerged[into] = nextMerged[node];
    nextMerged[node] = after;
  }

  /** Drops the merged members, and queues the others with their new degrees. */
  private void finishElement(int pivot) {
    int[] lists = pool;
    int from = listStart[pivot];
    int to = from;
    int size = 0;
    for (int k = from, end = from + listLength[pivot]; k < end; k++) {
      int node = lists[k];
      int negated = weight[node];
      lists[to] = node;
      to -= negated >> 31;
      size -= negated;
    }
    remainingWeight += weight[pivot];
    for (int k = from; k < to; k++) {
      int node = lists[k];
      int unknowns = -weight[node];
      weight[node] = unknowns;
      if (node < interior) {
        degree[node] = (int) Math.min((long) degree[node] + size, remainingWeight) - unknowns;
        enqueue(node, score(degree[node], size - unknowns, unknowns));
      }
    }
    listLength[pivot] = to - from;
    degree[pivot] = size;
    largestElement = Math.max(largestElement, size);
  }

  /**
   * The root of the fill for each unknown, after Rothberg and Eisenstat (1998): the neighbours in
   * the newest element already form a clique. It takes a third less arithmetic than the degree.
   */
  private static int score(int degree, int clique, int unknowns) {
    float fill = (degree - clique) * ((float) degree + clique) / unknowns;
    return Math.min(degree, (int) (float) Math.sqrt(fill));
  }

  /** Writes the steps of the pivot and of all that was merged into it. */
  private void record(int pivot) {
    int left = degree[pivot] - weight[pivot];
    int node = pivot;
    do {
      int name = domain.names[node];
      left -= steps.weights[name];
      steps.nodes[nextStep] = name;
      steps.below[nextStep] = left;
      steps.parent[nextStep] = ++nextStep;
      node = nextMerged[node];
    } while (node != pivot);
    steps.parent[nextStep - 1] = NONE;
    lastStep[pivot] = nextStep - 1;
    weight[pivot] = 0;
  }

  private void advanceEpoch() {
    if (epoch > Integer.MAX_VALUE - 2L * totalWeight - 2) {
      Arrays.setAll(outside, element -> Math.min(outside[element], 1));
      epoch = 2;
    } else {
      epoch += largestElement + 1;
    }
  }

  private void enqueue(int node, int score) {
    int head = domain.size + score;
    int first = next[head];
    previous[node] = head;
    next[node] = first;
    previous[first] = node;
    next[head] = node;
    leastHead = Math.min(leastHead, head);
  }

  private void dequeue(int node) {
    int before = previous[node];
    int after = next[node];
    previous[after] = before;
    next[before] = after;
  }
}
