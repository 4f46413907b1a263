package org.sparsetune.internal.krylov;

import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.runtime.Visitor;

/** How each diagonal entry of a square matrix weighs against the rest of its row. */
final class RowBalance {
  /** The row's diagonal entry does not outweigh the rest. */
  static final byte FREE = 0;

  /** It does, as beside a fixed boundary or with a penalty. */
  static final byte HELD = 1;

  /** The row has nothing beside its diagonal. */
  static final byte FIXED = 2;

  static final byte EMPTY = 3;

  /** A link or a margin with less than this share of a diagonal entry is weak. */
  static final double WEAK = 1e-3;

  /** A sum with less than this share of its terms may be the rounding of an assembly. */
  static final double ROUNDING = 1e-14;

  /**
   * Finite elements with obtuse angles give entries of the diagonal's sign. A row's entries then
   * outweigh its diagonal: in the mean by a quarter on tetrahedra, by 0.7 with convection, and in
   * solids by 1.5 or more.
   */
  private static final double MAX_MEAN_EXCESS = 0.35;

  private static final double MAX_MEAN_EXCESS_OF_SCALARS = 1;

  /** A row that has lost such entries to a boundary value has a sum this far below zero at most. */
  private static final double MAX_DEFICIT = 0.15;

  /** Such rows lie along a boundary, and so are few beside the excess of all rows. */
  private static final double MAX_DEFICITS_PER_EXCESS = 0.1;

  /** For fewer rows a probe solve costs little, so neither of those is let pass. */
  private static final int MIN_ROWS_WITH_EXCESS = 5000;

  final byte[] kinds;
  double leastDiagonalShare = 1;
  double largestFreeDiagonal;
  boolean hasFixedRows;
  private double largestFreeRow;
  private double leastRow = Double.POSITIVE_INFINITY;

  boolean hasEmptyRows;

  /** Whether some row does not add up to zero, but for rounding. */
  boolean hasGround;

  /** Whether some row adds up to the other sign than its diagonal has, as a wave equation does. */
  private boolean hasSource;

  private int rowsWithDeficit;

  /** The sum over the rows in units of 2^-20, which no order of adding changes. */
  private long excess;

  /** Also sets each row's sum of magnitudes. */
  RowBalance(RowCells a, double[] sizes, int threads) {
    kinds = new byte[a.rows()];
    new Partition(a.rows(), a::rowStart, threads)
        .run(
            (from, to, _) -> {
              RowBalance part = new RowBalance(kinds);
              Visitor.each(from, to, row -> sizes[row] = part.weigh(a, row));
              merge(part);
            });
  }

  private RowBalance(byte[] kinds) {
    this.kinds = kinds;
  }

  private double weigh(RowCells a, int row) {
    double size = 0;
    double sum = 0;
    double diagonal = 0;
    long start = a.rowStart(row);
    for (int k = 0, length = (int) (a.rowEnd(row) - start); k < length; k++) {
      double value = a.value(start + k);
      size += Math.abs(value);
      sum += value;
      diagonal += a.column(start + k) == row ? value : 0;
    }
    classify(row, Math.abs(diagonal), size, diagonal < 0 ? -sum : sum);
    return size;
  }

  private void classify(int row, double diagonal, double size, double sum) {
    double margin = 2 * diagonal - size;
    hasGround |= !(Math.abs(sum) <= ROUNDING * size);
    if (size == diagonal) {
      kinds[row] = size == 0 ? EMPTY : FIXED;
      hasFixedRows = true;
      hasEmptyRows |= size == 0;
      return;
    }
    leastDiagonalShare = Math.min(leastDiagonalShare, diagonal / size);
    leastRow = Math.min(leastRow, size);
    if (margin >= WEAK * diagonal) {
      kinds[row] = HELD;
      return;
    }
    largestFreeDiagonal = Math.max(largestFreeDiagonal, diagonal);
    largestFreeRow = Math.max(largestFreeRow, size);
    if (!(sum >= -ROUNDING * size)) {
      hasSource |= !(sum >= -MAX_DEFICIT * size);
      rowsWithDeficit++;
    }
    hasSource |= diagonal == 0;
    excess += (long) (Math.clamp(-margin / diagonal, 0, 1 << 10) * (1 << 20));
  }

  private synchronized void merge(RowBalance part) {
    leastDiagonalShare = Math.min(leastDiagonalShare, part.leastDiagonalShare);
    largestFreeDiagonal = Math.max(largestFreeDiagonal, part.largestFreeDiagonal);
    largestFreeRow = Math.max(largestFreeRow, part.largestFreeRow);
    leastRow = Math.min(leastRow, part.leastRow);
    hasFixedRows |= part.hasFixedRows;
    hasEmptyRows |= part.hasEmptyRows;
    hasGround |= part.hasGround;
    hasSource |= part.hasSource;
    excess += part.excess;
    rowsWithDeficit += part.rowsWithDeficit;
  }

  /**
   * Returns how many times the rows outweigh each other, leaving out penalties and identity rows.
   */
  double contrast() {
    return Math.max(1, largestFreeRow / leastRow);
  }

  /** Returns whether the rows are those of a network of conductances with no gain anywhere. */
  boolean isDiffusive() {
    return isWithin(MAX_MEAN_EXCESS);
  }

  /** Returns the same for a matrix that is known to have one unknown a node. */
  boolean isDiffusiveIfScalar() {
    return isWithin(MAX_MEAN_EXCESS_OF_SCALARS);
  }

  boolean isSmall() {
    return kinds.length < MIN_ROWS_WITH_EXCESS;
  }

  private boolean isWithin(double meanExcess) {
    int rows = isSmall() ? 0 : kinds.length;
    return !hasSource
        && excess <= meanExcess * rows * (1 << 20)
        && rowsWithDeficit <= MAX_DEFICITS_PER_EXCESS * excess / (1 << 20);
  }
}
