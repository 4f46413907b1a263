package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT_BITS;

import java.util.Arrays;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.PrefixSums;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * Orders a chunk's rows in groups that no entry joins, so that the rows of a slice seldom wait for
 * each other. Within a group it sorts by the lengths of both triangles, so that slices need little
 * padding. Only speed depends on either.
 */
final class ChunkSorter {
  static final int MAX_ROWS = 1 << 11;
  private static final int LENGTH_BITS = 5;

  /** A row has two keys below this: its group, and its two lengths. */
  private static final int KEYS = 1 << (2 * LENGTH_BITS);

  private final CompressedRows matrix;
  private final boolean colours;
  private final int[] turnOfSlice;
  private final RowPanel panel = new RowPanel();

  /** For each row of the chunk, its group, counted from 1, or 0 while it has none. */
  private final int[] group = new int[MAX_ROWS + 1];

  /** For each row, the last level of the earlier rows that store its column. */
  private final int[] awaited = new int[group.length];

  private final int[] lengths = new int[MAX_ROWS];
  private final int[] counts = new int[KEYS];
  private final int[] sorted = new int[MAX_ROWS];
  private final int[] byLengths = new int[MAX_ROWS];

  ChunkSorter(CompressedRows matrix, SweepOrder.Kind kind, int[] turnOfSlice) {
    this.matrix = matrix;
    this.turnOfSlice = turnOfSlice;
    colours = kind == SweepOrder.Kind.COLOURED;
  }

  void sort(SweepOrder.Chunk chunk, int[] rowAt, int[] place) {
    panel.readColumns(matrix, chunk.from(), chunk.to());
    Arrays.fill(group, 0);
    Arrays.fill(awaited, 0);
    findGroups();
    findLengths();
    sortBy(lengths, sorted, byLengths);
    sortBy(group, byLengths, sorted);
    write(chunk.place(), rowAt, place);
  }

  private void findGroups() {
    for (int i = 0; i < panel.rows; i++) {
      group[i] = colours ? colour(i) : level(i);
      sorted[i] = i;
    }
  }

  private void findLengths() {
    int mean = panel.entries() / panel.rows;
    int shift = Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(mean) - LENGTH_BITS);
    for (int i = 0; i < panel.rows; i++) {
      // Rows past the last group keep their own order.
      int earlier = earlier(i);
      int later = panel.length(i) - earlier;
      int first = clip(earlier >> shift);
      // The second length rises and falls by turns, so that it makes no jump within a slice.
      int second = clip(later >> shift) ^ clip((first & 1) * KEYS);
      lengths[i] = group[i] >= KEYS - 1 ? 0 : (first << LENGTH_BITS) | second;
    }
  }

  /** A stable counting sort, which a new JVM compiles far sooner than the JDK's sort. */
  private void sortBy(int[] keys, int[] from, int[] to) {
    Arrays.fill(counts, 0);
    count(keys);
    PrefixSums.accumulate(counts, 1);
    for (int i = panel.rows - 1; i >= 0; i--) {
      to[--counts[Math.min(keys[from[i]], KEYS - 1)]] = from[i];
    }
  }

  private void count(int[] keys) {
    for (int i = 0; i < panel.rows; i++) {
      counts[Math.min(keys[i], KEYS - 1)]++;
    }
  }

  private void write(int firstPlace, int[] rowAt, int[] place) {
    for (int i = 0; i < panel.rows; i++) {
      rowAt[firstPlace + i] = panel.first + sorted[i];
      place[panel.first + sorted[i]] = firstPlace + i;
    }
  }

  private static int clip(int length) {
    return Math.min(length, (1 << LENGTH_BITS) - 1);
  }

  /** Returns a column's index in the chunk, or for any other column one whose group is 0. */
  private int indexOf(int column) {
    return Math.min((column - panel.first) & Integer.MAX_VALUE, group.length - 1);
  }

  /** Returns the first colour that no neighbour has. Those past 62 are all one. */
  private int colour(int i) {
    long taken = 1;
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      taken |= 1L << group[indexOf(panel.columns[k])];
    }
    return Math.min(Long.numberOfTrailingZeros(~taken), Long.SIZE - 1);
  }

  /** Returns a level after those of all earlier neighbours, and holds the later ones back. */
  private int level(int i) {
    int deepest = awaited[i];
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      deepest = Math.max(deepest, group[indexOf(panel.columns[k])]);
    }
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      int other = indexOf(panel.columns[k]);
      awaited[other] = Math.max(awaited[other], deepest + 1);
    }
    return deepest + 1;
  }

  /** Counts the entries of a row whose columns will come before it. */
  private int earlier(int i) {
    int turn = turnOfSlice[panel.first >> HEIGHT_BITS];
    int own = group[i];
    int count = 0;
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      int column = panel.columns[k];
      int other = group[indexOf(column)];
      count += ((turnOfSlice[column >> HEIGHT_BITS] - turn) | ((other - own) & -other)) >>> 31;
    }
    return count;
  }
}
