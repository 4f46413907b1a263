package org.sparsetune.internal.direct.kernel;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;

/**
 * Some columns of a lower triangle, in strips of eight rows. A strip holds eight entries of each
 * column in turn, up to the end of its diagonal tile. What lies above the diagonal means nothing,
 * and the rows that fill the last strip are zero.
 *
 * @param origin the first row and column that it holds, a multiple of eight
 * @param width how many columns it holds
 */
public record Trapezoid(MemorySegment memory, int origin, int width) {
  public static final int STRIP = 8;

  /** The kernels may read so many entries past a trapezoid's end. */
  public static final int SLACK = STRIP * STRIP;

  public static final Trapezoid EMPTY = new Trapezoid(MemorySegment.NULL, 0, 0);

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

  private long place(int row, int column) {
    return entriesAbove(stripStart(row - origin), width)
        + (long) (column - origin) * STRIP
        + (row & STRIP - 1);
  }

  public double get(int row, int column) {
    return memory.getAtIndex(JAVA_DOUBLE, place(row, column));
  }

  public void set(int row, int column, double value) {
    memory.setAtIndex(JAVA_DOUBLE, place(row, column), value);
  }

  public void add(int row, int column, double value) {
    long place = place(row, column);
    memory.setAtIndex(JAVA_DOUBLE, place, memory.getAtIndex(JAVA_DOUBLE, place) + value);
  }

  /** Adds one lane of a strip's first columns to a row, in the columns that a list gives. */
  void addToRow(int row, int[] columns, int first, int count, double[] strip, int lane) {
    long start = place(row, origin) - (long) origin * STRIP;
    for (int j = 0; j < count; j++) {
      long place = start + (long) columns[first + j] * STRIP;
      memory.setAtIndex(
          JAVA_DOUBLE, place, memory.getAtIndex(JAVA_DOUBLE, place) + strip[j * STRIP + lane]);
    }
  }

  /** Copies some columns of a row to the same places in an array. */
  public void readRow(int row, int columnFrom, int columnTo, double[] to) {
    long place = place(row, columnFrom);
    for (int column = columnFrom; column != columnTo; column++, place += STRIP) {
      to[column] = memory.getAtIndex(JAVA_DOUBLE, place);
    }
  }

  /** Exchanges two rows in the columns before some end. */
  public void swapRows(int first, int second, int columnTo) {
    long place = place(first, origin);
    long distance = place(second, origin) - place;
    for (int column = origin; column != columnTo; column++, place += STRIP) {
      swap(place, place + distance);
    }
  }

  /** Exchanges two columns in some rows. */
  public void swapColumns(int first, int second, int rowFrom, int rowTo) {
    for (int row = rowFrom; row < rowTo; ) {
      long place = place(row, first);
      for (int end = Math.min(rowTo, stripStart(row) + STRIP); row != end; row++, place++) {
        swap(place, place + (long) (second - first) * STRIP);
      }
    }
  }

  private void swap(long first, long second) {
    double kept = memory.getAtIndex(JAVA_DOUBLE, first);
    memory.setAtIndex(JAVA_DOUBLE, first, memory.getAtIndex(JAVA_DOUBLE, second));
    memory.setAtIndex(JAVA_DOUBLE, second, kept);
  }

  /** Rotates a row and the next in the columns before some end. */
  public void rotateRows(int row, int columnTo, double cosine, double sine) {
    long place = place(row, origin);
    long distance = place(row + 1, origin) - place;
    for (int column = origin; column != columnTo; column++, place += STRIP) {
      double first = memory.getAtIndex(JAVA_DOUBLE, place);
      double second = memory.getAtIndex(JAVA_DOUBLE, place + distance);
      memory.setAtIndex(JAVA_DOUBLE, place, cosine * first - sine * second);
      memory.setAtIndex(JAVA_DOUBLE, place + distance, sine * first + cosine * second);
    }
  }

  /** Copies some rows of a column to the same places in an array. */
  public void readColumn(int column, int rowFrom, int rowTo, double[] to) {
    for (int row = rowFrom; row < rowTo; ) {
      long place = place(row, column);
      for (int end = Math.min(rowTo, stripStart(row) + STRIP); row != end; row++) {
        to[row] = memory.getAtIndex(JAVA_DOUBLE, place++);
      }
    }
  }

  /** Sets some rows of a column to a multiple of the same places in an array. */
  public void writeColumn(int column, int rowFrom, int rowTo, double[] from, double factor) {
    for (int row = rowFrom; row < rowTo; ) {
      long place = place(row, column);
      for (int end = Math.min(rowTo, stripStart(row) + STRIP); row != end; row++) {
        memory.setAtIndex(JAVA_DOUBLE, place++, from[row] * factor);
      }
    }
  }

  /** Sets the strips of some rows to zero. */
  public void clear(int rowFrom, int rowTo) {
    long start = place(rowFrom, origin);
    long end = place(stripEnd(rowTo), origin);
    memory.asSlice(start * Double.BYTES, (end - start) * Double.BYTES).fill((byte) 0);
  }

  /** Copies some columns of the strip that starts at a row. */
  public void read(int top, int column, int columns, double[] to, int offset) {
    long start = place(top, column) * Double.BYTES;
    MemorySegment.copy(memory, JAVA_DOUBLE, start, to, offset, columns * STRIP);
  }

  /** Is the reverse of {@link #read}. */
  public void write(int top, int column, int columns, double[] from, int offset) {
    long start = place(top, column) * Double.BYTES;
    MemorySegment.copy(from, offset, memory, JAVA_DOUBLE, start, columns * STRIP);
  }

  /** Returns some columns of the strip that starts at a row. */
  MemorySegment slice(int top, int column, int columns) {
    return memory.asSlice(place(top, column) * Double.BYTES, (long) columns * STRIP * Double.BYTES);
  }
}
