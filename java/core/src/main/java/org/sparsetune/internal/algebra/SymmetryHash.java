package org.sparsetune.internal.algebra;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.runtime.Cells;

/**
 * Checks that a matrix equals its transpose, bit for bit, in one pass and with no search. Each
 * entry below the diagonal adds a keyed hash of its place and value to a sum, and each one above
 * takes that of its twin's place away. The keys are random, so an unsymmetric matrix comes to 0
 * about once in 2^64 checks, whatever it is. It is several times as quick as {@link Symmetry}, but
 * allows no tolerance.
 */
public final class SymmetryHash {
  private static final SplittableRandom KEYS = new SplittableRandom();
  private static final long PLACE_KEY = KEYS.nextLong();
  private static final long VALUE_KEY = KEYS.nextLong();

  private SymmetryHash() {}

  public static boolean holds(Csr matrix, int threads) {
    if (matrix.rows() != matrix.cols()) {
      return false;
    }

    AtomicLong sum = new AtomicLong();
    Partition.of(matrix, threads)
        .run((from, to, _) -> sum.addAndGet(sum(new CsrCells(matrix), from, to)));
    return sum.get() == 0;
  }

  private static long sum(CsrCells a, int from, int to) {
    long sum = 0;
    for (int row = from; row < to; row++) {
      for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
        int column = a.column(k);
        // Sum and difference name a pair either way round, with no branch.
        long distance = (long) row - column;
        long place = (((long) row + column) << Integer.SIZE | Math.abs(distance)) ^ PLACE_KEY;
        long value = Double.doubleToRawLongBits(a.value(k) + 0.0) ^ VALUE_KEY;
        sum += Long.signum(distance) * (Math.multiplyHigh(place, value) ^ place * value);
      }
    }
    return sum;
  }
}
