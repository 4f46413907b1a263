package org.sparsetune.io.internal.binary;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.entries.Sink;

/**
 * PETSc's binary format, of real doubles. All numbers are big-endian. A matrix is its class, rows,
 * columns and entry count, then the rows' lengths, the columns and the values. A vector is its
 * class, its length and its values. A file often holds a matrix and then a right-hand side.
 */
public final class Petsc {
  private static final int MATRIX = 1_211_216;
  private static final int VECTOR = 1_211_214;

  /** The classes of all objects lie this close to those two. */
  private static final int CLASS_RANGE = 16;

  /** In place of the entry count. */
  private static final int DENSE = -1;

  private final Source source;
  private final DataInputStream data;
  private final boolean longIndices;

  private Petsc(Source source) throws IOException {
    this.source = source;
    longIndices = source.start().startsWith("\0\0");
    data = new DataInputStream(new BufferedInputStream(source.bytes(), 1 << 16));
  }

  /** Reads the file's first vector if one is wanted, and else its first matrix. */
  public static void read(Source source, Sink sink) throws IOException {
    try {
      new Petsc(source).find(sink);
    } catch (EOFException _) {
      throw source.error("the PETSc file is cut short, or comes from a build in single precision");
    }
    source.verify();
  }

  private void find(Sink sink) throws IOException {
    long kind = nextIndex();
    for (; kind == (sink.wantsVector() ? MATRIX : VECTOR); kind = nextClass()) {
      long rows = whole("size", 0, Shape.MOST_ROWS);
      if (kind == VECTOR) {
        data.skipNBytes(rows * Double.BYTES);
      } else {
        long cols = whole("column count", 0, Shape.MOST_ROWS);
        long entries = whole("entry count", DENSE, Shape.MOST_ENTRIES);
        data.skipNBytes(
            entries == DENSE
                ? Math.min(Shape.MOST_ENTRIES, rows * cols) * Double.BYTES
                : (rows + entries) * (longIndices ? Long.BYTES : Integer.BYTES)
                    + entries * Double.BYTES);
      }
    }
    if (kind == VECTOR) {
      sink.takeDense(
          source, (int) whole("length", 0, Shape.MOST_ROWS), 1, true, data::readDouble, null);
      nextClass();
    } else if (kind == MATRIX) {
      readMatrixAndRightHandSide(sink);
    } else {
      throw source.error("the PETSc file holds no " + (sink.wantsVector() ? "vector" : "matrix"));
    }
  }

  /** Returns 0 at the end of the file. Nothing else shows what type the values have. */
  private long nextClass() throws IOException {
    data.mark(1);
    if (data.read() < 0) {
      return 0;
    }
    data.reset();
    long kind = nextIndex();
    if (kind < MATRIX - CLASS_RANGE || kind > MATRIX + CLASS_RANGE) {
      throw source.error(
          "more data follows than the PETSc header announces; only real double precision is supported, not complex");
    }
    return kind;
  }

  private void readMatrixAndRightHandSide(Sink sink) throws IOException {
    int rows = (int) whole("row count", 0, Shape.MOST_ROWS);
    readMatrix(rows, (int) whole("column count", 0, Shape.MOST_ROWS), sink);
    if (nextClass() == VECTOR && nextIndex() == rows) {
      sink.rightHandSides().takeDense(source, rows, 1, true, data::readDouble, null);
    }
  }

  private void readMatrix(int rows, int cols, Sink sink) throws IOException {
    long entries = whole("entry count", DENSE, Shape.MOST_ENTRIES);
    if (entries == DENSE) {
      sink.takeDense(source, rows, cols, false, data::readDouble, null);
      return;
    }
    Shape shape = new Shape(rows, cols, entries, Shape.Mirror.NONE);
    sink.begin(source, shape, source.size(), 20);

    // Both lists grow as they are read, so a header that claims too much costs no memory.
    IntStream.Builder lengths = IntStream.builder();
    long left = entries;
    for (int row = 0; row < rows; row++) {
      int length = (int) whole("row length", 0, Math.min(left, Integer.MAX_VALUE));
      lengths.add(length);
      left -= length;
    }
    if (left != 0) {
      throw source.error(
          "the header announces " + entries + " entries, but the rows have " + (entries - left));
    }
    IntStream.Builder columns = IntStream.builder();
    for (long k = 0; k < entries; k++) {
      columns.add((int) whole("column", 0, cols - 1L));
    }
    sink.takeCompressed(
        shape,
        false,
        lengths.build().iterator()::nextInt,
        columns.build().iterator()::nextInt,
        data::readDouble,
        null);
  }

  private long nextIndex() throws IOException {
    return longIndices ? data.readLong() : data.readInt();
  }

  private long whole(String what, long least, long most) throws IOException {
    long value = nextIndex();
    if (value < least || value > most) {
      throw source.error(what + " " + value + " is outside " + least + ".." + most);
    }
    return value;
  }

  /** Writes one vector after the other, as successive calls of VecLoad read them. */
  public static void write(OutputStream bytes, double[][] vectors) throws IOException {
    NumberStream numbers = new NumberStream(bytes, ByteOrder.BIG_ENDIAN);
    for (double[] vector : vectors) {
      numbers.putInt(VECTOR).putInt(vector.length).putDoubles(vector);
    }
    numbers.flush();
  }

  public static void write(OutputStream bytes, CsrMatrix matrix) throws IOException {
    if (matrix.nonzeros() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "PETSc's usual build holds under 2^31 entries; name the file .mtx or .npz");
    }
    NumberStream numbers = new NumberStream(bytes, ByteOrder.BIG_ENDIAN);
    numbers
        .putInt(MATRIX)
        .putInt(matrix.rows())
        .putInt(matrix.cols())
        .putInt((int) matrix.nonzeros());
    for (int row = 0; row < matrix.rows(); row++) {
      numbers.putInt(matrix.rowLength(row));
    }
    numbers.putColumns(matrix).putValues(List.of(matrix)).flush();
  }
}
