package org.sparsetune.internal.encode;

import java.util.Arrays;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;

/** The growing index and value streams of a tile that is being written. */
final class Streams {
  int[] index = new int[256];
  double[] values = new double[256];
  int indexSize;
  int valueSize;

  /** Slices, block rows, strips or runs so far. */
  int count;

  int entries;

  void reserve(int moreIndices, int moreValues) {
    if (indexSize + moreIndices > index.length) {
      index = Arrays.copyOf(index, Math.max(indexSize + moreIndices, index.length / 2 * 3));
    }
    if (valueSize + moreValues > values.length) {
      values = Arrays.copyOf(values, Math.max(valueSize + moreValues, values.length / 2 * 3));
    }
  }

  void addIndex(int value) {
    index[indexSize++] = value;
  }

  /** Appends padding for the caller to write entries over, and returns where it starts. */
  int addPadding(int length) {
    Arrays.fill(values, valueSize, valueSize + length, Layout.PADDING);
    valueSize += length;
    return valueSize - length;
  }

  void clear() {
    indexSize = 0;
    valueSize = 0;
    count = 0;
    entries = 0;
  }

  /** Returns the streams as they stand, as a tile whose rows count from the task's first. */
  Tile take(Layout layout, IndexCode code, int flags, int column, int warm, int block) {
    int[] indices = Arrays.copyOf(index, indexSize);
    double[] stored = Arrays.copyOf(values, valueSize);
    Tile tile =
        new Tile(layout, code, flags, count, 0, column, warm, block, 0, indices, stored, entries);
    clear();
    return tile;
  }
}
