package org.sparsetune.internal.algebra;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.runtime.Workers;

/** Compares patterns. */
public final class Patterns {
  private static final int PIECE_BYTES = 128 << 10;

  private Patterns() {}

  /** Returns the old matrix with the values of another, which must store the same entries. */
  public static Csr withValuesOf(Csr old, Csr next, int threads) {
    checkSame(old, next, threads);
    return old.withValuesOf(next);
  }

  /** Throws unless a matrix with new values stores the entries that the old one does. */
  public static void checkSame(Csr old, Csr next, int threads) {
    if (!areEqual(old.pattern(), next.pattern(), threads)) {
      throw new IllegalArgumentException(
          "the new matrix must have the old one's pattern, but "
              + difference(next.pattern(), old.pattern()));
    }
  }

  public static boolean areEqual(Pattern a, Pattern b, int threads) {
    if (a.rows() != b.rows() || a.cols() != b.cols() || a.nonzeros() != b.nonzeros()) {
      return false;
    }
    return areEqual(a.rowPtr(), b.rowPtr(), threads) && areEqual(a.colIdx(), b.colIdx(), threads);
  }

  private static boolean areEqual(MemorySegment a, MemorySegment b, int threads) {
    if (a.equals(b)) {
      return true;
    }
    AtomicBoolean differ = new AtomicBoolean();
    Workers.run(
        (task, _) -> {
          long from = (long) task * PIECE_BYTES;
          long to = Math.min(from + PIECE_BYTES, a.byteSize());
          if (!differ.get() && MemorySegment.mismatch(a, from, to, b, from, to) >= 0) {
            differ.set(true);
          }
        },
        0,
        Math.toIntExact(Math.ceilDiv(a.byteSize(), PIECE_BYTES)),
        threads);
    return !differ.get();
  }

  /** Says where a pattern first differs from an unequal one. */
  static String difference(Pattern found, Pattern expected) {
    if (found.rows() != expected.rows() || found.cols() != expected.cols()) {
      return "it is %d x %d, not %d x %d"
          .formatted(found.rows(), found.cols(), expected.rows(), expected.cols());
    }
    int row = 0;
    while (columns(found, row).mismatch(columns(expected, row)) < 0) {
      row++;
    }
    return "row %d stores other columns".formatted(row);
  }

  private static MemorySegment columns(Pattern pattern, int row) {
    long start = pattern.rowStart(row) * Integer.BYTES;
    return pattern.colIdx().asSlice(start, pattern.rowStart(row + 1) * Integer.BYTES - start);
  }
}
