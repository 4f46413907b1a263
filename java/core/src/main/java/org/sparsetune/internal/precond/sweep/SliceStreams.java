package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT;
import static org.sparsetune.internal.precond.sweep.SweepTuning.TUNING;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Visitor;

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
final class SliceStreams implements Visitor {
  int slices;
  int row;
  int step;
  int[] shapes = {};
  int[] columns = {};
  double[] values = {};
  int shapeCount;
  int columnCount;
  int valueCount;
  int lowestColumn;

  // Where each lane of the slice in hand has its first entry and its last.
  private final int[] first = new int[HEIGHT];
  private final int[] last = new int[HEIGHT];

  // The same slice, parted into what stays in the lanes and what goes to the tail.
  private final RowPanel kept = new RowPanel();
  private final RowPanel tail = new RowPanel();

  private RowPanel rows = kept;
  private int @Nullable [] rowAt;
  private int endPlace;
  private boolean waits;

  /**
   * Encodes the rows at some places, the first of which starts a slice. Their columns are places
   * too.
   *
   * @param rowAt the panel's row at each place, or null if the panel is in the order of the places
   */
  void encode(RowPanel rows, int from, int to, int @Nullable [] rowAt, SlicedMatrix.Shape shape) {
    this.rows = rows;
    this.rowAt = rowAt;
    endPlace = to;
    waits = shape != SlicedMatrix.Shape.GENERAL;
    boolean backwards = shape == SlicedMatrix.Shape.UPPER;
    slices = Math.ceilDiv(to - from, HEIGHT);
    step = backwards ? -HEIGHT : HEIGHT;
    row = from + (backwards ? (slices - 1) * HEIGHT : 0);
    shapeCount = 2 * slices;
    columnCount = 0;
    valueCount = 0;
    lowestColumn = Integer.MAX_VALUE;
    reserveShapes(0);
    Visitor.each(0, slices, this);
  }

  @Override
  public void visit(int slice) {
    int place = row + slice * step;
    int longest = 0;
    int entries = 0;
    for (int lane = 0; lane < HEIGHT; lane++) {
      int at = Math.min(place + lane, endPlace - 1);
      int i = (rowAt == null ? at : rowAt[at]) - rows.first;
      int length = place + lane < endPlace ? rows.length(i) : 0;
      first[lane] = rows.start[i];
      last[lane] = rows.start[i] + length - 1;
      longest = Math.max(longest, length);
      entries += length;
    }
    int width = Math.min(longest, 2 * (entries / HEIGHT) + TUNING.spareWidth());
    int most = Math.addExact(valueCount + width * HEIGHT, entries);
    if (values.length < most) {
      values = Arrays.copyOf(values, Math.max(most, 2 * values.length));
      columns = Arrays.copyOf(columns, values.length);
    }
    if (width == longest && fillLanes(rows, width, place)) {
      finish(slice, width, 0);
    } else {
      addWithTail(slice, place, width);
    }
  }

  /** Writes the lanes, or returns false if an entry must wait for a row of the same slice. */
  private boolean fillLanes(RowPanel from, int width, int place) {
    // Padding reads an entry of x that the slice needs anyway, and so is never stale.
    int padding = -1;
    for (int lane = 0; lane < HEIGHT; lane++) {
      padding = Math.max(padding, last[lane] | ((last[lane] - first[lane]) >> 31));
    }
    int nearest = HEIGHT;
    for (int lane = 0; lane < HEIGHT && width > 0; lane++) {
      nearest = Math.min(nearest, fillLane(from, lane, width, place, padding));
    }
    return !waits || nearest == HEIGHT;
  }

  /**
   * Returns a number under the height if the lane has a column in its own slice. A lane repeats its
   * own last column, so that a transposed sweep need not wait for the others.
   */
  private int fillLane(RowPanel from, int lane, int width, int place, int padding) {
    int at = columnCount + lane;
    int shift = valueCount - columnCount;
    int column = from.columns[padding];
    int lowest = lowestColumn;
    int nearest = HEIGHT;
    for (int k = first[lane], end = last[lane] + 1; k != end; k++, at += HEIGHT) {
      column = from.columns[k];
      columns[at] = column;
      values[at + shift] = from.values[k];
      lowest = Math.min(lowest, column);
      nearest = Math.min(nearest, column ^ place);
    }
    for (int end = columnCount + lane + width * HEIGHT; at != end; at += HEIGHT) {
      columns[at] = column;
      values[at + shift] = 0;
    }
    lowestColumn = lowest;
    return nearest;
  }

  private void finish(int slice, int width, int tailLength) {
    shapes[2 * slice] = width;
    shapes[2 * slice + 1] = tailLength;
    columnCount += width * HEIGHT;
    valueCount += width * HEIGHT + tailLength;
  }

  private void addWithTail(int slice, int place, int maxWidth) {
    kept.clear(0);
    tail.clear(0);
    int width = 0;
    for (int turn = 0; turn < HEIGHT; turn++) {
      width = Math.max(width, part(place, step > 0 ? turn : HEIGHT - 1 - turn, maxWidth));
    }
    fillLanes(kept, width, place);
    System.arraycopy(tail.values, 0, values, valueCount + width * HEIGHT, tail.entries());
    finish(slice, width, tail.entries());
  }

  /** Parts a lane's entries, lists those of the tail in the shapes, and returns how many stay. */
  private int part(int place, int lane, int maxWidth) {
    int length = last[lane] + 1 - first[lane];
    reserveShapes(length);
    int start = kept.addRow(length);
    int stays = start;
    int goes = tail.addRow(length);
    for (int k = first[lane]; k <= last[lane]; k++) {
      int column = rows.columns[k];
      if (stays - start < maxWidth && !(waits && (column ^ place) < HEIGHT)) {
        kept.columns[stays] = column;
        kept.values[stays++] = rows.values[k];
      } else {
        shapes[shapeCount++] = place + lane;
        shapes[shapeCount++] = column;
        tail.values[goes++] = rows.values[k];
      }
    }
    tail.start[tail.rows] = goes;
    first[lane] = start;
    last[lane] = stays - 1;
    return stays - start;
  }

  private void reserveShapes(int tailLength) {
    int most = Math.addExact(shapeCount, Math.multiplyExact(2, tailLength));
    if (shapes.length < most) {
      shapes = Arrays.copyOf(shapes, Math.max(most, 2 * shapes.length));
    }
  }
}
