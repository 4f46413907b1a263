package org.sparsetune.internal.format;

/**
 * Encoded entries, as {@code st_tile} describes them. The Java kernels read these arrays as they
 * are; the native back end narrows them on their way off the heap.
 *
 * @param indexCode the narrowest code that the native back end may use
 * @param codes where the dictionary offsets start in {@code index}, or 0 without a dictionary
 * @param entries how many of the matrix's nonzeros the tile accounts for
 */
@SuppressWarnings("ArrayRecordComponent") // tiles are never compared, and copies would cost time
public record Tile(
    Layout layout,
    IndexCode indexCode,
    int flags,
    int count,
    int row,
    int column,
    int warm,
    int block,
    int codes,
    int[] index,
    double[] values,
    int entries) {
  // The flags of st_flag.
  public static final int ADD = 1;
  public static final int FROM_WORK = 2;
  public static final int PREFETCH = 4;
  public static final int UNROLL = 8;

  /** The native back end may store the values as floats where that is exact. */
  public static final int FLOATS = 16;

  public Tile withStreams(int[] newIndex, double[] newValues) {
    return withStreams(layout, count, codes, newIndex, newValues);
  }

  public Tile withStreams(
      Layout newLayout, int newCount, int newCodes, int[] newIndex, double[] newValues) {
    return new Tile(
        newLayout, indexCode, flags, newCount, row, column, warm, block, newCodes, newIndex,
        newValues, entries);
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
