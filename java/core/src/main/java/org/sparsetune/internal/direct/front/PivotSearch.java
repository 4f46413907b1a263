package org.sparsetune.internal.direct.front;

import static org.sparsetune.internal.direct.kernel.PivotBlock.MAX_GROWTH;
import static org.sparsetune.internal.direct.kernel.PivotBlock.SMALL_PIVOT;
import static org.sparsetune.internal.direct.kernel.PivotBlock.THRESHOLD;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.direct.kernel.FrontKernels;
import org.sparsetune.internal.direct.kernel.Pivots;
import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.order.Ints;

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
  private final EntryType type;
  private final Line column;
  private final Line other;

  private @Nullable Line displaced;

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
    type = front.lower.type();
    column = new Line(front.size, type.planes);
    other = new Line(front.size, type.planes);
  }

  /** Eliminates the next column, alone or with a partner, and returns how many: 0, 1 or 2. */
  int eliminate(int nextColumn, int firstPending) {
    next = nextColumn;
    pending = firstPending;
    load(0, next, column);
    return isSymmetric ? eliminateSymmetric() : eliminateWithRow();
  }

  private int eliminateSymmetric() {
    if (isSafe(column, next, next + 1)) {
      store(next, column, column);
      return 1;
    }
    int partner = column.largestAt(next + 1, front.width);
    if (partner < 0) {
      return 0;
    }
    load(0, partner, other);
    column.swap(next + 1, partner);
    other.swap(next + 1, partner);
    Rotation rotation = Rotation.diagonalise(next, column, other, front.size, type);
    if (!isSafe(column, next, next + 2) || !isSafe(other, next + 1, next + 2)) {
      return 0;
    }
    exchange(next + 1, partner);
    store(next, column, column);
    store(next + 1, other, other);
    rotateEarlierColumns(rotation);
    return 2;
  }

  private boolean isSafe(Line entries, int pivot, int from) {
    double largest = entries.largest(from);
    double size = entries.size(pivot);
    return size >= threshold * largest
        || Math.max(size, largest) <= NEGLIGIBLE
        || (size >= smallPivot && largest * largest <= MAX_GROWTH * size);
  }

  private void rotateEarlierColumns(Rotation rotation) {
    if (front.rotations == null) {
      front.rotations = new Rotations();
    }
    front.rotations.add(rotation);
    if (type.planes == 2) {
      front.lower.readRow(next + 1, 0, next, other.values);
      other.multiply(0, next, rotation.phaseRe(), rotation.phaseIm());
      front.lower.writeRow(next + 1, 0, next, other.values);
    }
    front.lower.rotateRows(next, next, rotation.cosine(), rotation.sine());
  }

  /**
   * Takes the diagonal if it is large enough, and else the column's largest entry among the pivot
   * rows. A small pivot must also suit its row, or it would not show the matrix's rank.
   */
  private int eliminateWithRow() {
    double largest = column.largest(next);
    boolean keepsRow =
        largest <= NEGLIGIBLE || column.size(next) >= Math.max(DIAGONAL_SHARE, threshold) * largest;
    int row = keepsRow ? next : Math.max(next, column.largestAt(next, front.width));
    double size = column.size(row);
    if (size < threshold * largest && largest > NEGLIGIBLE) {
      return 0;
    }
    load(1, row, other);
    largest = size < smallPivot ? Math.max(largest, other.largest(next)) : largest;
    if (size < smallPivot && size < threshold * largest && largest > NEGLIGIBLE) {
      return 0;
    }
    if (row != next) {
      moveRowAside(row);
      column.swap(next, row);
    }
    store(next, column, other);
    return 1;
  }

  /** Moves the next row to the place of the one that replaces it, whose copy is at hand. */
  private void moveRowAside(int row) {
    if (displaced == null) {
      displaced = new Line(front.size, type.planes);
    }
    front.lower.swapRows(next, row, next);
    front.upper.readColumn(next, next + 1, front.size, displaced.values);
    front.lower.writeRow(row, next + 1, row + 1, displaced.values);
    front.upper.writeColumn(row, row, front.size, displaced.values, 1);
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
      int[] same = Ints.ascending(front.width);
      front.order = new int[][] {same, isSymmetric ? same : same.clone()};
    }
    int[] order = front.order[side];
    int kept = order[first];
    order[first] = order[second];
    order[second] = kept;
  }

  /** Copies a column, or with side 1 a row, from the next pivot's place on, and updates it. */
  private void load(int side, int line, Line w) {
    Trapezoid own = front.side(side);
    front.side(1 - side).readRow(line, pending, line, w.values);
    if (type == EntryType.HERMITIAN) {
      Planes.conjugate(w.values, 2 * pending, 2 * line, 1);
    }
    for (int k = pending; isSymmetric && k < next; k++) {
      w.multiply(k, k + 1, front.pivots.sign(k, 0), front.pivots.sign(k, 1));
    }
    own.readColumn(line, line, front.size, w.values);
    if (next > pending) {
      kernels.forward(own, new Region(next, front.size, pending, next), w.values, 1);
    }
    if (type == EntryType.HERMITIAN) {
      w.values[2 * line + 1] = 0;
    }
  }

  /** Writes a pivot's column and row of the factors. It spoils the column's copy. */
  private void store(int place, Line below, Line beside) {
    boolean isZero =
        below.size(place) <= NEGLIGIBLE
            && Math.max(below.largest(place), beside.largest(place)) <= NEGLIGIBLE;
    Pivots pivots = front.pivots;
    pivots.set(place, type, isZero ? 0 : below.re(place), isZero ? 0 : below.im(place));
    double root = isZero ? 1 : 1 / Math.sqrt(Math.abs(pivots.values[place]));
    double factor = isZero ? 0 : root;
    if (type == EntryType.COMPLEX) {
      below.multiply(place + 1, front.size, pivots.sign(place, 0), -pivots.sign(place, 1));
    }
    front.lower.writeColumn(
        place, place + 1, front.size, below.values, Math.copySign(factor, pivots.values[place]));
    if (!isSymmetric) {
      front.upper.writeColumn(place, place + 1, front.size, beside.values, factor);
    }
    for (int plane = 0; plane < type.planes; plane++) {
      front.upper.set(place, place, plane, (plane == 0 ? root : -root) * pivots.sign(place, plane));
      front.lower.set(place, place, plane, plane == 0 ? root : 0);
    }
  }

  /** Replaces each of two entries by the other's mirror image. */
  private void swap(Trapezoid a, int aRow, int aColumn, Trapezoid b, int bRow, int bColumn) {
    for (int plane = 0; plane < type.planes; plane++) {
      double kept = a.get(aRow, aColumn, plane);
      a.set(aRow, aColumn, plane, type.mirror(plane) * b.get(bRow, bColumn, plane));
      b.set(bRow, bColumn, plane, type.mirror(plane) * kept);
    }
  }
}
