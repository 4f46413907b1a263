package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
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
  double[] pivots = {};

  /** Whether a substitution need not look at the pivots, as none is zero or stands for a sign. */
  boolean isPlain;

  /** For each row that was not eliminated, its place in the parent as that was assembled. */
  int[] placesInParent = {};

  /** For each side, the assembled place of each of the first rows; null if none has moved. */
  int @Nullable [][] order;

  /** The cosine and then the sine for each pair of rows, and 0 for other rows; null if all are. */
  double @Nullable [] rotations;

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
    if (order != null) {
      System.arraycopy(w, 0, scratch, 0, width * lanes);
      Lanes.gather(scratch, order[side], w, 0, lanes);
    }
    rotate(w, lanes, 1);
  }

  /** Undoes {@link #pivot}. */
  void unpivot(int side, double[] w, int lanes, double[] scratch) {
    rotate(w, lanes, -1);
    if (order != null) {
      System.arraycopy(w, 0, scratch, 0, width * lanes);
      Arrays.fill(w, 0, width * lanes, 0);
      Lanes.scatterAdd(scratch, 0, order[side], w, lanes);
    }
  }

  /** Clears the rows of zero pivots and, if the signs are not in a factor, negates others. */
  void applySigns(double[] w, int lanes, boolean isSymmetric) {
    for (int j = 0; !isPlain && j < eliminated; j++) {
      if (pivots[j] == 0 || (pivots[j] < 0 && isSymmetric)) {
        for (int at = j * lanes; at < (j + 1) * lanes; at++) {
          w[at] = pivots[j] == 0 ? 0 : -w[at];
        }
      }
    }
  }

  private void rotate(double[] w, int lanes, int direction) {
    double[] angles = rotations;
    for (int j = 0; angles != null && j < eliminated; j++) {
      if (angles[j] != 0) {
        rotatePair(w, j * lanes, lanes, angles[j], direction * angles[j + 1]);
        j++;
      }
    }
  }

  private static void rotatePair(double[] w, int start, int lanes, double cosine, double sine) {
    for (int at = start, end = start + lanes; at != end; at++) {
      double first = w[at];
      w[at] = cosine * first - sine * w[at + lanes];
      w[at + lanes] = sine * first + cosine * w[at + lanes];
    }
  }
}
