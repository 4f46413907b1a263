package org.sparsetune.internal.direct.symbolic;

import static org.sparsetune.internal.direct.symbolic.FrontCost.MAX_ZEROS_OVER_FIXED_COST;
import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.Groups;
import org.sparsetune.internal.order.Ints;

/**
 * Groups of an elimination tree's columns, numbered so that each comes before its parent. A child
 * joins its parent, or a sibling, where the zeros that this adds cost less than a front of its own.
 */
final class Grouping {
  /** The parent of each group's last column. */
  final int[] above;

  final int[] parent;
  final int[] pivots;
  final int[] below;

  /** The later group that each has joined, or itself. */
  final int[] host;

  /** What each group's columns would cost without the zeros that merging has added. */
  private final double[] needed;

  Grouping(int count) {
    above = new int[count];
    parent = new int[count];
    pivots = new int[count];
    below = new int[count];
    needed = new double[count];
    host = Ints.ascending(count);
  }

  /**
   * Returns the chains of columns that share their rows, within one stretch, and writes each
   * column's. A chain whose parent lies beyond the stretch is a root.
   *
   * @param cut a column that begins a chain in any case
   */
  static Grouping ofChains(EliminationTree tree, int from, int to, int cut, int[] groupOf) {
    int[] ends = findChains(tree, from, to, cut, groupOf);
    Grouping chains = new Grouping(ends.length);
    for (int group = 0; group != ends.length; group++) {
      int up = tree.parent()[ends[group]];
      chains.above[group] = up;
      chains.parent[group] = up == NONE || up >= to ? NONE : groupOf[up];
      chains.pivots[group] = ends[group] - (group == 0 ? from - 1 : ends[group - 1]);
      chains.below[group] = tree.columnCounts()[ends[group]] - 1;
      chains.needed[group] = FrontCost.ofColumns(chains.pivots[group], chains.below[group]);
    }
    return chains;
  }

  /** Returns the last column of each. */
  private static int[] findChains(EliminationTree tree, int from, int to, int cut, int[] groupOf) {
    int[] up = tree.parent();
    int[] counts = tree.columnCounts();
    int[] ends = new int[to - from];
    int count = 0;
    for (int j = from; j != to; j++) {
      groupOf[j] = count;
      ends[count] = j;
      boolean continues = up[j] == j + 1 && counts[j] == counts[j + 1] + 1;
      count += continues && j + 1 != cut && j + 1 != to ? 0 : 1;
    }
    return Arrays.copyOf(ends, count);
  }

  /**
   * Lets the groups from one on take their children in, and returns how many groups are left.
   *
   * @param apart a group that takes none, or NONE
   */
  int amalgamate(int first, int apart) {
    Groups children = new Groups(parent, parent.length);
    for (int group = first; group != parent.length; group++) {
      mergeChildren(group, group != apart, children);
    }
    return settleHosts();
  }

  /** Lets the roots before some group share fronts. */
  void mergeRoots(int end) {
    for (int group = end - 1, other = NONE; group >= 0; group--) {
      other = parent[group] == NONE ? shareFront(group, other, 0) : other;
    }
    settleHosts();
  }

  private int settleHosts() {
    int left = 0;
    for (int group = parent.length - 1; group >= 0; group--) {
      host[group] = host[host[group]];
      left += host[group] == group ? 1 : 0;
    }
    return left;
  }

  /** The child with the most rows adds the fewest zeros, and so has the first try. */
  private void mergeChildren(int group, boolean takesChildren, Groups children) {
    int[] members = children.members;
    int first = children.start[group];
    int last = children.start[group + 1] - 1;
    for (int k = first; k < last; k++) {
      int child = members[k];
      if (below[child] > below[members[k + 1]]) {
        members[k] = members[k + 1];
        members[k + 1] = child;
      }
    }
    for (int k = last, other = NONE; k >= first; k--) {
      if (takesChildren && pays(members[k], group, below[group])) {
        merge(members[k], group);
      } else {
        other = shareFront(members[k], other, pivots[group] + below[group]);
      }
    }
  }

  /**
   * Lets two small siblings share a front, and returns the one that the next sibling should try.
   *
   * @param mostRows how many rows siblings can have between them
   */
  private int shareFront(int group, int other, int mostRows) {
    if (other == NONE) {
      return group;
    }
    int rows = Math.min(below[group] + below[other], mostRows);
    if (!pays(group, other, rows)) {
      return group;
    }
    int later = Math.max(group, other);
    merge(Math.min(group, other), later);
    below[later] = rows;
    return later;
  }

  /**
   * One more column would nearly always pay by itself, and a band would grow into a few huge
   * fronts. The cheapest ones spend about as much on zeros as on being fronts.
   */
  private boolean pays(int group, int other, int rows) {
    double columns = FrontCost.ofColumns(pivots[group] + pivots[other], rows);
    return FrontCost.fixed(rows) + columns < cost(group) + cost(other)
        && columns - needed[group] - needed[other]
            <= MAX_ZEROS_OVER_FIXED_COST * FrontCost.fixed(Math.max(rows, below[group]));
  }

  double cost(int group) {
    return FrontCost.of(pivots[group], below[group]);
  }

  private void merge(int group, int later) {
    pivots[later] += pivots[group];
    needed[later] += needed[group];
    pivots[group] = 0;
    host[group] = later;
  }

  /**
   * Copies the groups that are left to a whole from some place on, and returns each one's there.
   */
  int[] moveTo(Grouping whole, int first) {
    int[] place = new int[host.length];
    for (int group = 0, next = first; group != host.length; group++) {
      if (host[group] == group) {
        whole.above[next] = above[group];
        whole.pivots[next] = pivots[group];
        whole.below[next] = below[group];
        whole.needed[next] = needed[group];
        place[group] = next++;
      }
    }
    return Ints.gathered(place, host);
  }
}
