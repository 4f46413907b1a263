package org.sparsetune.internal.direct.symbolic;

import java.util.Arrays;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.Groups;
import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.order.Permutation;

/**
 * The columns of an elimination tree, grouped into fronts. A child joins its parent where the zeros
 * that this adds cost less than a front of its own. The fronts are in postorder, and the child with
 * the most work comes first, so that few contributions wait at a time.
 */
public final class Supernodes {
  public static final int NONE = -1;

  // Nanoseconds for a factorisation and a solve together, on a Zen 5 core. Twice or half of
  // any of the first three changes the time by under 10%.
  private static final double PER_FRONT = 450;
  private static final double PER_STORED_ENTRY = 2;
  private static final double PER_CONTRIBUTED_ENTRY = 0.4;
  private static final double PER_FLOP = 0.012;

  private static final double MAX_ZEROS_OVER_FIXED_COST = 2;

  public final Permutation order;

  /** Each front's first column, and then the number of columns. */
  public final int[] first;

  public final int[] parent;

  /** About how many rows each front has under its pivots. */
  private final int[] below;

  private Supernodes(Permutation order, int[] first, int[] parent, int[] below) {
    this.order = order;
    this.first = first;
    this.parent = parent;
    this.below = below;
  }

  /**
   * Groups the columns.
   *
   * @param anchors pairs of an unknown and a neighbour without which it has no pivot; it is
   *     eliminated last in its front, and in no earlier front than that neighbour
   * @param apart so many columns at the end, which are a dense block, get a front to themselves
   */
  public static Supernodes of(EliminationTree tree, int[] anchors, int apart) {
    Grouping groups = new Grouping(tree, apart);
    groups.amalgamate();
    return groups.inPostorder(groups.followAnchors(anchors));
  }

  public int count() {
    return parent.length;
  }

  public int pivots(int front) {
    return first[front + 1] - first[front];
  }

  /** Returns the predicted nanoseconds of one front. */
  double cost(int front) {
    return cost(pivots(front), below[front]);
  }

  /** Returns about how many entries one triangular factor stores. */
  public long storedEntries() {
    long sum = 0;
    for (int front = 0; front < count(); front++) {
      sum += Trapezoid.length(pivots(front) + below[front], pivots(front));
    }
    return sum;
  }

  /**
   * Returns by about how many entries one side's finished fronts and waiting contributions ever
   * exceed the whole factor.
   */
  public long excessEntries() {
    long[] ofChildren = new long[count()];
    long held = -storedEntries();
    long peak = 0;
    for (int front = 0; front < count(); front++) {
      int rows = below[front] + pivots(front) % Trapezoid.STRIP;
      long own = parent[front] == NONE ? 0 : Trapezoid.length(rows, rows);
      held += own + Trapezoid.length(pivots(front) + below[front], pivots(front));
      peak = Math.max(peak, held);
      held -= ofChildren[front];
      if (parent[front] != NONE) {
        ofChildren[parent[front]] += own;
      }
    }
    return peak;
  }

  private static double cost(int pivots, int below) {
    return fixedCost(below) + columnCost(pivots, below);
  }

  private static double fixedCost(double below) {
    return PER_FRONT + PER_CONTRIBUTED_ENTRY * below * (below / 2 + Trapezoid.STRIP);
  }

  private static double columnCost(double k, double below) {
    return PER_STORED_ENTRY * k * (below + k / 2 + Trapezoid.STRIP)
        + PER_FLOP * k * (below * below + below * k + k * k / 3);
  }

  /** Groups of columns, numbered so that each comes before its parent. */
  private static final class Grouping {
    private final Permutation treeOrder;
    private final boolean isLastApart;
    private int[] groupOf;

    /** What each group's columns would cost without the zeros that merging has added. */
    private final double[] needed;

    private final int[] parent;
    private final int[] pivots;
    private final int[] below;

    /** Starts from the chains of columns that share their rows. */
    Grouping(EliminationTree tree, int apart) {
      isLastApart = apart > 0;
      treeOrder = tree.permutation();
      int[] up = tree.parent();
      int[] counts = tree.columnCounts();
      groupOf = new int[up.length];
      int[] ends = findChains(up, counts, apart);
      parent = new int[ends.length];
      pivots = new int[ends.length];
      below = new int[ends.length];
      needed = new double[ends.length];
      for (int group = 0; group != ends.length; group++) {
        int last = ends[group];
        pivots[group] = group == 0 ? last + 1 : last - ends[group - 1];
        below[group] = counts[last] - 1;
        parent[group] = up[last] == NONE ? NONE : groupOf[up[last]];
        needed[group] = columnCost(pivots[group], below[group]);
      }
    }

    /** Numbers the chains, and returns the last column of each. */
    private int[] findChains(int[] up, int[] counts, int apart) {
      int[] ends = new int[up.length];
      int count = 0;
      for (int j = 0; j != up.length; j++) {
        groupOf[j] = count;
        ends[count] = j;
        boolean continues = up[j] == j + 1 && counts[j] == counts[j + 1] + 1;
        count += continues && j + 1 != up.length - apart ? 0 : 1;
      }
      return Arrays.copyOf(ends, count);
    }

    void amalgamate() {
      Groups children = new Groups(parent, parent.length);
      int[] merged = Ints.ascending(parent.length);
      for (int group = 0; group != parent.length; group++) {
        mergeChildren(group, children, merged);
      }
      for (int group = parent.length - (isLastApart ? 2 : 1), host = NONE; group >= 0; group--) {
        host = parent[group] == NONE ? shareFront(group, host, 0, merged) : host;
      }
      for (int group = parent.length - 1; group >= 0; group--) {
        merged[group] = merged[merged[group]];
        parent[group] = parent[group] == NONE ? NONE : merged[parent[group]];
      }
      groupOf = Ints.gathered(merged, groupOf);
    }

    /** The child with the most rows is the last, and adds the fewest zeros. */
    private void mergeChildren(int group, Groups children, int[] merged) {
      int host = NONE;
      for (int k = children.start[group + 1]; k != children.start[group]; ) {
        int child = children.members[--k];
        if (!(isLastApart && group == parent.length - 1) && pays(child, group, below[group])) {
          merge(child, group, merged);
        } else {
          host = shareFront(child, host, pivots[group] + below[group], merged);
        }
      }
    }

    /**
     * Lets a small group share the front of a later sibling, and returns the next one's host.
     *
     * @param mostRows how many rows siblings can have between them
     */
    private int shareFront(int group, int host, int mostRows, int[] merged) {
      if (host == NONE) {
        return group;
      }
      int rows = Math.min(below[group] + below[host], mostRows);
      if (!pays(group, host, rows)) {
        return group;
      }
      merge(group, host, merged);
      below[host] = rows;
      return host;
    }

    /**
     * One more column would nearly always pay by itself, and a band would grow into a few huge
     * fronts. The cheapest ones spend about as much on zeros as on being fronts.
     */
    private boolean pays(int group, int host, int rows) {
      double columns = columnCost(pivots[group] + pivots[host], rows);
      double apart = cost(pivots[group], below[group]) + cost(pivots[host], below[host]);
      return fixedCost(rows) + columns < apart
          && columns - needed[group] - needed[host]
              <= MAX_ZEROS_OVER_FIXED_COST * fixedCost(Math.max(rows, below[group]));
    }

    private void merge(int group, int host, int[] merged) {
      pivots[host] += pivots[group];
      needed[host] += needed[group];
      pivots[group] = 0;
      merged[group] = host;
    }

    /** Returns the anchored columns, ascending. */
    int[] followAnchors(int[] anchors) {
      int[] anchored = new int[anchors.length / 2];
      for (int k = 0; k != anchored.length; k++) {
        int column = treeOrder.newOf(anchors[2 * k]);
        int later = Math.max(groupOf[column], groupOf[treeOrder.newOf(anchors[2 * k + 1])]);
        pivots[groupOf[column]]--;
        pivots[later]++;
        groupOf[column] = later;
        anchored[k] = column;
      }
      Arrays.sort(anchored);
      return anchored;
    }

    /** Drops the groups that have no columns left, and numbers the others. */
    Supernodes inPostorder(int[] anchored) {
      int count = 0;
      for (int group = parent.length - 1; group >= 0; group--) {
        int up = parent[group];
        parent[group] = up != NONE && pivots[up] == 0 ? parent[up] : up;
        count += Math.min(1, pivots[group]);
      }
      int[] number = postorder(count);
      int[] first = new int[count + 1];
      int[] frontParent = new int[count];
      int[] frontBelow = new int[count];
      for (int group = 0; group < parent.length; group++) {
        if (pivots[group] > 0) {
          first[number[group] + 1] = pivots[group];
          frontParent[number[group]] = parent[group] == NONE ? NONE : number[parent[group]];
          frontBelow[number[group]] = below[group];
        }
      }
      Ints.accumulate(first);
      return new Supernodes(
          columnOrder(Ints.gathered(number, groupOf), first, anchored),
          first,
          frontParent,
          frontBelow);
    }

    private int[] postorder(int count) {
      int groups = parent.length;
      double[] work = new double[groups];
      int[] size = new int[groups];
      int[] heaviest = Ints.filled(groups, NONE);
      for (int group = 0; group < groups; group++) {
        int up = parent[group];
        if (pivots[group] > 0) {
          work[group] += cost(pivots[group], below[group]);
          size[group]++;
          if (up != NONE) {
            work[up] += work[group];
            size[up] += size[group];
            heaviest[up] =
                heaviest[up] == NONE || work[group] > work[heaviest[up]] ? group : heaviest[up];
          }
        }
      }
      // Each subtree gets a range of numbers, which its root ends and its heaviest child starts.
      int[] number = new int[groups];
      int[] unused = new int[groups];
      int unusedByRoots = count;
      for (int group = groups - 1; group >= 0; group--) {
        int up = parent[group];
        if (pivots[group] == 0) {
          continue;
        }
        if (up == NONE) {
          number[group] = unusedByRoots - 1;
          unusedByRoots -= size[group];
        } else if (group == heaviest[up]) {
          number[group] = number[up] - size[up] + size[group];
        } else {
          number[group] = unused[up] - 1;
          unused[up] -= size[group];
        }
        unused[group] = number[group];
      }
      return number;
    }

    /** Each front has its columns in their order, but with the anchored ones last. */
    private Permutation columnOrder(int[] frontOf, int[] first, int[] anchored) {
      int[] next = first.clone();
      int[] unknowns = treeOrder.oldIndices();
      int[] oldOfNew = new int[frontOf.length];
      for (int j = 0, k = 0; j != frontOf.length; j++) {
        if (k != anchored.length && anchored[k] == j) {
          k++;
        } else {
          oldOfNew[next[frontOf[j]]++] = unknowns[j];
        }
      }
      for (int j : anchored) {
        oldOfNew[next[frontOf[j]]++] = unknowns[j];
      }
      return Permutation.ofOldIndices(oldOfNew);
    }
  }
}
