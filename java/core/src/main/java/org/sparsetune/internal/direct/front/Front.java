package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.direct.kernel.Pivots;
import org.sparsetune.internal.direct.kernel.Trapezoid;

/**
 * One front's part of the factors. As it is assembled, its rows are the pivots that its children
 * delayed, its own pivots, and the rest. Pivoting then reorders the first two groups, and turns
 * each 2x2 pivot into two single ones by a rotation. So a factor is truly triangular.
 */
final class Front {
  /** How many pivots came from the children. */
  int inherited;

  /** How many pivots it was given. */
  int width;

  /** How many of them it took. Their columns come first, and it passes on the others. */
  int eliminated;

  int size;
  Trapezoid lower = Trapezoid.EMPTY;

  /** The transposed upper factor, which for a symmetric matrix is the lower one. */
  Trapezoid upper = Trapezoid.EMPTY;

  /** A pivot that is zero within rounding is 0 here. */
  Pivots pivots = Pivots.NONE;

  /** Whether a substitution need not look at the pivots, as none is zero or stands for a sign. */
  boolean isPlain;

  /** For each row that was not eliminated, its place in the parent as that was assembled. */
  int[] placesInParent = {};

  /** For each side, the assembled place of each of the first rows; null if none has moved. */
  int @Nullable [][] order;

  /** Those of its 2x2 pivots; null if it has none. */
  @Nullable Rotations rotations;

  /** Where its pivots start in a list of all. */
  int firstPivot;

  /** Where a substitution keeps its rows that were not eliminated. */
  int tailStart;

  Trapezoid side(int side) {
    return side == 0 ? lower : upper;
  }

  int tail() {
    return size - eliminated;
  }

  /** Returns where a row, which is given in the pivots' order, was assembled. */
  int assembledPlace(int side, int row) {
    return order == null || row >= width ? row : order[side][row];
  }

  /** Brings the rows of w from the assembled order to that of the pivots. */
  void pivot(int side, double[] w, int lanes, double[] scratch) {
    int step = lanes * lower.planes();
    if (order != null) {
      System.arraycopy(w, 0, scratch, 0, width * step);
      Lanes.gather(scratch, order[side], w, 0, step);
    }
    for (int k = 0; rotations != null && k < rotations.count(); k++) {
      rotations.get(k).apply(w, lanes, lower.planes());
    }
  }

  /** Is the transpose of {@link #pivot}. */
  void unpivot(int side, double[] w, int lanes, double[] scratch) {
    int step = lanes * lower.planes();
    for (int k = 0; rotations != null && k < rotations.count(); k++) {
      rotations.get(k).applyTransposed(w, lanes, lower.planes());
    }
    if (order != null) {
      System.arraycopy(w, 0, scratch, 0, width * step);
      Arrays.fill(w, 0, width * step, 0);
      Lanes.scatterAdd(scratch, 0, order[side], w, step);
    }
  }

  /**
   * Clears the rows of zero pivots and, if the signs are not in a factor, divides others by them. A
   * Hermitian front also conjugates its pivots' rows, so that the transposed factor can finish the
   * conjugate of the solution.
   */
  void applySigns(double[] w, int lanes, boolean isSymmetric) {
    int step = lanes * lower.planes();
    for (int j = 0; !isPlain && j < eliminated; j++) {
      double pivot = pivots.values[j];
      if (pivot == 0 || (pivot < 0 && isSymmetric)) {
        for (int at = j * step; at < (j + 1) * step; at++) {
          w[at] = pivot == 0 ? 0 : -w[at];
        }
      }
    }
    for (int j = 0; isSymmetric && lower.type() == EntryType.COMPLEX && j < eliminated; j++) {
      Planes.multiply(w, j * step, lanes, pivots.sign(j, 0), -pivots.sign(j, 1));
    }
    if (lower.type() == EntryType.HERMITIAN) {
      Planes.conjugate(w, 0, eliminated * step, lanes);
    }
  }
}
