package org.sparsetune.internal.algebra;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;

/**
 * Tests whether a matrix equals its transpose. An entry that is not stored counts as 0, and NaN
 * equals nothing.
 *
 * <p>Each entry above the diagonal looks up its mirror image. If those images are all the entries
 * below the diagonal, as in any symmetric pattern, the test is done.
 */
public final class Symmetry {
  private final CsrCells a;
  private final int sign;
  private final double tolerance;

  /** The square root of each diagonal entry's size, or null for an exact test. */
  private final double @Nullable [] roots;

  private final AtomicLong unmatchedBelow = new AtomicLong();
  private volatile boolean refuted;

  private Symmetry(Csr matrix, int sign, double tolerance, double @Nullable [] roots) {
    a = new CsrCells(matrix);
    this.sign = sign;
    this.tolerance = tolerance;
    this.roots = roots;
  }

  public static boolean isExact(Csr matrix, int threads) {
    return matrix.rows() == matrix.cols() && mirrors(matrix, 1, 0, null, threads);
  }

  /**
   * Returns whether each a[i][j] differs from a[j][i] by at most the tolerance times the larger of
   * |a[i][j]| and √|a[i][i] a[j][j]|.
   */
  public static boolean isWithin(Csr matrix, double tolerance, int threads) {
    checkTolerance(tolerance);
    if (matrix.rows() != matrix.cols()) {
      return false;
    }
    double[] roots = RowValues.diagonal(matrix, threads);
    Arrays.setAll(roots, i -> Math.sqrt(Math.abs(roots[i])));
    return mirrors(matrix, 1, tolerance, roots, threads);
  }

  static void checkTolerance(double tolerance) {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException(
          "the tolerance is " + tolerance + ", but must be 0 or more");
    }
  }

  /** Returns whether a square matrix equals its transpose times a sign. */
  static boolean mirrors(
      Csr matrix, int sign, double tolerance, double @Nullable [] roots, int threads) {
    return new Symmetry(matrix, sign, tolerance, roots).holds(matrix, threads);
  }

  private boolean holds(Csr matrix, int threads) {
    Partition ranges = Partition.of(matrix, threads);
    ranges.run((from, to, _) -> compare(from, to, true));
    if (unmatchedBelow.get() != 0) {
      ranges.run((from, to, _) -> compare(from, to, false));
    }
    return !refuted;
  }

  /** Compares the entries on and above the diagonal, or those below, with their mirror images. */
  private void compare(int from, int to, boolean upper) {
    long unmatched = 0;
    for (int row = from; row < to && !refuted; row++) {
      for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k++) {
        int column = a.column(k);
        if ((column >= row) != upper) {
          unmatched++;
          continue;
        }
        long mirror = column == row ? k : a.find(/* row= */ column, /* column= */ row);
        unmatched -= mirror >= 0 && column != row ? 1 : 0;
        double value = a.value(k);
        double image = mirror < 0 ? 0 : sign * a.value(mirror);
        if (value != image && !isClose(row, column, value, image, mirror >= 0)) {
          refuted = true;
        }
      }
    }
    unmatchedBelow.addAndGet(unmatched);
  }

  private boolean isClose(int row, int column, double value, double image, boolean isImageStored) {
    if (roots == null) {
      return false;
    }
    double gap = Math.abs(value - image);
    double size = isImageStored ? Math.min(Math.abs(value), Math.abs(image)) : Math.abs(value);
    return Double.isFinite(gap) && gap <= tolerance * Math.max(size, roots[row] * roots[column]);
  }
}
