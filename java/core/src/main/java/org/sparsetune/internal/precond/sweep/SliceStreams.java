package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT;
import static org.sparsetune.internal.precond.sweep.SweepTuning.TUNING;

import java.util.Arrays;
import org.sparsetune.internal.matrix.RowPanel;

/**
 * The streams of one chunk on the heap, as native/kernels/substitution.c describes them. With
 * slices of two rows, a lower triangle would be:
 *
 * <pre>
 *   . . . .      shapes   0 0   1 1   3 2
 *   . . . .      columns        0 1
 *   a . . .      values         a b c
 *   . b c .
 * </pre>
 */
final class SliceStreams {

  int slices;
  int row;
  int step;
  int[] shapes = {};
  int[] columns = {};
  double[] values = {};
  int shapeCount;
  int columnCount;
  int valueCount;

  /** Encodes rows that start at a slice's first place. Their columns are places too. */
  void encode(RowPanel rows, SlicedMatrix.Shape shape) {
    boolean backwards = shape == SlicedMatrix.Shape.UPPER;
    slices = Math.ceilDiv(rows.rows, HEIGHT);
    step = backwards ? -HEIGHT : HEIGHT;
    row = rows.first + (backwards ? (slices - 1) * HEIGHT : 0);
    shapeCount = 2 * slices;
    columnCount = 0;
    valueCount = 0;
    for (int slice = 0; slice < slices; slice++) {
      int from = row - rows.first + slice * step;
      addSlice(
          slice,
          rows,
          from,
          Math.min(HEIGHT, rows.rows - from),
          shape != SlicedMatrix.Shape.GENERAL);
    }
  }

  private void addSlice(int slice, RowPanel rows, int from, int lanes, boolean waits) {
    int[] start = rows.start;
    int longest = 0;
    for (int i = from; i < from + lanes; i++) {
      longest = Math.max(longest, start[i + 1] - start[i]);
    }
    int width =
        Math.min(longest, 2 * ((start[from + lanes] - start[from]) / HEIGHT) + TUNING.spareWidth());
    int inside = waits ? rows.first + from : -HEIGHT;
    // Padding reads an entry of x that the slice needs anyway, and so is never stale.
    int k = start[from];
    while (k < start[from + lanes] && isInside(rows.columns[k], inside)) {
      k++;
    }
    width = k == start[from + lanes] ? 0 : width;
    int padding = width == 0 ? 0 : rows.columns[k];
    reserve(width * HEIGHT, start[from + lanes] - start[from]);
    int firstOfTail = shapeCount;
    int firstValue = valueCount;
    valueCount += width * HEIGHT;
    for (int turn = 0; turn < HEIGHT; turn++) {
      int lane = step > 0 ? turn : HEIGHT - 1 - turn;
      int at = lane < lanes ? addRow(rows, from + lane, inside, width * HEIGHT, firstValue) : lane;
      for (; at < width * HEIGHT; at += HEIGHT) {
        // The lanes differ, so that a transposed sweep need not wait for its own stores.
        columns[columnCount + at] = at < HEIGHT ? padding : columns[columnCount + at - HEIGHT];
        values[firstValue + at] = 0;
      }
    }
    columnCount += width * HEIGHT;
    shapes[2 * slice] = width;
    shapes[2 * slice + 1] = (shapeCount - firstOfTail) / 2;
  }

  /** Makes room for a slice's lanes, and for all its entries to go to the tail. */
  private void reserve(int inLanes, int entries) {
    int most = Math.addExact(valueCount + inLanes, entries);
    if (values.length < most) {
      values = Arrays.copyOf(values, Math.max(most, 2 * values.length));
      columns = Arrays.copyOf(columns, values.length);
    }
    most = Math.addExact(shapeCount, Math.multiplyExact(2, entries));
    if (shapes.length < most) {
      shapes = Arrays.copyOf(shapes, Math.max(most, 2 * shapes.length));
    }
  }

  private static boolean isInside(int column, int firstRow) {
    return (column & -HEIGHT) == firstRow;
  }

  /** Writes a row's entries to its lane or to the tail, and returns where the lane goes on. */
  private int addRow(RowPanel rows, int i, int inside, int end, int firstValue) {
    int at = i % HEIGHT;
    int[] given = rows.columns;
    double[] givenValues = rows.values;
    for (int k = rows.start[i], stop = rows.start[i + 1]; k < stop; k++) {
      if (at < end && !isInside(given[k], inside)) {
        columns[columnCount + at] = given[k];
        values[firstValue + at] = givenValues[k];
        at += HEIGHT;
      } else {
        shapes[shapeCount++] = rows.first + i;
        shapes[shapeCount++] = given[k];
        values[valueCount++] = givenValues[k];
      }
    }
    return at;
  }
}
