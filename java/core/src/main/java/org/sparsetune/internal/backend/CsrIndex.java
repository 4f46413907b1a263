package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Tile;

/** The index stream of a CSR tile in each code, as {@code native/kernels/csr.c} reads it. */
final class CsrIndex {
  private CsrIndex() {}

  /** Returns the tile's own code, or the next wider one that holds its gaps. */
  static IndexCode code(Tile tile) {
    IndexCode wanted = tile.indexCode();
    if (!isDelta(wanted)) {
      return wanted;
    }
    int[] index = tile.index();
    int pointers = tile.entries();
    int gaps = 0;
    for (int row = 0; row < tile.count(); row++) {
      for (int k = index[pointers + row] + 1; k < index[pointers + row + 1]; k++) {
        gaps |= index[k] - index[k - 1];
      }
    }
    if (gaps >>> Character.SIZE != 0) {
      return IndexCode.I32;
    }
    return gaps >>> Byte.SIZE == 0 ? wanted : IndexCode.DELTA16;
  }

  private static boolean isDelta(IndexCode code) {
    return code == IndexCode.DELTA8 || code == IndexCode.DELTA16;
  }

  private static long columnsOffset(Tile tile, IndexCode code) {
    long pointers = tile.count() + 1L;
    return (pointers + (isDelta(code) ? tile.count() : pointers % 2)) * Integer.BYTES;
  }

  static long bytes(Tile tile, IndexCode code) {
    int width =
        switch (code) {
          case DELTA8 -> 1;
          case DELTA16, U16 -> 2;
          case I32 -> 4;
          case I64 -> 8;
        };
    return columnsOffset(tile, code) + (long) tile.entries() * width;
  }

  static void write(Tile tile, IndexCode code, MemorySegment to) {
    int[] index = tile.index();
    int pointers = tile.entries();
    MemorySegment.copy(index, pointers, to, JAVA_INT, 0, tile.count() + 1);
    MemorySegment stream = to.asSlice(columnsOffset(tile, code));
    if (code == IndexCode.I32) {
      MemorySegment.copy(index, 0, stream, JAVA_INT, 0, tile.entries());
      return;
    }
    for (int row = 0; row < tile.count(); row++) {
      int start = index[pointers + row];
      int end = index[pointers + row + 1];
      int previous = start < end ? index[start] : 0;
      if (isDelta(code)) {
        to.setAtIndex(JAVA_INT, tile.count() + 1L + row, previous);
      }
      for (int k = start; k < end; k++) {
        int column = index[k];
        switch (code) {
          case DELTA8 -> stream.set(JAVA_BYTE, k, (byte) (column - previous));
          case DELTA16 -> stream.setAtIndex(JAVA_CHAR, k, (char) (column - previous));
          default -> stream.setAtIndex(JAVA_LONG, k, column);
        }
        previous = column;
      }
    }
  }
}
