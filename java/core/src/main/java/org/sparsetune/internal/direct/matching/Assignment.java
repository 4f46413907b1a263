package org.sparsetune.internal.direct.matching;

import static org.sparsetune.internal.order.Ints.NONE;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.runtime.Interruption;

/**
 * The assignment problem on the logarithms of a matrix's magnitudes, solved by the primal-dual
 * method. An entry's slack, {@code rowDual + columnDual - level}, is never negative, and is at most
 * an octave where it is matched.
 *
 * <p>The logarithms are rounded to whole levels, so that many entries tie. One search from all free
 * rows then moves the duals, and many rows find a path without slack. A few such phases do what
 * would otherwise take one search through the matrix for each row. Each phase allows a little more
 * slack, since the last few rows would take most of the phases.
 */
final class Assignment {

  /** An octave has 2 to this power levels. */
  private static final int LEVEL_BITS = 2;

  private static final int LEVELS_PER_OCTAVE = 1 << LEVEL_BITS;

  /** The diagonal counts as so many levels larger, since leaving it spoils a symmetric pattern. */
  private static final int DIAGONAL_BONUS = 2;

  /** Duals that move further could leave the doubles when their scales are multiplied. */
  private static final int MAX_SHIFT = 400 * LEVELS_PER_OCTAVE;

  /** The level of a stored zero, which gets no slack of 0. */
  static final short ABSENT = Short.MIN_VALUE;

  private static final long UNSET = Long.MIN_VALUE / 2;

  final int[] start;
  final int[] column;
  final short[] level;
  final int[] columnOf;
  final int[] rowOf;
  final long[] rowDual;
  final long[] columnDual;

  /** The slack that a matched entry may have from the start. */
  private final int firstSlack;

  private Assignment(SparseRows a, int firstSlack) {
    this.firstSlack = firstSlack;
    int n = a.rows();
    start = a.start();
    column = a.column();
    level = new short[start[n]];
    columnOf = new int[n];
    rowOf = new int[n];
    rowDual = new long[n];
    columnDual = new long[n];
    Arrays.fill(columnOf, NONE);
    Arrays.fill(rowOf, NONE);
  }

  /** Keeps entries that are some octaves too small, which takes fewer phases. */
  static Assignment roughly(SparseRows a, int octaves) {
    return new Assignment(a, octaves * LEVELS_PER_OCTAVE).run(a.value(), null);
  }

  /** Starts from some powers of two for the columns, or without them from the diagonal. */
  static Assignment solve(SparseRows a, double @Nullable [] columnUnits) {
    return new Assignment(a, 0).run(a.value(), columnUnits);
  }

  private Assignment run(double[] value, double @Nullable [] columnUnits) {
    int[] free = matchDiagonal(value, columnUnits);
    if (free.length > 0) {
      matchTheRest(free);
    }
    return this;
  }

  /** Returns the largest power of two that takes a dual's level to 1 or less. */
  static double scale(long dual) {
    long octaves = Math.ceilDiv(dual, LEVELS_PER_OCTAVE);
    long exponent = Math.clamp(-octaves, Double.MIN_EXPONENT, Double.MAX_EXPONENT);
    return Double.longBitsToDouble((exponent + Double.MAX_EXPONENT) << 52);
  }

  /** A double's leading bits are a logarithm, to within a level. It is rounded up. */
  private static short level(double value) {
    long leading = Double.doubleToRawLongBits(Math.abs(value)) >> (52 - LEVEL_BITS);
    return value == 0 ? ABSENT : (short) (leading - (Double.MAX_EXPONENT << LEVEL_BITS) + 2);
  }

  /**
   * Starts from the scaling to a unit diagonal, which is already the answer for a definite matrix.
   * Returns the rows whose diagonal has slack.
   */
  private int[] matchDiagonal(double[] value, double @Nullable [] columnUnits) {
    int n = columnOf.length;
    for (int k = 0; k < level.length; k++) {
      level[k] = level(value[k]);
    }
    int[] diagonal = new int[n];
    long[] guess = new long[n];
    for (int row = 0; row < n; row++) {
      int k = Arrays.binarySearch(column, start[row], start[row + 1], row);
      diagonal[row] = k < 0 || level[k] == ABSENT ? NONE : k;
      if (diagonal[row] != NONE) {
        level[k] = (short) (level[k] + DIAGONAL_BONUS);
      }
      guess[row] = diagonal[row] == NONE ? -UNSET : level[k] >> 1;
      if (columnUnits != null) {
        guess[row] = (long) -Math.getExponent(columnUnits[row]) * LEVELS_PER_OCTAVE;
      }
    }
    Arrays.fill(columnDual, UNSET);
    for (int row = 0; row < n; row++) {
      Interruption.check(Thread.currentThread());
      startDuals(row, guess);
    }
    int[] free = new int[n];
    int count = 0;
    for (int row = 0; row < n; row++) {
      columnDual[row] = columnDual[row] == UNSET ? 0 : columnDual[row];
      if (diagonal[row] != NONE
          && rowDual[row] + columnDual[row] <= level[diagonal[row]] + firstSlack) {
        match(row, row);
      } else {
        free[count++] = row;
      }
    }
    return Arrays.copyOf(free, count);
  }

  private void startDuals(int row, long[] guess) {
    long dual = UNSET;
    int largest = ABSENT;
    for (int k = start[row]; k < start[row + 1]; k++) {
      if (level[k] != ABSENT) {
        dual = Math.max(dual, level[k] - guess[column[k]]);
        largest = Math.max(largest, level[k]);
      }
    }
    if (dual < UNSET / 2) {
      dual = largest == ABSENT ? 0 : largest >> 1;
    }
    rowDual[row] = dual;
    for (int k = start[row]; k < start[row + 1]; k++) {
      if (level[k] != ABSENT) {
        columnDual[column[k]] = Math.max(columnDual[column[k]], level[k] - dual);
      }
    }
  }

  private void matchTheRest(int[] freeRows) {
    long[] firstRowDual = rowDual.clone();
    long[] firstColumnDual = columnDual.clone();
    TightPaths paths = new TightPaths(this);
    DualSearch search = new DualSearch(this);
    int[] free = paths.augment(freeRows, firstSlack);
    for (int phase = 0; free.length > 0 && search.tighten(free); phase++) {
      free = paths.augment(free, firstSlack + Math.min(phase, LEVELS_PER_OCTAVE));
    }
    for (int row = 0; row < rowDual.length; row++) {
      if (firstRowDual[row] - rowDual[row] > MAX_SHIFT) {
        System.arraycopy(firstRowDual, 0, rowDual, 0, rowDual.length);
        System.arraycopy(firstColumnDual, 0, columnDual, 0, rowDual.length);
      }
    }
  }

  void match(int row, int toColumn) {
    columnOf[row] = toColumn;
    rowOf[toColumn] = row;
  }
}
