package org.sparsetune.internal.format.csr;

import org.sparsetune.internal.format.tile.Entries;
import org.sparsetune.internal.format.tile.IndexCode;

/** The index stream of a CSR tile in each code, as {@code native/kernels/csr.c} describes it. */
final class CsrIndex {
  private CsrIndex() {}

  /** Returns the wanted code, or the next wider one that holds the gaps of rows [from, to). */
  static IndexCode fitting(IndexCode wanted, Entries panel, int from, int to) {
    if (!isDelta(wanted)) {
      return wanted;
    }
    int gaps = 0;
    for (int r = from; r < to; r++) {
      for (int k = panel.start[r] + 1; k < panel.start[r + 1]; k++) {
        gaps |= panel.column[k] - panel.column[k - 1];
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

  private static int bits(IndexCode code) {
    return switch (code) {
      case DELTA8 -> Byte.SIZE;
      case DELTA16, U16 -> Character.SIZE;
      case I32 -> Integer.SIZE;
      case I64 -> Long.SIZE;
    };
  }

  /** Returns where the row pointers start, which is after the columns. */
  static int pointersStart(IndexCode code, int entries) {
    return Math.toIntExact(Math.ceilDiv((long) entries * bits(code), Integer.SIZE));
  }

  /** Returns the stream for rows [from, to), packed into ints with the low bits first. */
  static int[] encode(IndexCode code, Entries panel, int from, int to) {
    int rows = to - from;
    int first = panel.start[from];
    int entries = panel.start[to] - first;
    int pointers = pointersStart(code, entries);
    int[] index = new int[pointers + rows + 1 + (isDelta(code) ? rows : 0)];
    for (int r = 0; r <= rows; r++) {
      index[pointers + r] = panel.start[from + r] - first;
    }
    if (code == IndexCode.I32) {
      System.arraycopy(panel.column, first, index, 0, entries);
      return index;
    }
    int bits = bits(code);
    for (int r = 0; r < rows; r++) {
      int start = panel.start[from + r];
      for (int k = start; k < panel.start[from + r + 1]; k++) {
        int origin = isDelta(code) ? panel.column[Math.max(start, k - 1)] : 0;
        long bit = (long) (k - first) * bits;
        index[(int) (bit / Integer.SIZE)] |=
            (panel.column[k] - origin) << (int) (bit % Integer.SIZE);
      }
      if (isDelta(code) && panel.length(from + r) > 0) {
        index[pointers + rows + 1 + r] = panel.column[start];
      }
    }
    return index;
  }
}
