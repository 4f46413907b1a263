package org.sparsetune.internal.precond.sweep;

import java.util.Arrays;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * Orders a chunk's rows in groups that no entry joins, so that the rows of a slice seldom wait for
 * each other. Within a group it sorts by the lengths of both triangles, so that slices need little
 * padding. Only speed depends on either.
 */
final class ChunkSorter {
  // A key has a row's group, its two lengths, and its index in the chunk. It fits an int, since the
  // JDK sorts those with SIMD.
  static final int INDEX_BITS = 11;
  private static final int LENGTH_BITS = 10;
  private static final int MAX_GROUP = 1023;

  private final CompressedRows matrix;
  private final boolean colours;

  /** For each row, the first place of its chunk. */
  private final int[] chunkPlace;

  private final RowPanel panel = new RowPanel();

  /** For each row of the chunk, its group, counted from 1, or 0 while it has none. */
  private final int[] group = new int[(1 << INDEX_BITS) + 1];

  /** For each row, the last level of the earlier rows that store its column. */
  private final int[] awaited = new int[group.length];

  private final int[] keys = new int[1 << INDEX_BITS];

  ChunkSorter(CompressedRows matrix, SweepOrder.Kind kind, int[] chunkPlace) {
    this.matrix = matrix;
    this.chunkPlace = chunkPlace;
    colours = kind == SweepOrder.Kind.COLOURED;
  }

  void sort(SweepOrder.Chunk chunk, int[] rowAt) {
    panel.readColumns(matrix, chunk.from(), chunk.to());
    int rows = chunk.rows();
    Arrays.fill(group, 0);
    Arrays.fill(awaited, 0);
    for (int i = 0; i < rows; i++) {
      group[i] = colours ? colour(i) : level(i);
    }
    int mean = panel.entries() / rows;
    int shift = Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(mean) - LENGTH_BITS / 2);
    for (int i = 0; i < rows; i++) {
      int earlier = earlier(i, chunk.place());
      int later = panel.start[i + 1] - panel.start[i] - earlier;
      int lengths = (clip(earlier >> shift) << (LENGTH_BITS / 2)) | clip(later >> shift);
      // Rows past the last group keep their own order.
      int key =
          group[i] > MAX_GROUP
              ? MAX_GROUP << LENGTH_BITS
              : ((group[i] - 1) << LENGTH_BITS) | lengths;
      keys[i] = (key << INDEX_BITS) | i;
    }
    Arrays.sort(keys, 0, rows);
    for (int i = 0; i < rows; i++) {
      rowAt[chunk.place() + i] = chunk.from() + keys[i] % (1 << INDEX_BITS);
    }
  }

  private static int clip(int length) {
    return Math.min(length, (1 << (LENGTH_BITS / 2)) - 1);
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
  private int earlier(int i, int place) {
    int own = group[i];
    int count = 0;
    for (int k = panel.start[i]; k < panel.start[i + 1]; k++) {
      int column = panel.columns[k];
      int other = group[indexOf(column)];
      count += ((chunkPlace[column] - place) | ((other - own) & -other)) >>> 31;
    }
    return count;
  }
}
