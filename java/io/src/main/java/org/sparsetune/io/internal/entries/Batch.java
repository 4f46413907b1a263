package org.sparsetune.io.internal.entries;

import java.util.Arrays;

/** Some entries on their way to a {@link Sink}. Indices start at 0. */
public final class Batch {
  public static final int FULL = 1 << 14;
  static final int LOWER = 1;
  static final int UPPER = 2;

  public int[] rows = new int[64];
  public int[] columns = new int[64];
  public double[] values = new double[64];

  /** Only entries that were added as complex have a place here. */
  public double[] imaginary = {};

  public int size;

  /** Where the file listed the entries that have twins: {@link #LOWER}, {@link #UPPER} or both. */
  public int triangles;

  private final Shape.Mirror mirror;

  public Batch(Shape.Mirror mirror) {
    this.mirror = mirror;
  }

  /** Has an empty batch hold some entries without twins, for the caller to write. */
  public void resize(int count, boolean complex) {
    if (rows.length < count) {
      rows = new int[count];
      columns = new int[count];
      values = new double[count];
    }
    imaginary = complex && imaginary.length < count ? new double[rows.length] : imaginary;
    size = count;
  }

  /** Adds an entry, and its twin if it has one. */
  public void add(int row, int column, double value) {
    if (size + 2 > rows.length) {
      rows = Arrays.copyOf(rows, 2 * rows.length);
      columns = Arrays.copyOf(columns, rows.length);
      values = Arrays.copyOf(values, rows.length);
    }
    rows[size] = row;
    columns[size] = column;
    values[size++] = value;
    if (mirror != Shape.Mirror.NONE && row != column) {
      triangles |= triangleOf(row, column);
      rows[size] = column;
      columns[size] = row;
      values[size++] = mirror == Shape.Mirror.NEGATED ? -value : value;
    }
  }

  /** Adds an entry, and passes the batch on once it is full. */
  public void add(int row, int column, double value, Sink sink) {
    add(row, column, value);
    if (size >= FULL) {
      sink.drain(this);
    }
  }

  public void addComplex(int row, int column, double re, double im) {
    int first = size;
    add(row, column, re);
    if (imaginary.length < values.length) {
      imaginary = Arrays.copyOf(imaginary, values.length);
    }
    imaginary[first] = im;
    imaginary[first + 1] = mirror == Shape.Mirror.SAME ? im : -im;
  }

  /**
   * Adds an entry whose imaginary part counts only in a complex file, and passes a full batch on.
   */
  public void add(Shape shape, int row, int column, double re, double im, Sink sink) {
    if (shape.complex()) {
      addComplex(row, column, re, im);
    } else {
      add(row, column, re);
    }
    if (size >= FULL) {
      sink.drain(this);
    }
  }

  /** Returns a view of the same entries, with the imaginary parts for values. */
  Batch imaginaryParts() {
    Batch parts = new Batch(mirror);
    parts.rows = rows;
    parts.columns = columns;
    parts.values = imaginary;
    parts.size = size;
    parts.triangles = triangles;
    return parts;
  }

  /** Returns 0 on the diagonal. */
  static int triangleOf(int row, int column) {
    return row > column ? LOWER : row < column ? UPPER : 0;
  }

  public void clear() {
    size = 0;
    triangles = 0;
  }
}
