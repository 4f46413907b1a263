package org.sparsetune.internal.direct.replay;

import java.util.Arrays;
import org.sparsetune.internal.runtime.Interruption;

/**
 * The factors as one list of steps {@code x[target] -= value * x[origin]}, in the order in which a
 * solve takes them. Their columns are only a few entries long, so one loop over all of them is much
 * quicker than a loop for each. Run backwards, the list solves the transposed system.
 *
 * <p>The vector x has two halves, for the right-hand side and for the solution. For each block the
 * list has L's columns, and then from the last column back: minus the pivot's inverse, which leads
 * from the first half to the second; U's column; and the matrix's entries below the block.
 */
final class Tape {
  /** Replayed factors may always grow to this size, and to ten times the first ones. */
  private static final double HARMLESS_SIZE = 1e4;

  /** A larger pivot of the scaled matrix cannot be mere rounding. */
  private static final double SMALL_PIVOT = 0x1p-22;

  /** The step at which each row of the block form is the pivot's. */
  final int[] stepOf;

  final long multiplications;

  private final BlockForm form;
  private final int size;
  private final int[] target;
  private final int[] origin;
  private final double[] value;

  /**
   * For each column, the ends of its part of L, the place of its pivot, and the end of U's part.
   */
  private final int[] lowerStart;

  private final int[] lowerEnd;
  private final int[] pivotAt;
  private final int[] upperEnd;

  /** The place of each of the matrix's entries. The first replay finds them. */
  private int[] placeOf = {};

  /** For each step, the size under which its pivot might be mere rounding. */
  private double[] minTrusted = {};

  private double[] work = {};
  private double largest;
  private boolean hasSmallPivot;

  Tape(BlockForm form, double[] values, LeftLookingLu lu) {
    this.form = form;
    size = form.size();
    stepOf = lu.stepOf;
    multiplications = lu.multiplications;
    int length = lu.lower.size + lu.upper.size + size + form.entriesBelowBlocks;
    target = new int[length];
    origin = new int[length];
    value = new double[length];
    lowerStart = new int[size];
    lowerEnd = new int[size];
    pivotAt = new int[size];
    upperEnd = new int[size];
    int next = 0;
    for (int block = 0; block + 1 < form.blockStart.length; block++) {
      int end = form.blockStart[block + 1];
      for (int j = form.blockStart[block]; j < end; j++) {
        next = listLower(j, lu.lower, next);
      }
      for (int j = end - 1; j >= form.blockStart[block]; j--) {
        next = listUpper(j, lu, next);
        next = listBelowBlock(j, end, values, next);
      }
    }
  }

  int length() {
    return value.length;
  }

  long bytes() {
    return 16L * value.length + 16L * size;
  }

  /** Returns the largest magnitude in the first factors, whose matrix had none above 1. */
  double growth() {
    return largest;
  }

  boolean hasSmallPivot() {
    return hasSmallPivot;
  }

  /** Accepts the present pivots, and later ones that are not much smaller. */
  void trustPivots() {
    for (int j = 0; j < minTrusted.length; j++) {
      minTrusted[j] = Math.min(SMALL_PIVOT, Math.abs(pivot(j)) / 8);
    }
  }

  double pivot(int step) {
    return -1 / value[pivotAt[step]];
  }

  private int listLower(int j, Columns lower, int from) {
    int next = from;
    lowerStart[j] = next;
    for (int k = lower.start[j]; k < lower.start[j + 1]; k++) {
      put(next++, stepOf[lower.row[k]], j, lower.value[k]);
    }
    lowerEnd[j] = next;
    return next;
  }

  private int listUpper(int j, LeftLookingLu lu, int from) {
    int next = from;
    pivotAt[j] = next;
    put(next++, size + j, j, -1 / lu.pivots[j]);
    noteSize(lu.pivots[j]);
    hasSmallPivot |= Math.abs(lu.pivots[j]) < SMALL_PIVOT;
    for (int k = lu.upper.start[j]; k < lu.upper.start[j + 1]; k++) {
      put(next++, lu.upper.row[k], size + j, lu.upper.value[k]);
      noteSize(lu.upper.value[k]);
    }
    upperEnd[j] = next;
    return next;
  }

  private int listBelowBlock(int j, int blockEnd, double[] values, int from) {
    int next = from;
    for (int k = form.start[j]; blockEnd < size && k < form.start[j + 1]; k++) {
      if (form.row[k] >= blockEnd) {
        put(next++, stepOf[form.row[k]], size + j, values[form.source[k]]);
      }
    }
    return next;
  }

  private void put(int place, int toTarget, int fromOrigin, double entry) {
    target[place] = toTarget;
    origin[place] = fromOrigin;
    value[place] = entry;
  }

  private void noteSize(double entry) {
    if (!(Math.abs(entry) <= largest)) {
      largest = Math.abs(entry);
    }
  }

  /** Takes the right-hand side in the first half of x, and zeros in the second. */
  void solve(double[] x) {
    for (int k = 0; k < value.length; k++) {
      x[target[k]] -= value[k] * x[origin[k]];
    }
  }

  /** Takes the right-hand side in the second half of x, and zeros in the first. */
  void solveTransposed(double[] x) {
    for (int k = value.length - 1; k >= 0; k--) {
      x[origin[k]] -= value[k] * x[target[k]];
    }
  }

  /**
   * Factorises new values with the same pivots. Returns false, with the factors spoilt, if a pivot
   * is too small or the factors have grown.
   */
  boolean replay(double[] values, double[] scales) {
    if (work.length < size) {
      prepareReplay();
    }
    Arrays.fill(value, 0);
    hasSmallPivot = false;
    double limit = Math.max(HARMLESS_SIZE, 10 * largest);
    for (int k = 0; k < placeOf.length; k++) {
      value[placeOf[k]] = values[k] * scales[k];
    }
    Thread caller = Thread.currentThread();
    boolean isGood = true;
    for (int j = 0; j < size && isGood; j++) {
      Interruption.check(caller);
      isGood = subtractEarlierColumns(j, limit) && divide(j, limit);
    }
    return isGood;
  }

  private void prepareReplay() {
    placeOf = new int[form.source.length];
    int[] placeInColumn = new int[size];
    for (int j = 0; j < size; j++) {
      for (int k = lowerStart[j]; k < lowerEnd[j]; k++) {
        placeInColumn[target[k]] = k;
      }
      placeInColumn[j] = pivotAt[j];
      for (int k = pivotAt[j] + 1; k < value.length && origin[k] == size + j; k++) {
        placeInColumn[target[k]] = k;
      }
      for (int k = form.start[j]; k < form.start[j + 1]; k++) {
        placeOf[form.source[k]] = placeInColumn[stepOf[form.row[k]]];
      }
    }
    work = new double[size];
    minTrusted = new double[size];
    Arrays.fill(minTrusted, SMALL_PIVOT);
  }

  /** The work vector gathers only the changes to the column, and is left all zero. */
  private boolean subtractEarlierColumns(int j, double limit) {
    boolean isSmall = true;
    for (int u = pivotAt[j] + 1, uEnd = upperEnd[j]; u < uEnd; u++) {
      int step = target[u];
      double factor = value[u] + work[step];
      value[u] = factor;
      work[step] = 0;
      isSmall &= Math.abs(factor) <= limit;
      for (int k = lowerStart[step], end = lowerEnd[step]; k < end; k++) {
        work[target[k]] -= value[k] * factor;
      }
    }
    return isSmall;
  }

  private boolean divide(int j, double limit) {
    double pivot = value[pivotAt[j]] + work[j];
    double inverse = 1 / pivot;
    value[pivotAt[j]] = -inverse;
    work[j] = 0;
    if (Math.abs(pivot) < minTrusted[j]) {
      hasSmallPivot = true;
    }
    boolean isSmall = Math.abs(pivot) <= limit;
    for (int k = lowerStart[j], end = lowerEnd[j]; k < end; k++) {
      value[k] = (value[k] + work[target[k]]) * inverse;
      work[target[k]] = 0;
      isSmall &= Math.abs(value[k]) <= HARMLESS_SIZE;
    }
    return isSmall && Math.abs(pivot) >= LeftLookingLu.MIN_PIVOT;
  }
}
