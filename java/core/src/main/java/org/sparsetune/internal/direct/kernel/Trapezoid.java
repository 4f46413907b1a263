package org.sparsetune.internal.direct.kernel;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;

/**
 * Some columns of a lower triangle, in strips of eight rows. A strip holds eight entries of each
 * column in turn, up to the end of its diagonal tile; the real parts of complex ones come first.
 * What lies above the diagonal means nothing, and the rows that fill the last strip are zero.
 *
 * @param origin the first row and column that it holds, a multiple of eight
 * @param width how many columns it holds
 */
public record Trapezoid(MemorySegment memory, EntryType type, int origin, int width) {
  public static final int STRIP = 8;

  /** The kernels may read so many entries past a trapezoid's end. */
  public static final int SLACK = STRIP * STRIP;

  public static final Trapezoid EMPTY = new Trapezoid(MemorySegment.NULL, EntryType.DOUBLE, 0, 0);

  public static int stripStart(int row) {
    return row & -STRIP;
  }

  public static int stripEnd(int rows) {
    return stripStart(rows + STRIP - 1);
  }

  /** Returns how many entries a trapezoid stores. */
  public static long length(int rows, int width) {
    return entriesAbove(stripEnd(rows), width);
  }

  private static long entriesAbove(int top, int width) {
    long sloped = Math.min(top, stripStart(width));
    return ((sloped * (sloped + STRIP)) >> 1) + (top - sloped) * width;
  }

  public int planes() {
    return type.planes;
  }

  /** Returns how many entries lie before a column of a row's strip. */
  private long entriesBefore(int row, int column) {
    return entriesAbove(stripStart(row - origin), width) + (long) (column - origin) * STRIP;
  }

  private long place(int row, int column, int plane) {
    return entriesBefore(row, column) * planes() + (long) plane * STRIP + (row & STRIP - 1);
  }

  private double load(long place) {
    return type == EntryType.FLOAT
        ? memory.getAtIndex(JAVA_FLOAT, place)
        : memory.getAtIndex(JAVA_DOUBLE, place);
  }

  private void store(long place, double value) {
    if (type == EntryType.FLOAT) {
      memory.setAtIndex(JAVA_FLOAT, place, (float) value);
    } else {
      memory.setAtIndex(JAVA_DOUBLE, place, value);
    }
  }

  public double get(int row, int column, int plane) {
    return load(place(row, column, plane));
  }

  public void set(int row, int column, int plane, double value) {
    store(place(row, column, plane), value);
  }

  public void add(int row, int column, int plane, double value) {
    long place = place(row, column, plane);
    store(place, load(place) + value);
  }

  /** Adds one lane of a strip's first columns to a row, in the columns that a list gives. */
  void addToRow(int row, int[] columns, int first, int count, double[] strip, int lane) {
    int step = planes() * STRIP;
    for (int plane = 0; plane < planes(); plane++) {
      long start = place(row, 0, plane);
      for (int j = 0; j < count; j++) {
        long place = start + (long) columns[first + j] * step;
        store(place, load(place) + strip[j * step + plane * STRIP + lane]);
      }
    }
  }

  /** Copies some columns of a row to the same places in a vector. */
  public void readRow(int row, int columnFrom, int columnTo, double[] to) {
    long place = place(row, columnFrom, 0);
    for (int k = columnFrom * planes(); k != columnTo * planes(); k++, place += STRIP) {
      to[k] = load(place);
    }
  }

  /** Is the reverse of {@link #readRow}. */
  public void writeRow(int row, int columnFrom, int columnTo, double[] from) {
    long place = place(row, columnFrom, 0);
    for (int k = columnFrom * planes(); k != columnTo * planes(); k++, place += STRIP) {
      store(place, from[k]);
    }
  }

  /** Exchanges two rows in the columns before some end. */
  public void swapRows(int first, int second, int columnTo) {
    long place = place(first, origin, 0);
    long distance = place(second, origin, 0) - place;
    for (long end = place(first, columnTo, 0); place != end; place += STRIP) {
      swap(place, place + distance);
    }
  }

  /** Exchanges two columns in some rows. */
  public void swapColumns(int first, int second, int rowFrom, int rowTo) {
    long distance = (long) (second - first) * planes() * STRIP;
    for (int plane = 0; plane < planes(); plane++) {
      for (int row = rowFrom; row < rowTo; ) {
        long place = place(row, first, plane);
        for (int end = Math.min(rowTo, stripStart(row) + STRIP); row != end; row++, place++) {
          swap(place, place + distance);
        }
      }
    }
  }

  private void swap(long first, long second) {
    double kept = load(first);
    store(first, load(second));
    store(second, kept);
  }

  /** Rotates a row and the next in the columns before some end. */
  public void rotateRows(int row, int columnTo, double cosine, double sine) {
    long place = place(row, origin, 0);
    long distance = place(row + 1, origin, 0) - place;
    for (long end = place(row, columnTo, 0); place != end; place += STRIP) {
      double first = load(place);
      double second = load(place + distance);
      store(place, cosine * first - sine * second);
      store(place + distance, sine * first + cosine * second);
    }
  }

  /** Copies some rows of a column to the same places in a vector. */
  public void readColumn(int column, int rowFrom, int rowTo, double[] to) {
    int planes = planes();
    for (int plane = 0; plane < planes; plane++) {
      for (int row = rowFrom; row < rowTo; ) {
        long place = place(row, column, plane);
        for (int end = Math.min(rowTo, stripStart(row) + STRIP); row != end; row++) {
          to[row * planes + plane] = load(place++);
        }
      }
    }
  }

  /** Sets some rows of a column to a multiple of the same places in a vector. */
  public void writeColumn(int column, int rowFrom, int rowTo, double[] from, double factor) {
    int planes = planes();
    for (int plane = 0; plane < planes; plane++) {
      for (int row = rowFrom; row < rowTo; ) {
        long place = place(row, column, plane);
        for (int end = Math.min(rowTo, stripStart(row) + STRIP); row != end; row++) {
          store(place++, from[row * planes + plane] * factor);
        }
      }
    }
  }

  /** Sets the strips of some rows to zero. */
  public void clear(int rowFrom, int rowTo) {
    long start = entriesBefore(rowFrom, origin);
    long end = entriesBefore(stripEnd(rowTo), origin);
    memory.asSlice(start * type.bytes, (end - start) * type.bytes).fill((byte) 0);
  }

  /** Copies some columns of the strip that starts at a row. */
  public void read(int top, int column, int columns, double[] to, int offset) {
    long start = place(top, column, 0);
    int count = columns * planes() * STRIP;
    if (type == EntryType.FLOAT) {
      for (int k = 0; k < count; k++) {
        to[offset + k] = load(start + k);
      }
    } else {
      MemorySegment.copy(memory, JAVA_DOUBLE, start * Double.BYTES, to, offset, count);
    }
  }

  /** Is the reverse of {@link #read}. */
  public void write(int top, int column, int columns, double[] from, int offset) {
    long start = place(top, column, 0);
    int count = columns * planes() * STRIP;
    if (type == EntryType.FLOAT) {
      for (int k = 0; k < count; k++) {
        store(start + k, from[offset + k]);
      }
    } else {
      MemorySegment.copy(from, offset, memory, JAVA_DOUBLE, start * Double.BYTES, count);
    }
  }

  /** Returns some columns of the strip that starts at a row. */
  MemorySegment slice(int top, int column, int columns) {
    return memory.asSlice(
        entriesBefore(top, column) * type.bytes, (long) columns * STRIP * type.bytes);
  }
}
