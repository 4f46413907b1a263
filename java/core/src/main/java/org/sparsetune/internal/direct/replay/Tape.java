package org.sparsetune.internal.direct.replay;

import org.sparsetune.internal.dense.Vectors;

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
  /** The step at which each row of the block form is the pivot's. */
  final int[] stepOf;

  final long multiplications;
  final int size;
  final int[] target;
  final int[] origin;
  final double[] value;

  /**
   * For each column, the ends of its part of L, the place of its pivot, and the end of U's part.
   */
  final int[] lowerStart;

  final int[] lowerEnd;
  final int[] pivotAt;
  final int[] upperEnd;

  private final BlockForm form;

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

  /**
   * Returns the largest magnitude in the factors, or NaN if they have one. The scaled matrix has
   * none above 1.
   */
  double growth() {
    long largest = 0;
    for (int k = 0; k < value.length; k++) {
      // The pivots' inverses are the only steps into the second half.
      largest = Math.max(largest, Vectors.sizeBits(value[k]) & ((target[k] - size) >> 31));
    }
    for (int j = 0; j < size; j++) {
      largest = Math.max(largest, Vectors.sizeBits(pivot(j)));
    }
    return Double.longBitsToDouble(largest);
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
    for (int k = lu.upper.start[j]; k < lu.upper.start[j + 1]; k++) {
      put(next++, lu.upper.row[k], size + j, lu.upper.value[k]);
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
}
