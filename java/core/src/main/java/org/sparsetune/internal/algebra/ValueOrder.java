package org.sparsetune.internal.algebra;

import java.util.function.LongToDoubleFunction;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;

/**
 * Detects new values that come row by row, for a matrix that takes them in the order in which its
 * entries were added. Either reading is a matrix, so only a trait of the old matrix can tell: the
 * values are refused if many rows lose it as they should be read, and none does row by row.
 */
public final class ValueOrder {
  private static final int SAMPLED_ROWS = 32;

  /** Fewer rows could lose a trait by chance. */
  private static final int MIN_ROWS_LOST = 3;

  private static final double ROUNDING = 1e-12;

  private interface Trait {
    boolean holds(CsrView old, int row, LongToDoubleFunction values);
  }

  private ValueOrder() {}

  /**
   * Throws if the given values were meant row by row.
   *
   * @param arranged the value at each position, once the given ones are in their places
   */
  public static void check(Csr old, double[] given, LongToDoubleFunction arranged) {
    if (given.length != old.nonzeros() || old.rows() != old.cols()) {
      return;
    }
    LongToDoubleFunction byRows = position -> given[(int) position];
    if (isLostOnlyBy(arranged, byRows, old, ValueOrder::keepsSignsAndLeadingDiagonal)) {
      throw refusal("change the signs or move the largest entries off the diagonal");
    }
    if (isLostOnlyBy(arranged, byRows, old, ValueOrder::isSymmetric)) {
      throw refusal("make a symmetric matrix unsymmetric");
    }
  }

  private static IllegalArgumentException refusal(String harm) {
    return new IllegalArgumentException(
        "the values seem to be listed row by row, but this matrix takes them in the order in which"
            + " its entries were added, and in that order they "
            + harm
            + "; call update(a.inRowOrder().withValues(values)) if they are row by row, or"
            + " update(a.withValues(values)) if they are as you meant them");
  }

  private static boolean isLostOnlyBy(
      LongToDoubleFunction arranged, LongToDoubleFunction byRows, Csr old, Trait trait) {
    CsrView view = old.view();
    int sampled = Math.min(old.rows(), SAMPLED_ROWS);
    int lost = 0;
    for (int s = 0; s < sampled; s++) {
      int row = (int) ((long) s * old.rows() / sampled);
      if (isSame(view, row, arranged, byRows) || !trait.holds(view, row, view::value)) {
        continue;
      }
      if (!trait.holds(view, row, byRows)) {
        return false;
      }
      lost += trait.holds(view, row, arranged) ? 0 : 1;
    }
    return lost >= Math.max(MIN_ROWS_LOST, sampled / 4);
  }

  private static boolean isSame(
      CsrView pattern, int row, LongToDoubleFunction one, LongToDoubleFunction other) {
    for (long k = pattern.rowStart(row); k < pattern.rowStart(row + 1); k++) {
      if (one.applyAsDouble(k) != other.applyAsDouble(k)) {
        return false;
      }
    }
    return true;
  }

  private static boolean keepsSignsAndLeadingDiagonal(
      CsrView old, int row, LongToDoubleFunction values) {
    long diagonal = old.find(row, row);
    double size = diagonal < 0 ? 0 : Math.abs(values.applyAsDouble(diagonal));
    for (long k = old.rowStart(row); k < old.rowStart(row + 1); k++) {
      double value = values.applyAsDouble(k);
      if (Math.abs(value) > size || Math.signum(value) * old.value(k) < 0) {
        return false;
      }
    }
    return size > 0;
  }

  private static boolean isSymmetric(CsrView old, int row, LongToDoubleFunction values) {
    for (long k = old.rowStart(row); k < old.rowStart(row + 1); k++) {
      long mirror = old.find(/* row= */ old.column(k), /* column= */ row);
      double value = values.applyAsDouble(k);
      double image = mirror < 0 ? 0 : values.applyAsDouble(mirror);
      if (Math.abs(value - image) > ROUNDING * Math.abs(value)) {
        return false;
      }
    }
    return true;
  }
}
