package org.sparsetune.internal.lu;

import java.util.Arrays;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * LU factors, made row by row with threshold pivoting among the columns, after Saad's ILUTP.
 * Entries of the scaled matrix's factors below a tolerance are dropped; with 0, the factors are
 * complete.
 */
public final class ThresholdLu {
  /**
   * How to factorise.
   *
   * @param pivotThreshold the matched column stays the pivot if it has this share of the row's
   *     largest entry; any other pivot can add fill that the order did not foresee
   */
  public record Effort(double dropTolerance, double pivotThreshold, double mostMultiplications) {
    public boolean isComplete() {
      return dropTolerance == 0;
    }
  }

  /** In a row that was scaled to 1, so little is only rounding. */
  private static final double VANISHED = 4 * Math.ulp(1.0);

  private static final int NONE = -1;

  private final int[] rowOrder;
  private final double[] rowScale;
  private final double[] columnScale;

  /** Its columns are those of the pivots, so that both substitutions work in one vector. */
  private final GrowingRows lower;

  private final GrowingRows upper;
  private final int[] pivotColumn;
  private final double[] pivots;
  private int vanishedPivots;

  private ThresholdLu(Analysis analysis, int expectedEntries) {
    rowOrder = analysis.rowOrder;
    rowScale = analysis.matching.rowScale();
    columnScale = analysis.matching.columnScale();
    lower = new GrowingRows(rowOrder.length, expectedEntries / 2);
    upper = new GrowingRows(rowOrder.length, expectedEntries / 2);
    pivotColumn = new int[rowOrder.length];
    pivots = new double[rowOrder.length];
  }

  /** Returns the factors, or null if they pass either limit or the thread is interrupted. */
  public static @Nullable ThresholdLu of(Analysis analysis, Effort effort, int mostEntries) {
    int expected =
        (int) Math.min(mostEntries, effort.isComplete() ? analysis.entries() : analysis.a.size);
    ThresholdLu factors = new ThresholdLu(analysis, expected);
    Eliminator eliminator = factors.new Eliminator(analysis, effort);
    for (int step = 0; step < analysis.a.rows; step++) {
      eliminator.eliminate(step);
      if (factors.entries() > mostEntries
          || eliminator.multiplications > effort.mostMultiplications()
          || Thread.currentThread().isInterrupted()) {
        return null;
      }
    }
    return factors;
  }

  /** Returns the entries of both factors off the diagonal. */
  public long entries() {
    return (long) lower.size + upper.size;
  }

  /** Returns how many pivots were replaced by 1. For complete factors, A is then singular. */
  public int vanishedPivots() {
    return vanishedPivots;
  }

  /** Sets x to the solution for b. Threads may call it at once. */
  public void solve(double[] b, double[] x) {
    for (int step = 0; step < pivots.length; step++) {
      x[pivotColumn[step]] = rowScale[rowOrder[step]] * b[rowOrder[step]] - lower.dot(step, x);
    }
    for (int step = pivots.length - 1; step >= 0; step--) {
      x[pivotColumn[step]] = (x[pivotColumn[step]] - upper.dot(step, x)) / pivots[step];
    }
    for (int column = 0; column < pivots.length; column++) {
      x[column] *= columnScale[column];
    }
  }

  /** The working row, and what is known of the columns. */
  private final class Eliminator {
    private final GrowingRows a;
    private final double dropTolerance;
    private final double pivotThreshold;
    private final double[] work;

    /** For each column, 1 more than the last step whose row had it. */
    private final int[] heldAt;

    private final int[] stepOf;

    /** The column that each row would take as its pivot, and the reverse. */
    private final int[] wanted;

    private final int[] wantedBy;

    /** The steps whose pivot columns the row still has. */
    private final PriorityQueue<Integer> pending = new PriorityQueue<>();

    /** The row's columns that are no pivot yet. */
    private final int[] open;

    private int openCount;
    long multiplications;

    Eliminator(Analysis analysis, Effort effort) {
      a = analysis.a;
      dropTolerance = effort.dropTolerance();
      pivotThreshold = effort.pivotThreshold();
      work = new double[a.rows];
      heldAt = new int[a.rows];
      stepOf = new int[a.rows];
      Arrays.fill(stepOf, NONE);
      wanted = analysis.matching.columnOf().clone();
      wantedBy = analysis.matching.rowOf().clone();
      open = new int[a.rows];
    }

    void eliminate(int step) {
      int row = rowOrder[step];
      openCount = 0;
      hold(wanted[row], step + 1);
      for (int k = a.start[row]; k < a.start[row + 1]; k++) {
        if (heldAt[a.column[k]] != step + 1) {
          hold(a.column[k], step + 1);
        }
        work[a.column[k]] = rowScale[row] * a.value[k] * columnScale[a.column[k]];
      }
      while (!pending.isEmpty()) {
        int earlier = pending.remove();
        double entry = work[pivotColumn[earlier]];
        double factor = entry / pivots[earlier];
        if (Math.max(Math.abs(entry), Math.abs(factor)) > dropTolerance) {
          lower.add(pivotColumn[earlier], factor);
          subtract(factor, earlier, step + 1);
        }
      }
      lower.endRow();
      finishRow(step, row);
    }

    private void hold(int column, int stamp) {
      heldAt[column] = stamp;
      work[column] = 0;
      if (stepOf[column] == NONE) {
        open[openCount++] = column;
      } else {
        pending.add(stepOf[column]);
      }
    }

    /** Fill is rare, so a loop without calls does all that lies between two new columns. */
    private void subtract(double factor, int earlier, int stamp) {
      int end = upper.start[earlier + 1];
      multiplications += end - upper.start[earlier];
      for (int k = upper.start[earlier]; (k = subtractHeld(factor, k, end, stamp)) < end; ) {
        hold(upper.column[k], stamp);
      }
    }

    private int subtractHeld(double factor, int from, int end, int stamp) {
      int[] column = upper.column;
      double[] value = upper.value;
      int k = from;
      for (; k < end && heldAt[column[k]] == stamp; k++) {
        work[column[k]] -= factor * value[k];
      }
      return k;
    }

    private void finishRow(int step, int row) {
      int largest = wanted[row];
      for (int i = 0; i < openCount; i++) {
        largest = Math.abs(work[open[i]]) > Math.abs(work[largest]) ? open[i] : largest;
      }
      double size = Math.abs(work[largest]);
      boolean vanished = size <= VANISHED;
      int pivot =
          vanished || Math.abs(work[wanted[row]]) >= pivotThreshold * size ? wanted[row] : largest;
      wanted[wantedBy[pivot]] = wanted[row];
      wantedBy[wanted[row]] = wantedBy[pivot];
      stepOf[pivot] = step;
      pivotColumn[step] = pivot;
      pivots[step] = vanished ? 1 : work[pivot];
      vanishedPivots += vanished ? 1 : 0;
      for (int i = 0; i < openCount; i++) {
        if (open[i] != pivot && Math.abs(work[open[i]]) > dropTolerance * size) {
          upper.add(open[i], work[open[i]]);
        }
      }
      upper.endRow();
    }
  }
}
