package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.Bulk;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * Sorts each row by column and sums duplicates, in place. Duplicates are summed in the order given,
 * so the result is the same for any number of threads.
 */
final class RowSorter {
  private static final int BATCH_ENTRIES = 1 << 13;

  private final MemorySegment rowPtr;
  private final MemorySegment colIdx;
  private final MemorySegment values;
  private final @Nullable MemorySegment positions;

  // One batch of rows, as it was read and as it will be written.
  private int[] columnsIn = {};
  private double[] valuesIn = {};
  private int[] columnsOut = {};
  private double[] valuesOut = {};
  private int[] placeOut = {};
  private long[] keys = {};
  private long[] ends = {};
  private boolean moved;

  private RowSorter(MemorySegment rowPtr, EntryList entries, @Nullable MemorySegment positions) {
    this.rowPtr = rowPtr;
    this.positions = positions;
    colIdx = entries.colIdx.segment();
    values = entries.storedValues();
  }

  /**
   * Sorts all rows, and shortens the list by its duplicates.
   *
   * @param positions if given, it receives each entry's new position, as an int
   * @return whether any entry moved
   */
  static boolean sort(
      int rows,
      MemorySegment rowPtr,
      EntryList entries,
      @Nullable MemorySegment positions,
      int threads) {
    boolean wereOnes = entries.values == null;
    MemorySegment values = entries.storedValues();
    Partition partition = new Partition(rows, row -> rowPtr.getAtIndex(JAVA_LONG, row), threads);
    int ranges = partition.count();
    long[] start = new long[ranges + 1];
    Arrays.setAll(start, range -> rowPtr.getAtIndex(JAVA_LONG, partition.first(range)));
    long[] end = new long[ranges];
    AtomicBoolean moved = new AtomicBoolean();
    partition.run(
        (from, to, range) -> {
          RowSorter sorter = new RowSorter(rowPtr, entries, positions);
          end[range] = sorter.sortRange(from, to, start[range]);
          moved.compareAndSet(false, sorter.moved);
        });

    // Each range now lies at its own start, and the gaps that duplicates left are closed.
    long size = 0;
    for (int range = 0; range < ranges; range++) {
      long gap = start[range] - size;
      long count = end[range] - start[range];
      if (gap > 0) {
        moveDown(entries.colIdx.segment(), Integer.BYTES, start[range], size, count);
        moveDown(values, Double.BYTES, start[range], size, count);
        for (int row = partition.first(range) + 1; row <= partition.first(range + 1); row++) {
          rowPtr.setAtIndex(JAVA_LONG, row, rowPtr.getAtIndex(JAVA_LONG, row) - gap);
        }
        for (long k = start[range]; positions != null && k < start[range + 1]; k++) {
          positions.setAtIndex(JAVA_INT, k, positions.getAtIndex(JAVA_INT, k) - (int) gap);
        }
      }
      size += count;
    }
    if (wereOnes && size == entries.size) {
      entries.dropValues();
    }
    entries.size = size;
    return moved.get();
  }

  private static void moveDown(MemorySegment array, int width, long from, long to, long count) {
    Bulk.copy(array, from * width, array, to * width, count * width);
  }

  private long rowEnd(int row) {
    return rowPtr.getAtIndex(JAVA_LONG, row + 1L);
  }

  /** Sorts rows [from, to), which begin at {@code start}, and returns where they then end. */
  private long sortRange(int from, int to, long start) {
    long read = start;
    long written = start;
    for (int first = from, end; first < to; first = end) {
      int last = (int) Math.min(to - 1, (long) first + BATCH_ENTRIES);
      end = Partition.firstReaching(read + BATCH_ENTRIES, first, last, this::rowEnd) + 1;
      int count = Math.toIntExact(rowEnd(end - 1) - read);
      readBatch(read, count);
      int rows = end - first;
      ends = ends.length < rows ? new long[2 * rows] : ends;
      MemorySegment.copy(rowPtr, JAVA_LONG, (first + 1L) * Long.BYTES, ends, 0, rows);
      int size = sortRows(rows, read, written);
      MemorySegment.copy(ends, 0, rowPtr, JAVA_LONG, (first + 1L) * Long.BYTES, rows);
      if (moved) {
        MemorySegment.copy(columnsOut, 0, colIdx, JAVA_INT, written * Integer.BYTES, size);
        MemorySegment.copy(valuesOut, 0, values, JAVA_DOUBLE, written * Double.BYTES, size);
      }
      if (positions != null) {
        shiftPlaces(count, (int) written);
        MemorySegment.copy(placeOut, 0, positions, JAVA_INT, read * Integer.BYTES, count);
      }
      read += count;
      written += size;
    }
    return written;
  }

  /** Sorts the batch, moves its rows' ends to where they will be, and returns its new size. */
  private int sortRows(int rows, long read, long written) {
    int size = 0;
    for (int i = 0, from = 0; i < rows; i++) {
      int to = (int) (ends[i] - read);
      size = sortRow(from, to, size);
      ends[i] = written + size;
      from = to;
    }
    return size;
  }

  private void shiftPlaces(int count, int shift) {
    for (int k = 0; k < count; k++) {
      placeOut[k] += shift;
    }
  }

  private void readBatch(long position, int count) {
    if (columnsIn.length < count) {
      int length = Math.max(count, Math.min(2 * count, 2 * BATCH_ENTRIES));
      columnsIn = new int[length];
      valuesIn = new double[length];
      columnsOut = new int[length];
      valuesOut = new double[length];
      placeOut = new int[length];
      keys = new long[length];
    }
    MemorySegment.copy(colIdx, JAVA_INT, position * Integer.BYTES, columnsIn, 0, count);
    MemorySegment.copy(values, JAVA_DOUBLE, position * Double.BYTES, valuesIn, 0, count);
  }

  /** Appends the batch's entries [from, to) to {@code size} sorted ones, and returns the count. */
  private int sortRow(int from, int to, int size) {
    boolean ascending = true;
    for (int k = from, previous = -1; k < to; previous = columnsIn[k++]) {
      keys[k] = (long) columnsIn[k] << Integer.SIZE | k;
      ascending &= columnsIn[k] > previous;
    }
    if (!ascending) {
      Arrays.sort(keys, from, to);
      moved = true;
    }
    int last = size - 1;
    for (int k = from, previous = -1; k < to; k++) {
      int origin = (int) keys[k];
      if (columnsIn[origin] == previous) {
        valuesOut[last] += valuesIn[origin];
      } else {
        previous = columnsIn[origin];
        columnsOut[++last] = previous;
        valuesOut[last] = valuesIn[origin];
      }
      placeOut[origin] = last;
    }
    return last + 1;
  }

  /** Returns the matrix of entries that lie in their rows, and notes where sorting took them. */
  static Csr toMatrix(int rows, int cols, OffHeap rowPtr, EntryList entries, int threads) {
    long given = entries.size;
    if (!EntryOrder.canNote(given)) {
      sort(rows, rowPtr.segment(), entries, null, threads);
      return entries.toMatrix(rows, cols, rowPtr, EntryOrder.lost(given));
    }
    try (OffHeap positions = OffHeap.allocate(given * Integer.BYTES)) {
      sort(rows, rowPtr.segment(), entries, positions.segment(), threads);
      return entries.toMatrix(rows, cols, rowPtr, EntryOrder.moved(given, positions.share()));
    }
  }
}
