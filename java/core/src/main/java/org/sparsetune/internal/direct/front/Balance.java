package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.matching.Matching;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.Ints;

/**
 * Powers of two for the rows and columns that bring a matrix's entries to a peak of about 1. They
 * come from the diagonal where that will do, and else from a weighted matching, which takes longer.
 *
 * @param matching the matching of an unsymmetric matrix, if one was needed
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
record Balance(
    double[] diagonal,
    double[] rows,
    double[] columns,
    boolean isMatched,
    @Nullable Matching matching) {
  /** The diagonal will not do if it leaves an entry larger than this. */
  private static final double MAX_ENTRY = 16;

  /** Old scales will not do if they leave a row with no entry this large. */
  private static final double MIN_PEAK = 1.0 / 64;

  /**
   * Scales from the diagonal give a saddle point the condition of its Schur complement, which grows
   * with the ratio of the largest diagonal entry to the smallest.
   */
  private static final double MAX_SADDLE_SPREAD = 0x1p24;

  /**
   * A diagonal entry that is so much smaller than a constraint beside it is no measure of its
   * unknown. Scaled up to 1, it would cost that unknown as many digits.
   */
  private static final double MAX_OVER_DIAGONAL = 0x1p13;

  /** Scales new values. It keeps scales from a matching as long as they serve. */
  Balance renewed(SparseRows a, boolean isSymmetric, int threads) {
    if (isMatched) {
      double[] next = new double[a.rows()];
      Arrays.setAll(next, i -> a.entry(i, i));
      boolean keepsPivots =
          IntStream.range(0, next.length)
              .allMatch(i -> isWeak(i) || MAX_ENTRY * Math.abs(next[i]) >= Math.abs(diagonal[i]));
      if (keepsPivots && peaksAbove(MIN_PEAK, a, a.ranges(threads))) {
        return this;
      }
    }
    return of(a, a, isSymmetric, threads);
  }

  /** Scales a block of a whole matrix, which tells more about its units than it does alone. */
  static Balance of(SparseRows a, SparseRows whole, boolean isSymmetric, int threads) {
    double[] diagonal = new double[a.rows()];
    double[] scales = new double[a.rows()];
    Partition ranges = a.ranges(threads);
    ranges.each(
        i -> {
          diagonal[i] = a.entry(i, i);
          scales[i] = diagonal[i] == 0 ? 0 : inverseRoot(diagonal[i]);
        });
    Balance plain = fromDiagonal(a, isSymmetric, diagonal, scales, ranges);
    if (plain != null && plain.peaksAbove(0, a, ranges)) {
      return plain;
    }
    double[] units = new NaturalUnits(whole).columnScales(isSymmetric);
    if (isSymmetric) {
      double[] matched = Matching.symmetricScales(a, units);
      return new Balance(diagonal, matched, matched, true, null);
    }
    Matching matching = Matching.of(a, units);
    return new Balance(diagonal, matching.rowScale(), matching.columnScale(), true, matching);
  }

  private static double inverseRoot(double value) {
    return Math.scalb(1.0, -((Math.getExponent(value) + 1) >> 1));
  }

  private static double inverse(double largest) {
    return largest == 0 ? 1 : Math.scalb(1.0, -Math.getExponent(largest) - 1);
  }

  /** Scales the rows and columns with no diagonal entry by their entries in the others. */
  private static @Nullable Balance fromDiagonal(
      SparseRows a, boolean isSymmetric, double[] diagonal, double[] scales, Partition ranges) {
    if (ranges.findAny(i -> diagonal[i] == 0) < 0) {
      return new Balance(diagonal, scales, scales, false, null);
    }
    if (spread(diagonal) > MAX_SADDLE_SPREAD) {
      return null;
    }
    double[] rows = scales.clone();
    double[] columns = isSymmetric ? rows : scales.clone();
    AtomicLongArray largestInColumn = new AtomicLongArray(isSymmetric ? 0 : rows.length);
    if (!isSymmetric) {
      ranges.each(i -> raiseUnscaledColumns(a, i, scales, largestInColumn));
    }
    int unscalable =
        ranges.findAny(
            i -> {
              if (scales[i] != 0) {
                return false;
              }
              double inRow = Sizes.largestInRow(a, i, scales);
              double inColumn =
                  isSymmetric ? inRow : Double.longBitsToDouble(largestInColumn.get(i));
              columns[i] = inverse(inColumn);
              rows[i] = inverse(inRow);
              return inRow == 0 || inColumn == 0 || dwarfsDiagonal(a, i, diagonal);
            });
    return unscalable >= 0 ? null : new Balance(diagonal, rows, columns, false, null);
  }

  /** Returns the largest size over the smallest that is not zero. */
  private static double spread(double[] diagonal) {
    double smallest = Double.POSITIVE_INFINITY;
    for (double entry : diagonal) {
      smallest = entry != 0 && Math.abs(entry) < smallest ? Math.abs(entry) : smallest;
    }
    return Vectors.largest(diagonal) / smallest;
  }

  /** Returns whether a constraint's row has an entry that far outweighs its column's diagonal. */
  private static boolean dwarfsDiagonal(SparseRows a, int row, double[] diagonal) {
    for (int k = a.start()[row], end = a.start()[row + 1]; k < end; k++) {
      if (Math.abs(a.value()[k]) > MAX_OVER_DIAGONAL * Math.abs(diagonal[a.column()[k]])) {
        return true;
      }
    }
    return false;
  }

  /** Raises the bits of the largest scaled entry in each of a row's columns that has no scale. */
  private static void raiseUnscaledColumns(
      SparseRows a, int row, double[] scales, AtomicLongArray largest) {
    int[] column = a.column();
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      if (scales[column[k]] == 0) {
        long size = Vectors.sizeBits(a.value()[k] * scales[row]);
        for (long known = largest.get(column[k]); known < size; ) {
          known = largest.compareAndExchange(column[k], known, size);
        }
      }
    }
  }

  /** Returns whether each row's largest scaled entry lies between a bound and MAX_ENTRY. */
  private boolean peaksAbove(double least, SparseRows a, Partition ranges) {
    IntPredicate isOutside =
        i -> {
          double peak = Sizes.largestInRow(a, i, columns) * rows[i];
          return !(peak <= MAX_ENTRY && peak >= least);
        };
    return ranges.findAny(isOutside) < 0;
  }

  /** Lists the unknowns that are {@link #isWeak}. */
  int[] weak() {
    Ints weak = new Ints(0);
    for (int i = 0; i != diagonal.length; i++) {
      if (isWeak(i)) {
        weak.add(i);
      }
    }
    return weak.toArray();
  }

  /** Returns whether a diagonal entry is too small to be a pivot as it stands. */
  boolean isWeak(int i) {
    return Math.abs(diagonal[i]) * rows[i] * columns[i] < 0.01;
  }
}
