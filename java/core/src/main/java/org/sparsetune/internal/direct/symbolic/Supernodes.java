package org.sparsetune.internal.direct.symbolic;

import java.util.Arrays;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.order.EliminationTree;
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
   * @param anchor for each unknown, a neighbour without which it has no pivot, or -1; it is
   *     eliminated last in its front, and in no earlier front than that neighbour
   * @param apart so many columns at the end, which are a dense block, get a front to themselves
   */
  public static Supernodes of(EliminationTree tree, int[] anchor, int apart) {
    Grouping groups = new Grouping(tree, apart);
    groups.amalgamate();
    groups.followAnchors(anchor);
    return groups.inPostorder(anchor);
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
    private final int[] groupOf;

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
      int count = 0;
      for (int j = 0; j < up.length; j++) {
        groupOf[j] = count;
        boolean continues = up[j] == j + 1 && counts[j] == counts[j + 1] + 1;
        count += continues && j + 1 != up.length - apart ? 0 : 1;
      }
      parent = new int[count];
      pivots = new int[count];
      below = new int[count];
      for (int j = 0; j < up.length; j++) {
        int group = groupOf[j];
        pivots[group]++;
        below[group] = counts[j] - 1;
        parent[group] = up[j] == NONE ? NONE : groupOf[up[j]];
      }
      needed = new double[count];
      Arrays.setAll(needed, group -> columnCost(pivots[group], below[group]));
    }

    void amalgamate() {
      Children children = Children.of(parent);
      int[] merged = new int[parent.length];
      for (int group = 0; group < parent.length; group++) {
        merged[group] = group;
        int host = NONE;
        // The child with the most rows is the last, and adds the fewest zeros.
        for (int k = children.start()[group + 1] - 1; k >= children.start()[group]; k--) {
          int child = children.list()[k];
          if (joins(child, group)) {
            merge(child, group, merged);
          } else {
            host = shareFront(child, host, pivots[group] + below[group], merged);
          }
        }
      }
      for (int group = parent.length - (isLastApart ? 2 : 1), host = NONE; group >= 0; group--) {
        host = parent[group] == NONE ? shareFront(group, host, 0, merged) : host;
      }
      for (int group = parent.length - 1; group >= 0; group--) {
        merged[group] = merged[merged[group]];
        parent[group] = parent[group] == NONE ? NONE : merged[parent[group]];
      }
      for (int j = 0; j < groupOf.length; j++) {
        groupOf[j] = merged[groupOf[j]];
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

    private boolean joins(int child, int group) {
      if (isLastApart && group == parent.length - 1) {
        return false;
      }

      return pays(child, group, below[group]);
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

    void followAnchors(int[] anchor) {
      for (int unknown = 0; unknown < anchor.length; unknown++) {
        if (anchor[unknown] != NONE) {
          int column = treeOrder.newOf(unknown);
          int later = Math.max(groupOf[column], groupOf[treeOrder.newOf(anchor[unknown])]);
          pivots[groupOf[column]]--;
          pivots[later]++;
          groupOf[column] = later;
        }
      }
    }

    /** Drops the groups that have no columns left, and numbers the others. */
    Supernodes inPostorder(int[] anchor) {
      for (int group = parent.length - 1; group >= 0; group--) {
        int up = parent[group];
        parent[group] = up != NONE && pivots[up] == 0 ? parent[up] : up;
      }
      int[] number = postorder();
      int count = (int) Arrays.stream(pivots).filter(k -> k > 0).count();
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
      for (int front = 0; front < count; front++) {
        first[front + 1] += first[front];
      }
      return new Supernodes(columnOrder(number, first, anchor), first, frontParent, frontBelow);
    }

    private int[] postorder() {
      int groups = parent.length;
      double[] work = new double[groups];
      int[] size = new int[groups];
      int[] heaviest = new int[groups];
      Arrays.fill(heaviest, NONE);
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
      int unusedByRoots = (int) Arrays.stream(pivots).filter(k -> k > 0).count();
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

    private Permutation columnOrder(int[] number, int[] first, int[] anchor) {
      int[] next = first.clone();
      int[] oldOfNew = new int[groupOf.length];
      for (boolean anchored : new boolean[] {false, true}) {
        for (int j = 0; j < groupOf.length; j++) {
          int unknown = treeOrder.oldOf(j);
          if ((anchor[unknown] != NONE) == anchored) {
            oldOfNew[next[number[groupOf[j]]]++] = unknown;
          }
        }
      }
      return Permutation.ofOldIndices(oldOfNew);
    }
  }
}
