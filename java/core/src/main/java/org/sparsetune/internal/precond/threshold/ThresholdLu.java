package org.sparsetune.internal.precond.threshold;

import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.concurrent.CancellationException;
import java.util.stream.DoubleStream;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.Unbuilt;
import org.sparsetune.internal.runtime.Interruption;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * LU factors, made row by row with threshold pivoting among the columns, after Saad's ILUTP.
 * Entries of the scaled matrix's factors below a tolerance are dropped.
 */
public final class ThresholdLu implements ApproximateInverse {
  private static final String NAME = "ilut";

  /** The matched column stays the pivot if it has this share of the row's largest entry. */
  private static final double PIVOT_THRESHOLD = 0.01;

  /** An entry takes 12 bytes, and more while its array grows. */
  private static final int ENTRY_BYTES = 24;

  private static final int MAX_ENTRIES = 1 << 30;

  /** The size under which entries are dropped, and the most multiplications that it may take. */
  public record Effort(double dropTolerance, double maxMultiplications) {
    /** Returns the factors, which may take half of the heap, or else why there are none. */
    public ApproximateInverse factorise(TunedOperator matrix) {
      long heap = Runtime.getRuntime().maxMemory() / 2;
      try (Csr a = matrix.shareMatrix()) {
        if (MatchedMatrix.bytesFor(a) > heap / 2 || a.nonzeros() > MAX_ENTRIES) {
          return unbuilt(a.rows(), Status.BREAKDOWN, "the heap is too small for the factors");
        }
        if (!DoubleStream.of(RowValues.sums(a, matrix.threads())).allMatch(Double::isFinite)) {
          return unbuilt(a.rows(), Status.BREAKDOWN, "the matrix's entries are not all finite");
        }
        ThresholdLu factors = new ThresholdLu(new MatchedMatrix(a), this, heap / ENTRY_BYTES);
        return factors.isWhole
            ? factors
            : unbuilt(
                a.rows(), Status.BREAKDOWN, "the factors outgrew the heap or the time allowed");
      } catch (CancellationException e) {
        return unbuilt(matrix.rows(), Status.INTERRUPTED, "");
      }
    }

    private Unbuilt unbuilt(int rows, Status status, String why) {
      return new Unbuilt(NAME, rows, status, why, this::factorise);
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
  private final Effort effort;
  private final boolean isWhole;

  private ThresholdLu(MatchedMatrix analysis, Effort effort, long maxEntries) {
    this.effort = effort;
    rowOrder = analysis.rowOrder;
    rowScale = analysis.matching.rowScale();
    columnScale = analysis.matching.columnScale();
    lower = new GrowingRows(rowOrder.length, analysis.a.size / 2);
    upper = new GrowingRows(rowOrder.length, analysis.a.size / 2);
    pivotColumn = new int[rowOrder.length];
    pivots = new double[rowOrder.length];
    Eliminator eliminator = new Eliminator(analysis, effort);
    int step = 0;
    while (step < pivots.length
        && (long) lower.size + upper.size <= Math.min(maxEntries, MAX_ENTRIES)
        && eliminator.multiplications <= effort.maxMultiplications) {
      Interruption.check(Thread.currentThread());
      eliminator.eliminate(step++);
    }
    isWhole = step == pivots.length;
  }

  @Override
  public int rows() {
    return pivots.length;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return effort.factorise(matrix);
  }

  @Override
  public void apply(double[] b, double[] x) {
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

    Eliminator(MatchedMatrix analysis, Effort effort) {
      a = analysis.a;
      dropTolerance = effort.dropTolerance();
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
          vanished || Math.abs(work[wanted[row]]) >= PIVOT_THRESHOLD * size ? wanted[row] : largest;
      wanted[wantedBy[pivot]] = wanted[row];
      wantedBy[wanted[row]] = wantedBy[pivot];
      stepOf[pivot] = step;
      pivotColumn[step] = pivot;
      pivots[step] = vanished ? 1 : work[pivot];
      for (int i = 0; i < openCount; i++) {
        if (open[i] != pivot && Math.abs(work[open[i]]) > dropTolerance * size) {
          upper.add(open[i], work[open[i]]);
        }
      }
      upper.endRow();
    }
  }
}
