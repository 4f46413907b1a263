package org.sparsetune.internal.format.tile;

import java.util.Arrays;

/**
 * Some entries of neighbouring rows in one layout, as {@code st_tile} describes them. A tile is
 * symbolic: it says where each of its values comes from, and holds none. Its arrays are lent by
 * whoever wrote it, and only their first {@code indexSize} and {@code slots} numbers count.
 *
 * @param indexCode for {@code U16}, the indices are narrowed only if all of them fit
 * @param codes where the second part of {@code index} starts, such as the dictionary codes
 * @param sources for each slot of the value stream, the entry's position in the matrix, counted
 *     from the task's first entry; or {@link #PADDING}
 * @param entries how many of the matrix's nonzeros the tile accounts for
 */
@SuppressWarnings("ArrayRecordComponent") // tiles are never compared, and copies would cost time
public record Tile(
    Layout layout,
    IndexCode indexCode,
    ValueCode valueCode,
    int flags,
    int count,
    int row,
    int column,
    int warm,
    int block,
    int codes,
    int[] index,
    int indexSize,
    int[] sources,
    int slots,
    int entries) {
  /** The lanes of a slice, on every CPU. */
  public static final int HEIGHT = 8;

  /** The source of a slot that holds no entry. */
  public static final int PADDING = -1;

  /** The value of such a slot. Stored zeros are always positive. */
  public static final double PADDING_VALUE = -0.0;

  // The flags of st_flag.
  public static final int ADD = 1;
  public static final int FROM_WORK = 2;
  public static final int PREFETCH = 4;
  public static final int UNROLL = 8;
  public static final int CONJUGATE = 16;

  /**
   * The native back end may store the values as floats, or complex ones as real, where that is
   * exact.
   */
  public static final int MAY_NARROW = 32;

  /** Returns whether an ascending list of rows has eight consecutive ones from a place on. */
  public static boolean isSlice(int[] rows, int count, int first) {
    return first + HEIGHT <= count && rows[first + HEIGHT - 1] - rows[first] == HEIGHT - 1;
  }

  /** Returns the same tile in arrays of its own. */
  Tile copy() {
    return new Tile(
        layout,
        indexCode,
        valueCode,
        flags,
        count,
        row,
        column,
        warm,
        block,
        codes,
        Arrays.copyOf(index, indexSize),
        indexSize,
        Arrays.copyOf(sources, slots),
        slots,
        entries);
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
