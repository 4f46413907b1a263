package org.sparsetune.internal.algebra;

import java.util.function.LongToDoubleFunction;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.SortedRows;

/**
 * Tests whether a square matrix equals its transpose times a sign. An entry may differ from its
 * mirror image by a tolerance times the larger of |a[i][j]| and √|a[i][i] a[j][j]|. An entry that
 * is not stored counts as 0, and NaN equals nothing.
 *
 * <p>One row refutes most matrices that fail, and a {@link SymmetryHash} confirms those that are
 * exact. In any other, each entry above the diagonal looks up its mirror image. If those images are
 * all the entries below the diagonal, as in any symmetric pattern, the test is done.
 */
public final class Symmetry {
  private final SortedRows a;
  private final int sign;
  private final double tolerance;
  private final LongToDoubleFunction sizeAt;
  private volatile int refutingRow = -1;

  /**
   * Takes the size of the entry at each position, which for a part of a complex matrix is that of
   * the whole entry.
   */
  public Symmetry(SortedRows a, int sign, double tolerance, LongToDoubleFunction sizeAt) {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException(
          "the tolerance is " + tolerance + ", but must be 0 or more");
    }
    this.a = a;
    this.sign = sign;
    this.tolerance = tolerance;
    this.sizeAt = sizeAt;
  }

  /** Returns whether a matrix is square and equals its transpose, with no conjugation. */
  public static boolean isSymmetric(AnyCsr matrix, double tolerance, int threads) {
    return mirrors(matrix, 1, tolerance, threads);
  }

  public static boolean isHermitian(AnyCsr matrix, double tolerance, int threads) {
    return mirrors(matrix, -1, tolerance, threads);
  }

  private static boolean mirrors(AnyCsr matrix, int imaginarySign, double tolerance, int threads) {
    CsrCells re = new CsrCells(matrix.real());
    CsrCells im = matrix instanceof ComplexCsr complex ? new CsrCells(complex.imaginary()) : null;
    LongToDoubleFunction sizeAt =
        k -> im == null ? Math.abs(re.value(k)) : Math.hypot(re.value(k), im.value(k));
    Symmetry ofRealPart = new Symmetry(re, 1, tolerance, sizeAt);
    Partition ranges = Partition.of(matrix.real(), threads);
    return matrix.rows() == matrix.cols()
        && (im == null
            || new Symmetry(im, imaginarySign, tolerance, sizeAt)
                    .refutingRow(ranges, matrix.rows() / 2)
                < 0)
        && ofRealPart.refutingRow(ranges, matrix.rows() / 2) < 0;
  }

  /** Returns any row that fails the test, or -1 if none does. It tries a suspect first. */
  public int refutingRow(Partition ranges, int suspect) {
    if (ranges.first(ranges.count()) > 0) {
      compare(suspect, true);
    }
    boolean isSettled = refutingRow >= 0 || (sign > 0 && ranges.sum(this::hash) == 0);
    if (!isSettled && ranges.sum(row -> compare(row, true)) != 0) {
      ranges.each(row -> compare(row, false));
    }
    return refutingRow;
  }

  /** A zero needs no mirror image, and no image cancels a NaN. */
  private long hash(int row) {
    long sum = 0;
    for (long k = a.rowStart(row), end = a.rowStart(row + 1); k != end; k++) {
      double value = a.value(k);
      sum +=
          Math.abs(value) > 0 ? SymmetryHash.ofEntry(row, a.column(k), value) : value == 0 ? 0 : 1;
    }
    return sum;
  }

  /**
   * Compares a row's entries from the diagonal on, or those before it, with their mirror images.
   * Returns how many it left out, less the stored images of the others.
   */
  private int compare(int row, boolean isUpper) {
    long start = a.rowStart(row);
    int length = refutingRow >= 0 ? 0 : (int) (a.rowStart(row + 1) - start);
    int below = 0;
    while (below < length && a.column(start + below) < row) {
      below++;
    }
    int unseen = isUpper ? below : length - below;
    for (long k = start + (isUpper ? below : 0), end = start + (isUpper ? length : below);
        k != end;
        k++) {
      int column = a.column(k);
      long mirror = column == row ? k : a.find(/* row= */ column, /* column= */ row);
      unseen -= mirror >= 0 && column != row ? 1 : 0;
      double value = a.value(k);
      double image = mirror < 0 ? 0 : sign * a.value(mirror);
      if (value != image
          && !isClose(value, image)
          && !isAllowed(Math.abs(value - image), row, k, mirror < 0 ? k : mirror)) {
        refutingRow = row;
      }
    }
    return unseen;
  }

  /** Most pairs pass on their own values, and are spared the look at their sizes and diagonals. */
  private boolean isClose(double value, double image) {
    return Math.abs(value - image) < tolerance * Math.min(Math.abs(value), Math.abs(image));
  }

  private boolean isAllowed(double gap, int row, long position, long mirror) {
    double size = Math.min(sizeAt.applyAsDouble(position), sizeAt.applyAsDouble(mirror));
    return Double.isFinite(gap)
        && (gap <= tolerance * size
            || gap <= tolerance * (rootOfDiagonal(row) * rootOfDiagonal(a.column(position))));
  }

  private double rootOfDiagonal(int row) {
    long position = a.find(row, row);
    return position < 0 ? 0 : Math.sqrt(sizeAt.applyAsDouble(position));
  }
}
