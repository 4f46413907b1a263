package org.sparsetune.internal.algebra;

import java.util.SplittableRandom;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;

/**
 * Checks that a matrix equals its transpose, bit for bit, in one pass and with no search. Each
 * entry adds to a sum its signed distance from the diagonal, times a keyed hash of its value and of
 * its place taken either way round. Equal twins thus cancel. The keys are random, so an unsymmetric
 * matrix comes to 0 less than once in 2^32 checks, whatever it is, and most about once in 2^63. It
 * is several times as quick as looking up each mirror image, but allows no tolerance.
 */
public final class SymmetryHash {
  private static final SplittableRandom KEYS = new SplittableRandom();
  private static final long PLACE_KEY = KEYS.nextLong() | 1;
  private static final long VALUE_KEY = KEYS.nextLong();

  private SymmetryHash() {}

  public static boolean holds(Csr matrix, int threads) {
    if (matrix.rows() != matrix.cols()) {
      return false;
    }

    CsrCells a = new CsrCells(matrix);
    return Partition.of(matrix, threads).sum(row -> sumRow(a, row)) == 0;
  }

  private static long sumRow(CsrCells a, int row) {
    long start = a.rowStart(row);
    long sum = 0;
    for (int k = 0, length = a.rowLength(row); k < length; k++) {
      sum += ofEntry(row, a.column(start + k), a.value(start + k));
    }
    return sum;
  }

  /** Returns one entry's term, which that of an equal mirror image cancels. */
  public static long ofEntry(int row, long column, double value) {
    long place = (row + PLACE_KEY) * (column + PLACE_KEY);
    long bits = Double.doubleToRawLongBits(value + 0.0) ^ VALUE_KEY;
    return (row - column) * (Math.multiplyHigh(place, bits) ^ place * bits);
  }
}
