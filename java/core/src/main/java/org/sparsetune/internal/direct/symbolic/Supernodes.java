package org.sparsetune.internal.direct.symbolic;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.order.EliminationTree;
import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Workers;

/**
 * The columns of an elimination tree, grouped into fronts. The fronts are in postorder, and the
 * child with the most work comes first, so that few contributions wait at a time.
 *
 * <p>The threads group the tree's domains, and later place their columns. In between, one thread
 * works only on the groups that are left.
 */
public final class Supernodes {

  public final Permutation order;

  /** Each front's first column, and then the number of columns. */
  public final int[] first;

  public final int[] parent;

  /** About how many entries one triangular factor stores. */
  public final long storedEntries;

  /**
   * By about how many entries one side's finished fronts and waiting contributions ever exceed the
   * whole factor.
   */
  public final long excessEntries;

  /** The predicted nanoseconds of each front with all its descendants. */
  final double[] subtreeCost;

  /** How many fronts those are. */
  final int[] subtreeSize;

  /** About how many rows each front has under its pivots. */
  private final int[] below;

  /**
   * Groups the columns.
   *
   * @param anchors pairs of an unknown and a neighbour without which it has no pivot; it is
   *     eliminated last in its front, and in no earlier front than that neighbour
   * @param apart so many columns at the end, which are a dense block, get a front to themselves
   */
  public Supernodes(EliminationTree tree, int[] anchors, int apart, int threads) {
    Columns columns = new Columns(tree, apart, threads);
    int[] anchored = columns.followAnchors(anchors);
    Grouping groups = columns.groups;
    int count = skipEmpty(groups);
    first = new int[count + 1];
    parent = new int[count];
    below = new int[count];
    subtreeCost = new double[count];
    subtreeSize = new int[count];
    int[] number = numberInPostorder(groups);
    Ints.accumulate(first);
    order = columns.order(number, first.clone(), anchored);
    long[] ofChildren = new long[count];
    long stored = 0;
    long waiting = 0;
    long peak = 0;
    for (int front = 0; front != count; front++) {
      int rows = below[front] + pivots(front) % Trapezoid.STRIP;
      long own = parent[front] == NONE ? 0 : Trapezoid.length(rows, rows);
      stored += Trapezoid.length(pivots(front) + below[front], pivots(front));
      peak = Math.max(peak, stored + waiting + own);
      waiting += own - ofChildren[front];
      ofChildren[Math.max(front, parent[front])] += own;
    }
    storedEntries = stored;
    excessEntries = peak - stored;
  }

  public int count() {
    return parent.length;
  }

  public int pivots(int front) {
    return first[front + 1] - first[front];
  }

  /** Gives each group a parent that still has columns, and returns how many have any. */
  private static int skipEmpty(Grouping groups) {
    int count = 0;
    for (int group = groups.parent.length - 1; group >= 0; group--) {
      int up = groups.parent[group] == NONE ? NONE : groups.host[groups.parent[group]];
      groups.parent[group] = up != NONE && groups.pivots[up] == 0 ? groups.parent[up] : up;
      count += Math.min(1, groups.pivots[group]);
    }
    return count;
  }

  /** Makes a front of each group that has columns, and returns their numbers. */
  private int[] numberInPostorder(Grouping groups) {
    int count = groups.parent.length;
    double[] work = new double[count];
    int[] size = new int[count];
    int[] heaviest = Ints.filled(count, NONE);
    for (int group = 0; group != count; group++) {
      int up = groups.parent[group];
      if (groups.pivots[group] > 0) {
        work[group] += groups.cost(group);
        size[group]++;
        if (up != NONE) {
          work[up] += work[group];
          size[up] += size[group];
          heaviest[up] =
              heaviest[up] == NONE || work[group] > work[heaviest[up]] ? group : heaviest[up];
        }
      }
    }
    int[] number = Ints.postorder(groups.parent, size, heaviest, count());
    for (int group = 0; group != count; group++) {
      if (groups.pivots[group] > 0) {
        int front = number[group];
        first[front + 1] = groups.pivots[group];
        parent[front] = groups.parent[group] == NONE ? NONE : number[groups.parent[group]];
        below[front] = groups.below[group];
        subtreeCost[front] = work[group];
        subtreeSize[front] = size[group];
      }
    }
    return number;
  }

  /** The tree's columns and their groups. */
  private static final class Columns {
    private static final int MIN_COLUMNS_PER_THREAD = 500;

    final Grouping groups;

    private final EliminationTree tree;
    private final int[] stretches;
    private final int threads;

    /** Each column's group before the border's were merged; for an anchored one, ~ its last. */
    private final int[] groupOf;

    /** How many columns name each group there. */
    private final int[] members;

    Columns(EliminationTree tree, int apart, int threads) {
      this.tree = tree;
      this.threads = Workers.threadsFor(tree.parent().length, MIN_COLUMNS_PER_THREAD, threads);
      stretches = tree.stretches();
      groupOf = new int[tree.parent().length];
      int border = stretches.length - 2;
      Grouping[] parts = new Grouping[border + 1];
      int[] offsets = new int[border + 2];
      inStretches(
          (s, _) -> {
            int cut = groupOf.length - apart;
            parts[s] = Grouping.ofChains(tree, stretches[s], stretches[s + 1], cut, groupOf);
            offsets[s + 1] = s == border ? parts[s].parent.length : parts[s].amalgamate(0, NONE);
          });
      Ints.accumulate(offsets);
      int count = offsets[border + 1];
      groups = new Grouping(count);
      inStretches((s, _) -> renumber(s, parts[s].moveTo(groups, offsets[s])));
      for (int group = 0; group != count; group++) {
        groups.parent[group] = groups.above[group] == NONE ? NONE : groupOf[groups.above[group]];
      }
      members = groups.pivots.clone();
      groups.amalgamate(offsets[border], apart > 0 ? count - 1 : NONE);
      groups.mergeRoots(apart > 0 ? count - 1 : count);
    }

    private void inStretches(Job job) {
      Workers.run(job, 0, stretches.length - 1, threads);
    }

    private void renumber(int stretch, int[] place) {
      for (int j = stretches[stretch]; j != stretches[stretch + 1]; j++) {
        groupOf[j] = place[groupOf[j]];
      }
    }

    private int lastGroupOf(int column) {
      return groupOf[column] < 0 ? ~groupOf[column] : groups.host[groupOf[column]];
    }

    /** Returns the anchored columns, ascending. */
    int[] followAnchors(int[] anchors) {
      int[] columns = Ints.gathered(tree.permutation().newIndices(), anchors);
      int[] anchored = new int[anchors.length / 2];
      for (int k = 0; k != anchored.length; k++) {
        int column = columns[2 * k];
        int later = Math.max(lastGroupOf(column), lastGroupOf(columns[2 * k + 1]));
        groups.pivots[lastGroupOf(column)]--;
        groups.pivots[later]++;
        members[groupOf[column]]--;
        groupOf[column] = ~later;
        anchored[k] = column;
      }
      Arrays.sort(anchored);
      return anchored;
    }

    /** Takes each group's front and each front's next place. The anchored columns come last. */
    Permutation order(int[] frontOf, int[] next, int[] anchored) {
      int[] places = new int[members.length];
      for (int group = 0; group != places.length; group++) {
        int front = frontOf[groups.host[group]];
        places[group] = members[group] == 0 ? 0 : (next[front] += members[group]) - members[group];
      }
      Permutation order = Permutation.of(new int[groupOf.length], new int[groupOf.length]);
      inStretches(
          (s, _) -> {
            for (int j = stretches[s]; j != stretches[s + 1]; j++) {
              if (groupOf[j] >= 0) {
                put(j, places[groupOf[j]]++, order);
              }
            }
          });
      for (int j : anchored) {
        put(j, next[frontOf[~groupOf[j]]]++, order);
      }
      return order;
    }

    private void put(int column, int place, Permutation order) {
      int unknown = tree.permutation().oldOf(column);
      order.oldIndices()[place] = unknown;
      order.newIndices()[unknown] = place;
    }
  }
}
