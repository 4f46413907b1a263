package org.sparsetune.internal.direct.symbolic;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.EntryLines;
import org.sparsetune.internal.order.Groups;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.runtime.Interruption;
import org.sparsetune.internal.runtime.Scratch;

/**
 * The fronts of a pattern: their rows, and where the matrix's entries and the children's rows lie
 * in them. Side 0 is the lower triangle. Side 1, which a symmetric matrix lacks, is the transposed
 * upper one. None of the arrays may be changed.
 */
public final class AssemblyTree {
  /** An entry is listed as the position of its value, and its row and column in the front. */
  public static final int INTS_PER_ENTRY = 3;

  public final Supernodes fronts;
  public final Groups children;
  public final FrontTasks tasks;
  public final int sides;

  /** For each side, the order of the matrix's rows or columns that run down it. */
  public final Permutation[] order;

  /** Each front's rows in the new numbering, ascending, and so with its pivots first. */
  public final int[][] rows;

  /** For each of a front's rows under its pivots, the place in the parent's rows. */
  public final int[][] placesInParent;

  /** For each side and front, the matrix's entries in the pivot columns. */
  public final int[][][] entries;

  /**
   * Finds the rows of some fronts.
   *
   * @param matchedColumn the column whose entry is each row's pivot, or null if A is symmetric
   */
  public AssemblyTree(
      SparseRows a, int @Nullable [] matchedColumn, Supernodes fronts, int maxThreads) {
    this.fronts = fronts;
    children = new Groups(fronts.parent, fronts.count());
    tasks = new FrontTasks(fronts, maxThreads);
    sides = matchedColumn == null ? 1 : 2;
    order =
        matchedColumn == null
            ? new Permutation[] {fronts.order}
            : new Permutation[] {
              fronts.order, Permutation.ofOldIndices(matchedColumn).then(fronts.order)
            };
    rows = new int[fronts.count()][];
    placesInParent = new int[fronts.count()][0];
    entries = new int[sides][fronts.count()][];
    EntryLines byRows = new EntryLines(a.start(), a.column(), null);
    EntryLines[] lines = {sides == 1 ? byRows : byRows.transposed(true, tasks.threads), byRows};
    Scratch<Finder> finders = new Scratch<>(tasks.threads, () -> new Finder(lines, a.rows()));
    Thread caller = Thread.currentThread();
    tasks.tree.upward(
        (task, member) -> {
          Finder finder = finders.of(member.number());
          for (int front = tasks.first[task]; front < tasks.first[task + 1]; front++) {
            Interruption.check(caller);
            finder.describe(front);
          }
        },
        tasks.threads);
  }

  /** One thread's memory for describing fronts. */
  private final class Finder {
    private final EntryLines[] lines;
    private final RowSet set;
    private int[] found = {};

    Finder(EntryLines[] lines, int unknowns) {
      this.lines = lines;
      set = new RowSet(unknowns);
    }

    void describe(int front) {
      set.addAll(fronts.first[front], fronts.first[front + 1]);
      for (int side = 0; side < sides; side++) {
        entries[side][front] = listEntries(side, front);
        addRows(entries[side][front], 1, INTS_PER_ENTRY);
      }
      for (int k = children.start[front]; k < children.start[front + 1]; k++) {
        int child = children.members[k];
        addRows(rows[child], fronts.pivots(child), 1);
      }
      rows[front] = set.sorted();
      for (int side = 0; side < sides; side++) {
        replaceByPlaces(entries[side][front], 1, INTS_PER_ENTRY);
      }
      for (int k = children.start[front]; k < children.start[front + 1]; k++) {
        int child = children.members[k];
        int[] places = Arrays.copyOfRange(rows[child], fronts.pivots(child), rows[child].length);
        replaceByPlaces(places, 0, 1);
        placesInParent[child] = places;
      }
      set.clear();
    }

    private int[] listEntries(int side, int front) {
      int first = fronts.first[front];
      int length = 0;
      for (int pivot = first; pivot < fronts.first[front + 1]; pivot++) {
        length = listColumn(side, pivot, pivot - first, length);
      }
      int[] source = lines[side].source();
      for (int k = 0; source != null && k < length; k += INTS_PER_ENTRY) {
        found[k] = source[found[k]];
      }
      return Arrays.copyOf(found, length);
    }

    /** Appends the entries on and under one pivot, and returns the new length. */
    private int listColumn(int side, int pivot, int column, int length) {
      int line = order[sides - 1 - side].oldOf(pivot);
      int from = lines[side].start()[line];
      int to = lines[side].start()[line + 1];
      long needed = length + (long) (to - from) * INTS_PER_ENTRY;
      if (found.length < needed) {
        found = Arrays.copyOf(found, Math.toIntExact(needed + needed / 2));
      }
      int[] list = found;
      int[] crossing = lines[side].crossing();
      int[] newIndex = order[side].newIndices();
      int end = length;
      for (int k = from; k != to; k++) {
        int row = newIndex[crossing[k]];
        list[end] = k;
        list[end + 1] = row;
        list[end + 2] = column;
        // A branch here would be mispredicted for every other entry.
        end += INTS_PER_ENTRY & ((pivot - 1 - row) >> 31);
      }
      return end;
    }

    private void addRows(int[] list, int from, int step) {
      for (int k = from; k < list.length; k += step) {
        set.add(list[k]);
      }
    }

    private void replaceByPlaces(int[] list, int from, int step) {
      for (int k = from; k < list.length; k += step) {
        list[k] = set.placeOf(list[k]);
      }
    }
  }
}
