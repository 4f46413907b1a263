package org.sparsetune.internal.format.tile;

import java.util.Arrays;

/** The growing indices and sources of a tile that is being written. */
public final class Streams {
  public int[] index = new int[256];
  public int[] sources = new int[256];
  public int indexSize;
  public int slots;

  /** Slices, block rows, strips or runs so far. */
  public int count;

  public int entries;
  public ValueCode valueCode = ValueCode.PLAIN;

  /** Where the second part of the indices starts, if they have one. */
  public int codes;

  public void reserve(int moreIndices, int moreSlots) {
    if (indexSize + moreIndices > index.length) {
      index = Arrays.copyOf(index, Math.max(indexSize + moreIndices, index.length / 2 * 3));
    }
    if (slots + moreSlots > sources.length) {
      sources = Arrays.copyOf(sources, Math.max(slots + moreSlots, sources.length / 2 * 3));
    }
  }

  public void addIndex(int value) {
    index[indexSize++] = value;
  }

  /** Appends padding for the caller to write entries over, and returns where it starts. */
  public int addPadding(int length) {
    Arrays.fill(sources, slots, slots + length, Tile.PADDING);
    slots += length;
    return slots - length;
  }

  public void clear() {
    indexSize = 0;
    slots = 0;
    count = 0;
    entries = 0;
    valueCode = ValueCode.PLAIN;
    codes = 0;
  }

  /** Returns the streams as a tile, which holds until they are next written, and starts again. */
  public Tile take(
      Layout layout, IndexCode code, int flags, int row, int column, int warm, int block) {
    Tile tile =
        new Tile(
            layout, code, valueCode, flags, count, row, column, warm, block, codes, index,
            indexSize, sources, slots, entries);
    clear();
    return tile;
  }
}
