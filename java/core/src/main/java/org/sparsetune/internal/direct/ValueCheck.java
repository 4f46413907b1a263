package org.sparsetune.internal.direct;

import java.util.concurrent.atomic.AtomicLong;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Checks each set of values in one part of a matrix: that they are finite, and whether they are
 * symmetric. It reads them once and in order, since a look at each mirror image can take as long as
 * the factors.
 */
final class ValueCheck {
  /** Assembly in another order leaves this much between an entry and its mirror image. */
  private static final double ASSEMBLY_ROUNDING = 8 * Math.ulp(1.0);

  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final SquareMatrix whole;
  private final SparseRows a;
  private final int mirror;
  private final Partition ranges;
  private boolean isChecked;

  /** A row in which the last values were not symmetric, or -1. */
  private volatile int unsymmetricRow = -1;

  /** Takes 1 for the mirror to look for symmetry, and -1 for skew symmetry. */
  ValueCheck(SquareMatrix whole, int plane, int mirror, int threads) {
    this.whole = whole;
    this.mirror = mirror;
    a = whole.part(plane);
    ranges = new Partition(a.rows(), row -> a.start()[row], threads);
  }

  /**
   * Returns whether the present values are symmetric within rounding.
   *
   * @throws IllegalArgumentException if one is not finite
   */
  boolean isSymmetric() {
    if (!isChecked) {
      check();
      isChecked = true;
    }
    return unsymmetricRow < 0;
  }

  void noteNewValues() {
    isChecked = false;
  }

  private void check() {
    // A complex matrix finds its sizes here, and not in the threads that read them.
    SparseRows sizes = whole.sizes();
    boolean isRefuted = unsymmetricRow >= 0 && !isRowSymmetric(unsymmetricRow, sizes);
    AtomicLong imbalance = new AtomicLong();

    ranges.run(
        (from, to, _) -> {
          if (!Double.isFinite(Sizes.largest(a.value(), a.start()[from], a.start()[to]))) {
            throw firstNotFinite();
          }
          long sum = 0;
          for (int row = from; row < to && !isRefuted && mirror > 0; row++) {
            sum += signedHash(row);
          }
          imbalance.addAndGet(sum);
        });

    if (!isRefuted) {
      unsymmetricRow = -1;
      if (imbalance.get() != 0 || mirror < 0) {
        ranges.run((from, to, _) -> compare(from, to, sizes));
      }
    }
  }

  private IllegalArgumentException firstNotFinite() {
    int k = 0;
    while (Double.isFinite(a.value()[k])) {
      k++;
    }
    int row = 0;
    while (a.start()[row + 1] <= k) {
      row++;
    }
    return new IllegalArgumentException(
        "the matrix has %s in row %d, column %d".formatted(a.value()[k], row, a.column()[k]));
  }

  /** An entry's hash and that of an equal mirror image cancel, and a zero has none. */
  private long signedHash(int row) {
    int[] column = a.column();
    double[] value = a.value();
    long sum = 0;
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      long bits = Double.doubleToRawLongBits(value[k] + 0.0);
      long place = (row + MIXER) * (column[k] + MIXER) | 1;
      long hash = (bits ^ bits >>> 32) * place;
      sum += (hash ^ hash >>> 29) * (row - column[k]);
    }
    return sum;
  }

  private void compare(int from, int to, SparseRows sizes) {
    for (int row = from; row < to && unsymmetricRow < 0; row++) {
      if (!isRowSymmetric(row, sizes)) {
        unsymmetricRow = row;
      }
    }
  }

  private boolean isRowSymmetric(int row, SparseRows sizes) {
    for (int k = a.start()[row]; k < a.start()[row + 1]; k++) {
      int other = a.column()[k];
      double gap = Math.abs(a.value()[k] - mirror * a.entry(other, row));
      if (gap > ASSEMBLY_ROUNDING * Math.abs(sizes.value()[k])
          && gap > ASSEMBLY_ROUNDING * root(sizes, row) * root(sizes, other)) {
        return false;
      }
    }
    return true;
  }

  private static double root(SparseRows sizes, int i) {
    return Math.sqrt(Math.abs(sizes.entry(i, i)));
  }
}
