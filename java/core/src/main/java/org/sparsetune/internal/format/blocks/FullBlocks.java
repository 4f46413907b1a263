package org.sparsetune.internal.format.blocks;

import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.Streams;

/** Finds the aligned square blocks of a block row in which every entry is stored. */
final class FullBlocks {
  private final int blockSize;
  private final int[] next;
  private int[] column = new int[16];

  /** For each block, where each of its rows starts among the entries. */
  private int[] position = new int[64];

  private int count;

  FullBlocks(int blockSize) {
    this.blockSize = blockSize;
    next = new int[blockSize];
  }

  /** Searches the {@code blockSize} rows from {@code r}. */
  void find(Entries rows, int r) {
    if (column.length < rows.length(r)) {
      column = new int[rows.length(r)];
      position = new int[rows.length(r) * blockSize];
    }
    count = 0;
    int[] given = rows.givenColumns();
    if (rows.repeats(r, blockSize, 0)) {
      findInEqualRows(rows, r);
      return;
    }
    System.arraycopy(rows.start, r, next, 0, blockSize);
    for (int k = rows.start[r]; k + blockSize <= rows.start[r + 1]; ) {
      int first = given[k];
      if (first % blockSize == 0 && isFull(rows, r, first)) {
        System.arraycopy(next, 0, position, count * blockSize, blockSize);
        column[count++] = rows.column[k];
        k += blockSize;
      } else {
        k++;
      }
    }
  }

  private void findInEqualRows(Entries rows, int r) {
    int[] given = rows.givenColumns();
    int length = rows.length(r);
    for (int k = rows.start[r], end = rows.start[r + 1]; k + blockSize <= end; ) {
      if (given[k] % blockSize == 0 && given[k + blockSize - 1] == given[k] + blockSize - 1) {
        for (int i = 0; i < blockSize; i++) {
          position[count * blockSize + i] = k + i * length;
        }
        column[count++] = rows.column[k];
        k += blockSize;
      } else {
        k++;
      }
    }
  }

  private boolean isFull(Entries rows, int r, int first) {
    int[] given = rows.givenColumns();
    for (int i = 0; i < blockSize; i++) {
      int end = rows.start[r + i + 1];
      int k = next[i];
      while (k < end && given[k] < first) {
        k++;
      }
      next[i] = k;
      if (k + blockSize > end || given[k + blockSize - 1] != first + blockSize - 1) {
        return false;
      }
    }
    return true;
  }

  int count() {
    return count;
  }

  int column(int block) {
    return column[block];
  }

  /** Returns where the rows of each block in turn start among the entries. */
  int[] positions() {
    return position;
  }

  /** Appends the sources of a block of two, three or four rows. */
  void copySources(Entries rows, int block, Streams to) {
    int[] from = rows.source;
    int[] sources = to.sources;
    int last = blockSize - 1;
    for (int i = 0; i < blockSize; i++) {
      // Overlapping pairs cover each size, where a loop so short would take longer to start.
      int k = position[block * blockSize + i];
      int at = to.slots + i * blockSize;
      sources[at] = from[k];
      sources[at + 1] = from[k + 1];
      sources[at + last - 1] = from[k + last - 1];
      sources[at + last] = from[k + last];
    }
    to.slots += blockSize * blockSize;
  }

  /** Appends the rows last searched, without the entries of their full blocks. */
  void copyOtherEntries(Entries rows, int r, Entries to) {
    for (int i = 0; i < blockSize; i++) {
      if (rows.length(r + i) > count * blockSize) {
        for (int k = rows.start[r + i], block = 0; k < rows.start[r + i + 1]; ) {
          if (block < count && k == position[block * blockSize + i]) {
            k += blockSize;
            block++;
          } else {
            to.add(rows.column[k], rows.source[k++]);
          }
        }
      }
      to.endRow(rows.row[r + i]);
    }
  }
}
