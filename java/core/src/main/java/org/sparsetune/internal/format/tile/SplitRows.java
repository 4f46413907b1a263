package org.sparsetune.internal.format.tile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.matrix.Csr;

/**
 * Rows too long for one thread. Each is cut into pieces whose sums go to the work buffer, and are
 * added to y in a fixed order once all threads are done.
 */
public final class SplitRows {
  private static final int SHORTEST = 2048;

  /** Rows that are cut together, so that their pieces share a stretch of x. */
  private static final int GROUP_ROWS = 64;

  /** The sum of piece p of the group's i-th row is at {@code slot + p * stride + i}. */
  public record Group(int first, int count, int pieces, int slot) {
    /** Whole cache lines, so that threads write apart. */
    public int stride() {
      return Math.ceilDiv(count, Tile.HEIGHT) * Tile.HEIGHT;
    }
  }

  private final int[] rows;
  private final long[] entriesBefore;
  private final List<Group> groups = new ArrayList<>();

  public SplitRows(Csr matrix, Target target, long longest, WorkBuffer work) {
    List<Integer> found = new ArrayList<>();
    find(matrix, 0, matrix.rows(), longest, found);
    rows = new int[found.size()];
    entriesBefore = new long[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = found.get(i);
      entriesBefore[i + 1] = entriesBefore[i] + matrix.view().rowLength(rows[i]);
    }
    for (int first = 0, count; first < rows.length; first += count) {
      // Sources are ints, which limits how far apart a group's entries may lie.
      long limit = matrix.rowStart(rows[first]) + Integer.MAX_VALUE;
      count = Math.min(GROUP_ROWS, rows.length - first);
      while (matrix.rowStart(rows[first + count - 1] + 1) > limit) {
        count--;
      }
      long entries = entriesBefore[first + count] - entriesBefore[first];
      int pieces = TaskCuts.taskCount(entries, target.taskEntries(), target.threads());
      int slots = pieces * Math.ceilDiv(count, Tile.HEIGHT) * Tile.HEIGHT;
      groups.add(new Group(first, count, pieces, work.reserve(slots)));
    }
  }

  /** Returns the length above which a row upsets the threads' shares. */
  public static long longestForBalance(Csr matrix, Target target) {
    long share = target.threads() == 1 ? Long.MAX_VALUE : matrix.nonzeros() / target.threads();
    return Math.clamp(share / 4, SHORTEST, Math.max(SHORTEST, target.taskEntries() / 4));
  }

  /** Returns whether any row has more than {@code longest} entries. */
  public static boolean anyLonger(Csr matrix, long longest) {
    List<Integer> found = new ArrayList<>();
    find(matrix, 0, matrix.rows(), longest, found);
    return !found.isEmpty();
  }

  private static void find(Csr matrix, int from, int to, long longest, List<Integer> found) {
    if (matrix.rowStart(to) - matrix.rowStart(from) <= longest) {
      return;
    }
    if (to - from == 1) {
      found.add(from);
      return;
    }
    int middle = (from + to) >>> 1;
    find(matrix, from, middle, longest, found);
    find(matrix, middle, to, longest, found);
  }

  public int count() {
    return rows.length;
  }

  public int row(int i) {
    return rows[i];
  }

  public List<Group> groups() {
    return groups;
  }

  /** Returns the first split row at or after {@code row}, or the largest int. */
  int nextFrom(int row) {
    int i = countBefore(row);
    return i < rows.length ? rows[i] : Integer.MAX_VALUE;
  }

  public long entriesBefore(int row) {
    return entriesBefore[countBefore(row)];
  }

  private int countBefore(int row) {
    int i = Arrays.binarySearch(rows, row);
    return i >= 0 ? i : -i - 1;
  }

  /** Returns one piece of each row of a group. */
  public Entries readPieces(Csr matrix, Group group, int piece) {
    Entries pieces = new Entries();
    long base = matrix.rowStart(rows[group.first()]);
    for (int i = 0; i < group.count(); i++) {
      int row = rows[group.first() + i];
      long length = matrix.view().rowLength(row);
      long from = length * piece / group.pieces();
      long to = length * (piece + 1) / group.pieces();
      pieces.read(matrix, matrix.rowStart(row) + from, (int) (to - from), base);
      pieces.endRow(i);
    }
    return pieces;
  }
}
