package org.sparsetune.internal.direct.kernel;

import static org.sparsetune.internal.direct.kernel.Trapezoid.STRIP;

import java.lang.foreign.MemorySegment;

/**
 * A front's pivot columns during their elimination. A symmetric front becomes L S Lᵀ, where S holds
 * the pivots' signs, a Hermitian one L S Lᴴ, and any other L Uᵀ. Both factors have the roots of the
 * pivots' sizes on their diagonals, U with the signs, and store their reciprocals there.
 *
 * @param upper the transposed upper triangle; in a symmetric front it is {@code lower} itself
 * @param backup room for {@code span} columns of each side, in whole strips
 * @param span the most columns that are eliminated at once
 */
public record PivotBlock(
    Trapezoid lower, Trapezoid upper, Pivots pivots, MemorySegment backup, int span) {
  /** A pivot must be at least this share of its column. */
  public static final double THRESHOLD = 0.01;

  /**
   * In a matrix whose entries peak at 1, rounding may be all that there is to a smaller pivot, if
   * millions of unknowns move with it.
   */
  public static final double SMALL_PIVOT = 0x1p-22;

  /**
   * A symmetric pivot is also safe if it changes no entry by more than this. The pivots of a
   * definite matrix with a unit diagonal change none by more than 1.
   */
  public static final double MAX_GROWTH = 4;

  @SuppressWarnings("ReferenceEquality") // one trapezoid serves as both
  public int sides() {
    return lower == upper ? 1 : 2;
  }

  public Trapezoid side(int side) {
    return side == 0 ? lower : upper;
  }

  double maxGrowth() {
    return sides() == 1 ? MAX_GROWTH : 0;
  }

  /** Saves some columns of a strip, for an elimination of a region's columns. */
  void save(Region region, int side, int top, int column, int columns) {
    MemorySegment strip = side(side).slice(top, column, columns);
    MemorySegment.copy(strip, 0, backup, savedAt(region, side, top, column), strip.byteSize());
  }

  /** Undoes the elimination of a region, in the columns from {@code from} up to {@code to}. */
  public void restore(Region region, int from, int to) {
    int first = Math.max(region.rowFrom(), Trapezoid.stripStart(from));
    for (int top = first; top < region.rowTo() && from < to; top += STRIP) {
      for (int side = 0; side < sides(); side++) {
        MemorySegment strip = side(side).slice(top, from, Math.min(to, top + STRIP) - from);
        MemorySegment.copy(backup, savedAt(region, side, top, from), strip, 0, strip.byteSize());
      }
    }
  }

  private long savedAt(Region region, int side, int top, int column) {
    int origin = region.columnFrom();
    long rowsAbove = (long) (top - origin) * sides() + (long) side * STRIP;
    return (rowsAbove * span + (long) (column - origin) * STRIP) * lower.type().bytes;
  }
}
