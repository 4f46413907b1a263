package org.sparsetune.internal.format.tile;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Rows;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.Workers;

/**
 * Checks that a matrix equals its transpose, bit for bit, in one pass and with no search. Each
 * entry below the diagonal adds a keyed hash of its place and value to a sum, and each one above
 * takes that of its twin's place away. The keys are random, so an unsymmetric matrix comes to 0
 * about once in 2^64 checks, whatever it is.
 */
public final class Symmetry {
  private static final SplittableRandom KEYS = new SplittableRandom();
  private static final long PLACE_KEY = KEYS.nextLong();
  private static final long VALUE_KEY = KEYS.nextLong();

  private Symmetry() {}

  public static boolean holds(Csr matrix, int threads) {
    if (matrix.rows() != matrix.cols()) {
      return false;
    }
    int[] first = Rows.ranges(matrix.rows(), matrix::rowStart, threads);
    AtomicLong sum = new AtomicLong();
    Workers.run(
        (range, _) -> sum.addAndGet(sum(new CsrCells(matrix), first[range], first[range + 1])),
        0,
        first.length - 1,
        threads);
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
