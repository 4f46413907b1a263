package org.sparsetune.internal.direct;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
import org.sparsetune.internal.algebra.SymmetryHash;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Tells which symmetry a matrix's present values have, within rounding. Each question throws {@link
 * IllegalArgumentException} if a value is not finite.
 */
final class SymmetryCheck {
  /** Assembly in another order leaves this much between an entry and its mirror image. */
  private static final double ASSEMBLY_ROUNDING = 8 * Math.ulp(1.0);

  private final SquareMatrix whole;
  private final Partition ranges;

  /** For the real part, and for any imaginary one without and with a change of sign. */
  private final Mirror[] mirrors;

  SymmetryCheck(SquareMatrix a, int threads) {
    whole = a;
    ranges = a.part(0).ranges(threads);
    Mirror real = new Mirror(0, 1);
    mirrors =
        a.planes() == 1
            ? new Mirror[] {real, real, real}
            : new Mirror[] {real, new Mirror(1, 1), new Mirror(1, -1)};
  }

  void noteNewValues() {
    for (Mirror mirror : mirrors) {
      mirror.isChecked = false;
    }
  }

  boolean isSymmetric() {
    boolean isRealSymmetric = mirrors[0].holds();
    return mirrors[1].holds() && isRealSymmetric;
  }

  /** Returns whether the matrix is real and symmetric, or Hermitian. */
  boolean isSelfAdjoint() {
    boolean isRealSymmetric = mirrors[0].holds();
    return mirrors[2].holds() && isRealSymmetric;
  }

  /** Returns whether one triangle tells the other. */
  boolean isMirrored() {
    return isSelfAdjoint() || isSymmetric();
  }

  /** Returns what its fronts hold. Complex ones are always doubles. */
  EntryType entryType(Precision precision) {
    if (whole.planes() == 1) {
      return precision == Precision.FLOAT ? EntryType.FLOAT : EntryType.DOUBLE;
    }
    return isSelfAdjoint() ? EntryType.HERMITIAN : EntryType.COMPLEX;
  }

  /**
   * Tests whether one part equals its transpose times a sign. It tries one row and then a hash
   * first, since a look at each mirror image can take as long as the factors.
   */
  private final class Mirror {
    private final SparseRows a;
    private final int sign;
    private boolean isChecked;
    private volatile boolean isRefuted;

    /** The row that refuted the last values, or any other. */
    private volatile int suspect;

    Mirror(int plane, int sign) {
      a = whole.part(plane);
      this.sign = sign;
      suspect = a.rows() / 2;
    }

    boolean holds() {
      if (!isChecked && a.rows() > 0) {
        // A complex matrix finds its sizes here, and not in the threads that read them.
        SparseRows sizes = whole.sizes();
        isRefuted = false;
        compare(suspect, true, sizes);
        boolean isExact = sumOverRows(this::hash) == 0 && sign > 0;
        if (!isExact && !isRefuted && sumOverRows(row -> compare(row, true, sizes)) != 0) {
          sumOverRows(row -> compare(row, false, sizes));
        }
        isChecked = true;
      }
      return !isRefuted;
    }

    private long sumOverRows(IntToLongFunction term) {
      AtomicLong total = new AtomicLong();
      ranges.run(
          (from, to, _) -> {
            long sum = 0;
            for (int row = from; row != to; row++) {
              sum += term.applyAsLong(row);
            }
            total.addAndGet(sum);
          });
      return total.get();
    }

    /** An entry's hash and that of an equal mirror image cancel, and a zero has none. */
    private long hash(int row) {
      int[] column = a.column();
      double[] value = a.value();
      long sum = 0;
      for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
        if (!Double.isFinite(value[k])) {
          throw firstNotFinite();
        }
        sum += value[k] == 0 ? 0 : SymmetryHash.ofEntry(row, column[k], value[k]);
      }
      return sum;
    }

    private IllegalArgumentException firstNotFinite() {
      int k = 0;
      while (Double.isFinite(a.value()[k])) {
        k++;
      }
      int row = Partition.firstReaching(k + 1L, 0, a.rows(), i -> a.start()[i + 1]);
      return new IllegalArgumentException(
          "the matrix has %s in row %d, column %d".formatted(a.value()[k], row, a.column()[k]));
    }

    /**
     * Compares a row's entries from the diagonal on, or those before it, with their mirror images.
     * Returns how many it left out, less the stored images of the others.
     */
    private int compare(int row, boolean isUpper, SparseRows sizes) {
      int unseen = 0;
      for (int k = a.start()[row], end = a.start()[row + 1]; k != end && !isRefuted; k++) {
        int other = a.column()[k];
        if ((other >= row) != isUpper) {
          unseen++;
          continue;
        }
        int image = Arrays.binarySearch(a.column(), a.start()[other], a.start()[other + 1], row);
        unseen -= image >= 0 && other != row ? 1 : 0;
        double gap = Math.abs(a.value()[k] - (image < 0 ? 0 : sign * a.value()[image]));
        if (gap > ASSEMBLY_ROUNDING * Math.abs(sizes.value()[k])
            && gap > ASSEMBLY_ROUNDING * root(sizes, row) * root(sizes, other)) {
          suspect = row;
          isRefuted = true;
        }
      }
      return unseen;
    }

    private static double root(SparseRows sizes, int i) {
      return Math.sqrt(Math.abs(sizes.entry(i, i)));
    }
  }
}
