package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.runtime.Visitor;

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

  private static final int BATCH = 32;

  public int[] start = new int[2];
  public int[] columns = {};
  public double[] values = {};
  public int first;
  public int rows;

  /** Keeps the compiler from dropping the reads that fetch ahead. */
  long fetched;

  private long[] positions = {};
  private final int[] batchLengths = new int[BATCH];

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
   * Reads the rows that a list names, from its index {@code from} on, until the panel is full. It
   * returns the index after the last. Several rows are fetched together, since each may be a miss.
   */
  public int gather(RowCells matrix, int[] list, int from, int to) {
    clear(from);
    Visitor copier = new Copier(matrix);
    while (from + rows < to && !isFull()) {
      int count = Math.min(BATCH, to - from - rows);
      fetched = matrix.locate(list, from + rows, count, positions(count), batchLengths, true);
      Visitor.each(0, count, copier);
    }
    return from + rows;
  }

  /** Adds a row of the batch, unless the panel is full. */
  private final class Copier implements Visitor {
    private final RowCells matrix;

    Copier(RowCells matrix) {
      this.matrix = matrix;
    }

    @Override
    public void visit(int i) {
      if (!isFull()) {
        long position = positions[i];
        int at = addRow(batchLengths[i]);
        for (int k = 0, length = batchLengths[i]; k < length; k++) {
          columns[at + k] = matrix.column(position + k);
          values[at + k] = matrix.value(position + k);
        }
      }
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
