package org.sparsetune.internal.eigen.block;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Consecutive columns of a tall matrix that {@link Blocks} owns. The rows are cut into tiles, and a
 * tile holds its part of each column in turn, so a pass over many columns reads memory in order.
 * Rows past the last one are zero.
 *
 * @param capacity the number of columns in the memory
 */
public record Block(MemorySegment memory, int capacity, int first, int count) {
  /**
   * C's {@code ST_TILE_ROWS}. As it is no power of two, a tile's columns use all sets of a cache.
   */
  static final int TILE_ROWS = 264;

  static final long COLUMN_BYTES = (long) TILE_ROWS * Double.BYTES;

  public Block slice(int from, int length) {
    Objects.checkFromIndexSize(from, length, count);
    return new Block(memory, capacity, first + from, length);
  }

  public Block head(int length) {
    return slice(0, length);
  }

  long tileBytes() {
    return capacity * COLUMN_BYTES;
  }

  /** Returns the block's part of a tile. */
  MemorySegment tile(int tile) {
    return memory.asSlice(offset(tile, 0), count * COLUMN_BYTES);
  }

  boolean overlaps(Block other) {
    return memory.equals(other.memory)
        && first < other.first + other.count
        && other.first < first + count;
  }

  /** Returns the place, in bytes, of a column's part of a tile. */
  long offset(int tile, int column) {
    return ((long) tile * capacity + first + column) * COLUMN_BYTES;
  }
}
