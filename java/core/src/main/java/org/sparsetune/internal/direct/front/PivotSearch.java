package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.direct.kernel.PivotBlock.MAX_GROWTH;
import static org.sparsetune.internal.direct.kernel.PivotBlock.SMALL_PIVOT;
import static org.sparsetune.internal.direct.kernel.PivotBlock.THRESHOLD;

import java.util.Arrays;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.kernel.FrontKernels;
import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.direct.kernel.Trapezoid;

/**
 * Threshold pivoting, one column at a time, where the diagonal in its order will not do. It works
 * on updated copies of columns, so a candidate that fails leaves the front as it was. No pivot is
 * ever perturbed.
 */
final class PivotSearch {
  /** Entries up to this size are rounding, in a matrix whose entries peak at 1. */
  private static final double NEGLIGIBLE = 0x1p-50;

  /** Keeps the factors well conditioned. Above 0.41, a front might have no pivot that passes. */
  private static final double STRICT_THRESHOLD = 0.4;

  /**
   * A diagonal entry with this share of its column stays the pivot, since moving rows takes time.
   */
  private static final double DIAGONAL_SHARE = 0.1;

  private final double threshold;

  /** A smaller pivot must suit both its row and its column. */
  private final double smallPivot;

  private final Front front;
  private final FrontKernels kernels;
  private final boolean isSymmetric;
  private final double[] column;
  private final double[] other;

  /** The next pivot's place. */
  private int next;

  /** The first eliminated column by which the later ones are not yet updated. */
  private int pending;

  PivotSearch(Front front, int sides, boolean isStrict, FrontKernels kernels) {
    threshold = isStrict ? STRICT_THRESHOLD : THRESHOLD;
    smallPivot = isStrict ? Double.POSITIVE_INFINITY : SMALL_PIVOT;
    this.front = front;
    this.kernels = kernels;
    isSymmetric = sides == 1;
    column = new double[Trapezoid.stripEnd(front.size)];
    other = new double[column.length];
  }

  /** Eliminates the next column, alone or with a partner, and returns how many: 0, 1 or 2. */
  int eliminate(int nextColumn, int firstPending) {
    next = nextColumn;
    pending = firstPending;
    load(0, next, column);
    return isSymmetric ? eliminateSymmetric() : eliminateWithRow();
  }

  private int eliminateSymmetric() {
    if (isSafe(column, next + 1, column[next])) {
      store(next, column, column);
      return 1;
    }
    int partner = largestAt(column, next + 1, front.width);
    if (partner < 0) {
      return 0;
    }
    load(0, partner, other);
    swap(column, next + 1, partner);
    swap(other, next + 1, partner);
    // This rotation makes the 2x2 block diagonal, and is small if the block nearly is.
    double coupling = column[next + 1];
    double ratio = (other[next + 1] - column[next]) / (2 * coupling);
    double tangent = Math.copySign(1, ratio) / (Math.abs(ratio) + Math.sqrt(1 + ratio * ratio));
    double cosine = 1 / Math.sqrt(1 + tangent * tangent);
    double sine = tangent * cosine;
    column[next] -= tangent * coupling;
    other[next + 1] += tangent * coupling;
    column[next + 1] = 0;
    for (int i = next + 2; i < front.size; i++) {
      double first = column[i];
      column[i] = cosine * first - sine * other[i];
      other[i] = sine * first + cosine * other[i];
    }
    if (!isSafe(column, next + 2, column[next]) || !isSafe(other, next + 2, other[next + 1])) {
      return 0;
    }
    exchange(next + 1, partner);
    rotateEarlierColumns(cosine, sine);
    store(next, column, column);
    store(next + 1, other, other);
    return 2;
  }

  private boolean isSafe(double[] entries, int from, double pivot) {
    double largest = largest(entries, from);
    double size = Math.abs(pivot);
    return size >= threshold * largest
        || Math.max(size, largest) <= NEGLIGIBLE
        || (size >= smallPivot && largest * largest <= MAX_GROWTH * size);
  }

  private void rotateEarlierColumns(double cosine, double sine) {
    if (front.rotations == null) {
      front.rotations = new double[front.width];
    }
    front.rotations[next] = cosine;
    front.rotations[next + 1] = sine;
    front.lower.rotateRows(next, next, cosine, sine);
  }

  /**
   * Takes the diagonal if it is large enough, and else the column's largest entry among the pivot
   * rows. A small pivot must also suit its row, or it would not show the matrix's rank.
   */
  private int eliminateWithRow() {
    double largest = largest(column, next);
    boolean keepsRow =
        largest <= NEGLIGIBLE
            || Math.abs(column[next]) >= Math.max(DIAGONAL_SHARE, threshold) * largest;
    int row = keepsRow ? next : Math.max(next, largestAt(column, next, front.width));
    double size = Math.abs(column[row]);
    if (size < threshold * largest && largest > NEGLIGIBLE) {
      return 0;
    }
    load(1, row, other);
    largest = size < smallPivot ? Math.max(largest, largest(other, next)) : largest;
    if (size < smallPivot && size < threshold * largest && largest > NEGLIGIBLE) {
      return 0;
    }
    if (row != next) {
      moveRowAside(row);
      swap(column, next, row);
    }
    store(next, column, other);
    return 1;
  }

  /** Moves the next row to the place of the one that replaces it, whose copy is at hand. */
  private void moveRowAside(int row) {
    front.lower.swapRows(next, row, next);
    for (int j = next + 1; j < front.size; j++) {
      double entry = front.upper.get(j, next);
      if (j <= row) {
        front.lower.set(row, j, entry);
      }
      if (j >= row) {
        front.upper.set(j, row, entry);
      }
    }
    noteSwap(0, next, row);
  }

  /** Exchanges two pivot rows, the earlier one first, and their columns. */
  void exchange(int first, int second) {
    if (first == second) {
      return;
    }
    for (int side = 0; side < (isSymmetric ? 1 : 2); side++) {
      Trapezoid own = front.side(side);
      own.swapRows(first, second, first);
      swap(own, first, first, own, second, second);
      for (int k = first + 1; k < second; k++) {
        swap(own, k, first, front.side(1 - side), second, k);
      }
      own.swapColumns(first, second, second + 1, front.size);
      noteSwap(side, first, second);
    }
    swap(front.lower, second, first, front.upper, second, first);
  }

  private void noteSwap(int side, int first, int second) {
    if (front.order == null) {
      int[] same = new int[front.width];
      Arrays.setAll(same, i -> i);
      front.order = new int[][] {same, isSymmetric ? same : same.clone()};
    }
    int[] order = front.order[side];
    int kept = order[first];
    order[first] = order[second];
    order[second] = kept;
  }

  /** Copies a column, or with side 1 a row, from the next pivot's place on, and updates it. */
  private void load(int side, int line, double[] w) {
    Trapezoid own = front.side(side);
    Trapezoid crossing = front.side(1 - side);
    crossing.readRow(line, pending, line, w);
    for (int k = pending; isSymmetric && k < next; k++) {
      w[k] *= Math.copySign(1, front.pivots[k]);
    }
    own.readColumn(line, line, front.size, w);
    if (next > pending) {
      kernels.forward(own, new Region(next, front.size, pending, next), w, 1);
    }
  }

  /** Writes a pivot's column and row of the factors. */
  private void store(int place, double[] below, double[] beside) {
    double pivot = below[place];
    boolean isZero =
        Math.abs(pivot) <= NEGLIGIBLE
            && Math.max(largest(below, place), largest(beside, place)) <= NEGLIGIBLE;
    double root = isZero ? 0 : 1 / Math.sqrt(Math.abs(pivot));
    double signedRoot = Math.copySign(root, pivot);
    front.pivots[place] = isZero ? 0 : pivot;
    front.lower.writeColumn(place, place + 1, front.size, below, signedRoot);
    front.lower.set(place, place, isZero ? 1 : root);
    if (!isSymmetric) {
      front.upper.writeColumn(place, place + 1, front.size, beside, root);
      front.upper.set(place, place, isZero ? 1 : signedRoot);
    }
  }

  private double largest(double[] entries, int from) {
    return Sizes.largest(entries, from, front.size);
  }

  /** Returns the place of the largest entry, or -1 if all are zero. */
  private static int largestAt(double[] entries, int from, int to) {
    double largest = Sizes.largest(entries, from, to);
    int at = from;
    while (at < to && Math.abs(entries[at]) != largest) {
      at++;
    }
    return at < to && largest > 0 ? at : -1;
  }

  private static void swap(double[] entries, int first, int second) {
    double kept = entries[first];
    entries[first] = entries[second];
    entries[second] = kept;
  }

  private static void swap(Trapezoid a, int aRow, int aColumn, Trapezoid b, int bRow, int bColumn) {
    double kept = a.get(aRow, aColumn);
    a.set(aRow, aColumn, b.get(bRow, bColumn));
    b.set(bRow, bColumn, kept);
  }
}
