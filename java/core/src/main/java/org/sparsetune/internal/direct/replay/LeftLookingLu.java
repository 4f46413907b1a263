package org.sparsetune.internal.direct.replay;

import static org.sparsetune.internal.order.Ints.NONE;

import org.sparsetune.internal.order.Ints;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Factorises a block form column by column with threshold pivoting, in time proportional to the
 * arithmetic, after Gilbert and Peierls (1988). The searches for each column's pattern are
 * shortened by symmetric pruning, after Eisenstat and Liu (1992).
 */
final class LeftLookingLu {
  /** In the scaled matrix, a smaller pivot may be rounding, which only the fronts can judge. */
  static final double MIN_PIVOT = 1e-14;

  /** The diagonal stays the pivot if it has this share of the largest candidate. */
  private static final double PIVOT_THRESHOLD = 0.002;

  /** L without its unit diagonal. Its rows are those of the block form. */
  final Columns lower;

  /** U without its diagonal. Its rows are steps, and each comes before those that it changes. */
  final Columns upper;

  final double[] pivots;

  /** The step at which each row became the pivot's, or NONE. */
  final int[] stepOf;

  long multiplications;

  private final BlockForm form;
  private final double[] values;
  private final double[] work;

  /** The row that each column prefers as its pivot, and the reverse. */
  private final int[] preferred;

  private final int[] preferredBy;

  /** For each row, 1 more than the last column that had it. */
  private final int[] heldAt;

  /** Where a search may stop in each column of L, or NONE if it is not pruned. */
  private final int[] prunedEnd;

  /** The search's path grows from the front, and the rows that it has finished from the back. */
  private final int[] stack;

  private final int[] nextEntry;
  private int top;

  /** Takes the scaled values, in the matrix's order. */
  LeftLookingLu(BlockForm form, double[] values) {
    int n = form.size();
    this.form = form;
    this.values = values;
    lower = new Columns(n, (int) ((form.entries + n) / 2));
    upper = new Columns(n, (int) ((form.entries + n) / 2));
    pivots = new double[n];
    work = new double[n];
    stepOf = Ints.filled(n, NONE);
    prunedEnd = stepOf.clone();
    preferred = Ints.ascending(n);
    preferredBy = preferred.clone();
    heldAt = new int[n];
    stack = new int[n];
    nextEntry = new int[n];
  }

  /** Returns false if a pivot is too small, or pivoting has led past either limit. */
  boolean factorise(double maxMultiplications, long maxEntries) {
    for (int block = 0; block + 1 < form.blockStart.length; block++) {
      int end = form.blockStart[block + 1];
      for (int j = form.blockStart[block]; j < end; j++) {
        Interruption.check(Thread.currentThread());
        findPattern(j, end);
        subtractEarlierColumns(j);
        if (!divide(j)
            || multiplications > maxMultiplications
            || (long) lower.size + upper.size > maxEntries) {
          return false;
        }
        prune(j);
      }
    }
    return true;
  }

  /** Scatters column j, and puts the rows that are no pivot's yet into L. */
  private void findPattern(int j, int blockEnd) {
    top = stack.length;
    lower.reserve(blockEnd - j);
    for (int k = form.start[j]; k < form.start[j + 1]; k++) {
      int row = form.row[k];
      if (row < blockEnd) {
        work[row] = values[form.source[k]];
        if (isNewPivotRow(row, j + 1)) {
          search(row, j + 1);
        }
      }
    }
  }

  /** Notes that the column has a row, and returns whether a search must go on from it. */
  private boolean isNewPivotRow(int row, int stamp) {
    if (heldAt[row] == stamp) {
      return false;
    }
    heldAt[row] = stamp;
    if (stepOf[row] == NONE) {
      lower.row[lower.size++] = row;
      return false;
    }
    return true;
  }

  private void search(int root, int stamp) {
    int[] rows = lower.row;
    stack[0] = root;
    nextEntry[0] = lower.start[stepOf[root]];
    for (int depth = 0; depth >= 0; ) {
      int step = stepOf[stack[depth]];
      int end = prunedEnd[step] == NONE ? lower.start[step + 1] : prunedEnd[step];
      int k = nextEntry[depth];
      while (k < end && !isNewPivotRow(rows[k], stamp)) {
        k++;
      }
      if (k < end) {
        nextEntry[depth++] = k + 1;
        stack[depth] = rows[k];
        nextEntry[depth] = lower.start[stepOf[rows[k]]];
      } else {
        stack[--top] = stack[depth--];
      }
    }
  }

  private void subtractEarlierColumns(int j) {
    upper.reserve(stack.length - top);
    int[] rows = lower.row;
    double[] entries = lower.value;
    for (int i = top; i < stack.length; i++) {
      int step = stepOf[stack[i]];
      double factor = work[stack[i]];
      work[stack[i]] = 0;
      upper.add(step, factor);
      int end = lower.start[step + 1];
      for (int k = lower.start[step]; k < end; k++) {
        work[rows[k]] -= entries[k] * factor;
      }
      multiplications += end - lower.start[step];
    }
    upper.start[j + 1] = upper.size;
  }

  /** Chooses the pivot, takes it out of L, and divides the rest by it. */
  private boolean divide(int j) {
    int[] rows = lower.row;
    int pivotRow = preferred[j];
    double largest = Math.abs(work[pivotRow]) / PIVOT_THRESHOLD;
    for (int k = lower.start[j]; k < lower.size; k++) {
      if (Math.abs(work[rows[k]]) > largest) {
        largest = Math.abs(work[rows[k]]);
        pivotRow = rows[k];
      }
    }
    pivots[j] = work[pivotRow];
    if (!(Math.abs(pivots[j]) >= MIN_PIVOT)) {
      return false;
    }
    preferred[preferredBy[pivotRow]] = preferred[j];
    preferredBy[preferred[j]] = preferredBy[pivotRow];
    stepOf[pivotRow] = j;
    double inverse = 1 / pivots[j];
    int end = lower.size;
    lower.size = lower.start[j];
    for (int k = lower.size; k < end; k++) {
      int row = rows[k];
      if (row != pivotRow) {
        lower.add(row, work[row] * inverse);
      }
      work[row] = 0;
    }
    lower.start[j + 1] = lower.size;
    return true;
  }

  /** If L and U both join an earlier step to j, a search reaches its later rows through j. */
  private void prune(int j) {
    for (int u = upper.start[j]; u < upper.size; u++) {
      int step = upper.row[u];
      if (prunedEnd[step] == NONE && hasPivotRow(step, j)) {
        int end = lower.start[step];
        for (int k = end; k < lower.start[step + 1]; k++) {
          if (stepOf[lower.row[k]] != NONE) {
            lower.swap(k, end++);
          }
        }
        prunedEnd[step] = end;
      }
    }
  }

  private boolean hasPivotRow(int column, int ofStep) {
    for (int k = lower.start[column]; k < lower.start[column + 1]; k++) {
      if (stepOf[lower.row[k]] == ofStep) {
        return true;
      }
    }
    return false;
  }
}
