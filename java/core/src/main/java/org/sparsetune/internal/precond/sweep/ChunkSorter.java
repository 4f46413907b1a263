package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT_BITS;

import java.util.Arrays;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.runtime.Visitor;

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

  private final int[] turnOfSlice;
  private final RowPanel panel = new RowPanel();

  /** For each row of the chunk, its group, counted from 1, or 0 while it has none. */
  private final int[] group = new int[MAX_ROWS + 1];

  /** For each row, the last level of the earlier rows that store its column. */
  private final int[] awaited = new int[group.length];

  private final int[] lengths = new int[MAX_ROWS];
  // How many rows have each key.
  private final int[] groupCounts = new int[KEYS];
  private final int[] lengthCounts = new int[KEYS];

  private final int[] byLengths = new int[MAX_ROWS];
  private final Visitor grouping;
  private final Visitor measuring = new Measuring();

  /** The lengths' low bits that the keys leave out. */
  private int shift;

  ChunkSorter(CompressedRows matrix, SweepOrder.Kind kind, int[] turnOfSlice) {
    this.matrix = matrix;
    this.turnOfSlice = turnOfSlice;
    grouping = kind == SweepOrder.Kind.COLOURED ? new Colouring() : new Levelling();
  }

  void sort(SweepOrder.Chunk chunk, int[] rowAt, int[] place) {
    panel.readColumns(matrix, chunk.from(), chunk.to());
    Arrays.fill(group, 0);
    Arrays.fill(awaited, 0);
    Arrays.fill(groupCounts, 0);
    Arrays.fill(lengthCounts, 0);
    int mean = panel.entries() / panel.rows;
    shift = Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(mean) - LENGTH_BITS);
    Visitor.each(0, panel.rows, grouping);
    Visitor.each(0, panel.rows, measuring);
    // Two stable counting sorts, each of which fills its buckets from their ends.
    Ints.accumulate(lengthCounts);
    Ints.accumulate(groupCounts);
    int last = panel.rows - 1;
    Visitor.each(0, panel.rows, i -> byLengths[--lengthCounts[lengths[last - i]]] = last - i);
    Visitor.each(
        0,
        panel.rows,
        k -> {
          int i = byLengths[last - k];
          int at = chunk.place() + --groupCounts[Math.min(group[i], KEYS - 1)];
          rowAt[at] = panel.first + i;
          place[panel.first + i] = at;
        });
  }

  private static int clip(int length) {
    return Math.min(length, (1 << LENGTH_BITS) - 1);
  }

  /** Returns a column's index in the chunk, or for any other column one whose group is 0. */
  private int indexOf(int column) {
    return Math.min((column - panel.first) & Integer.MAX_VALUE, group.length - 1);
  }

  /** Gives a row the first colour that no neighbour has. Those past 62 are all one. */
  private final class Colouring implements Visitor {
    @Override
    public void visit(int i) {
      long taken = 1;
      for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
        taken |= 1L << group[indexOf(panel.columns[k])];
      }
      group[i] = Math.min(Long.numberOfTrailingZeros(~taken), Long.SIZE - 1);
    }
  }

  /** Gives a row a level after those of all earlier neighbours, and holds the later ones back. */
  private final class Levelling implements Visitor {
    @Override
    public void visit(int i) {
      int deepest = awaited[i];
      for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
        deepest = Math.max(deepest, group[indexOf(panel.columns[k])]);
      }
      for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
        int other = indexOf(panel.columns[k]);
        awaited[other] = Math.max(awaited[other], deepest + 1);
      }
      group[i] = deepest + 1;
    }
  }

  /** Counts a row's entries whose columns will come before it, and makes its key of lengths. */
  private final class Measuring implements Visitor {
    @Override
    public void visit(int i) {
      int turn = turnOfSlice[panel.first >> HEIGHT_BITS];
      int own = group[i];
      int earlier = 0;
      for (int k = panel.start[i], end = panel.start[i + 1]; k < end; k++) {
        int column = panel.columns[k];
        int other = group[indexOf(column)];
        earlier += ((turnOfSlice[column >> HEIGHT_BITS] - turn) | ((other - own) & -other)) >>> 31;
      }
      int first = clip(earlier >> shift);
      // The second length rises and falls by turns, so that it makes no jump within a slice.
      int second = clip((panel.length(i) - earlier) >> shift) ^ clip((first & 1) * KEYS);
      // Rows past the last group keep their own order.
      lengths[i] = own >= KEYS - 1 ? 0 : (first << LENGTH_BITS) | second;
      lengthCounts[lengths[i]]++;
      groupCounts[Math.min(own, KEYS - 1)]++;
    }
  }
}
