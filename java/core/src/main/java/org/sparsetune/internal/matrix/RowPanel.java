package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;

/**
 * A few rows of a matrix on the heap, where they stay in the cache and loops over them run fastest.
 * Row {@code first + i} has the entries from {@code start[i]} up to {@code start[i + 1]}. Each
 * array may be replaced when the panel grows.
 */
public final class RowPanel {
  /** A panel of this many entries fits L2 beside the data that its user works on. */
  private static final int ENTRIES = 1 << 12;

  /** Consecutive rows are read in larger steps, too few for the JIT compiler to spend time on. */
  private static final int ENTRIES_IN_ORDER = 1 << 14;

  private static final class Linked {
    static final MethodHandle GATHER =
        Downcalls.critical(Abi.st_gather_rows$address(), Abi.st_gather_rows$descriptor());
  }

  public int[] start = new int[2];
  public int[] columns = {};
  public double[] values = {};
  public int first;
  public int rows;

  private long[] positions = {};

  public int entries() {
    return start[rows];
  }

  /** Returns the length of the panel's i-th row. */
  public int length(int i) {
    return start[i + 1] - start[i];
  }

  /** Returns an array that starts with each row's length, until the panel is next used. */
  long[] lengths() {
    long[] lengths = positions(rows);
    for (int i = 0; i < rows; i++) {
      lengths[i] = length(i);
    }
    return lengths;
  }

  /** Returns the same rows in arrays with no spare room. */
  public RowPanel copy() {
    RowPanel copy = new RowPanel();
    copy.first = first;
    copy.rows = rows;
    copy.start = Arrays.copyOf(start, rows + 1);
    copy.columns = Arrays.copyOf(columns, entries());
    copy.values = Arrays.copyOf(values, entries());
    return copy;
  }

  public boolean isFull() {
    return entries() + rows >= ENTRIES;
  }

  /** Empties the panel, whose next row will be this one. */
  public void clear(int firstRow) {
    first = firstRow;
    rows = 0;
  }

  /** Adds a row whose entries are still to be written, and returns where they start. */
  public int addRow(int length) {
    int at = entries();
    reserve(rows + 1, Math.addExact(at, length));
    start[++rows] = at + length;
    return at;
  }

  /** Makes room for so many rows and entries in all. */
  public void reserve(int rowCount, int entryCount) {
    if (start.length <= rowCount) {
      start = Arrays.copyOf(start, 2 * rowCount);
    }
    if (columns.length < entryCount) {
      int capacity = entryCount + Math.min(entryCount / 2, 1 << 20);
      columns = Arrays.copyOf(columns, capacity);
      values = Arrays.copyOf(values, capacity);
    }
  }

  /** Reads as many rows as fit, but at least one, and returns the row after the last. */
  public int read(CompressedRows matrix, int from, int to) {
    int end =
        Partition.firstReaching(
            matrix.rowStart(from) + from + ENTRIES_IN_ORDER,
            from + 1,
            (int) Math.min(to, (long) from + ENTRIES_IN_ORDER),
            row -> matrix.rowStart(row) + row);
    readAll(matrix, from, end);
    return end;
  }

  /** Reads the rows from {@code from} up to {@code end}, however many they are. */
  public void readAll(CompressedRows matrix, int from, int end) {
    readColumns(matrix, from, end);
    matrix.view.readValues(matrix.rowStart(from), values, 0, entries());
  }

  /** Reads the same without the values. */
  public void readColumns(CompressedRows matrix, int from, int end) {
    CsrView view = matrix.view;
    long position = view.rowStart(from);
    first = from;
    rows = end - from;
    reserve(rows, Math.toIntExact(view.rowStart(end) - position));
    view.readRowEnds(from, positions(rows), rows);
    setEnds(position);
    view.readColumns(position, columns, 0, entries());
  }

  private void setEnds(long firstPosition) {
    for (int i = 0; i < rows; i++) {
      start[i + 1] = (int) (positions[i] - firstPosition);
    }
  }

  private long[] positions(int count) {
    if (positions.length < count) {
      positions = new long[2 * count];
    }
    return positions;
  }

  /**
   * Reads the rows that a list names, from its index {@code from} on. It reads as many as fit, but
   * at least one, and returns the index after the last.
   */
  public int gather(RowCells matrix, int[] list, int from, int to) {
    return gather(matrix, list, from, to, true, NativeLibrary.ISA.value());
  }

  /** Reads the same without the values. */
  public int gatherColumns(RowCells matrix, int[] list, int from, int to) {
    return gather(matrix, list, from, to, false, NativeLibrary.ISA.value());
  }

  /** Returns where in the matrix the i-th of the rows last gathered starts. */
  public long position(int i) {
    return positions[i];
  }

  /** Takes the instruction set of the C kernel, or null to copy in Java. */
  int gather(RowCells matrix, int[] list, int from, int to, boolean withValues, @Nullable Isa isa) {
    int room = Math.max(ENTRIES, matrix.rowLength(list[from]));
    int most = Math.min(to - from, room);
    reserve(most, room);
    positions(most);
    clear(from);
    if (isa == null) {
      while (rows < most && matrix.rowLength(list[from + rows]) <= room - entries()) {
        copyRow(matrix, list[from + rows], withValues);
      }
      return from + rows;
    }
    MemorySegment valuesOrNull = withValues ? MemorySegment.ofArray(values) : MemorySegment.NULL;
    try {
      rows =
          (int)
              Linked.GATHER.invokeExact(
                  isa.code(),
                  MemorySegment.ofArray(matrix.addresses),
                  MemorySegment.ofArray(list).asSlice((long) from * Integer.BYTES),
                  to - from,
                  room,
                  MemorySegment.ofArray(start),
                  MemorySegment.ofArray(positions),
                  MemorySegment.ofArray(columns),
                  valuesOrNull);
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
    return from + rows;
  }

  private void copyRow(RowCells matrix, int row, boolean withValues) {
    long position = matrix.rowStart(row);
    positions[rows] = position;
    for (int k = addRow(matrix.rowLength(row)); k < entries(); k++, position++) {
      columns[k] = matrix.column(position);
      values[k] = withValues ? matrix.value(position) : 0;
    }
  }

  /** Replaces each column by its place, in one loop that waits for many misses at once. */
  public void relabel(int[] place) {
    int[] list = columns;
    for (int k = 0, count = entries(); k < count; k++) {
      list[k] = place[list[k]];
    }
  }

  /** Writes the entries to a matrix under construction, from a position on. */
  public void write(CsrView target, long position) {
    MemorySegment.copy(columns, 0, target.colIdx(), JAVA_INT, position * Integer.BYTES, entries());
    writeValues(target, position);
  }

  /** Writes only the values, if the matrix has any. */
  public void writeValues(CsrView target, long position) {
    MemorySegment stored = target.values();
    if (stored != null) {
      MemorySegment.copy(values, 0, stored, JAVA_DOUBLE, position * Double.BYTES, entries());
    }
  }
}
