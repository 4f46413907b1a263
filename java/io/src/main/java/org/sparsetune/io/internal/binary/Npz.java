package org.sparsetune.io.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Archive;
import org.sparsetune.io.internal.bytes.Messages;
import org.sparsetune.io.internal.bytes.Packing;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Batch;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.entries.Sink;

/**
 * Reads what SciPy's {@code save_npz} writes: CSR, CSC, BSR, COO or DIA. No array is held whole.
 */
public final class Npz {
  /** Beyond this, blocks in Fortran order take too many passes over the indices. */
  private static final int MOST_BLOCK_PASSES = 1024;

  private final Path file;
  private final ZipFile zip;
  private final DoubleConsumer progress;
  private final Sink sink;
  private final Batch batch = new Batch(Shape.Mirror.NONE);
  private final List<Npy> opened = new ArrayList<>();
  private final int rows;
  private final int cols;
  private final Npy data;
  private final Shape declared;
  private long valuesRead;

  public static void read(Source source, Path file, DoubleConsumer progress, Sink sink)
      throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile(), ISO_8859_1)) {
      new Npz(file, zip, progress, sink).readEntries();
    } catch (ZipException | EOFException e) {
      throw Packing.damaged(source.name(), e);
    }
  }

  private Npz(Path file, ZipFile zip, DoubleConsumer progress, Sink sink) throws IOException {
    this.file = file;
    this.zip = zip;
    this.progress = progress;
    this.sink = sink;
    Npy shape = open("shape");
    if (shape.length != 1 && shape.length != 2) {
      throw shape.error("a matrix has 2 dimensions, but this has " + shape.length);
    }
    // SciPy stores a vector as one row.
    rows = shape.length == 1 ? 1 : (int) shape.nextWhole("row count", 0, Shape.MOST_ROWS);
    cols = (int) shape.nextWhole("column count", 0, Shape.MOST_ROWS);
    data = open("data");
    declared = new Shape(rows, cols, data.length, Shape.Mirror.NONE, data.complex);
  }

  private Npy open(String array) throws IOException {
    ZipEntry entry = zip.getEntry(array + ".npy");
    if (entry == null) {
      throw new MatrixFormatException(file + ": the member " + array + ".npy is missing");
    }
    opened.add(new Npy(Archive.openMember(zip, entry, Files.size(file))));
    return opened.getLast();
  }

  private Npy open(String array, long length) throws IOException {
    Npy found = open(array);
    found.expectLength(length);
    return found;
  }

  private void readEntries() throws IOException {
    sink.begin(data.source, declared, Source.UNKNOWN, 8);
    Npy format = open("format");
    String name = format.text();
    switch (name) {
      case "csr" -> readLines(true);
      case "csc" -> readLines(false);
      case "bsr" -> readBlocks();
      case "coo" -> readCoordinates();
      case "dia" -> readDiagonals();
      default ->
          throw format.error(
              "the format is '"
                  + Messages.printable(name)
                  + "'; expected csr, csc, bsr, coo or dia");
    }
    for (Npy array : opened) {
      array.source.verify();
    }
    sink.drain(batch);
  }

  private double nextValue() throws IOException {
    if (++valuesRead % (1 << 16) == 0) {
      progress.accept((double) valuesRead / data.length);
    }
    return data.nextValue();
  }

  /** Reads the imaginary part of the last value. */
  private double nextImaginary() throws IOException {
    return data.complex ? data.nextValue() : 0;
  }

  private void add(int row, int column) throws IOException {
    batch.add(declared, row, column, nextValue(), nextImaginary(), sink);
  }

  /** Reads the values of a batch whose places are set, and passes it on. */
  private void finishBatch() throws IOException {
    data.nextValues(batch.values, batch.imaginary, batch.size);
    valuesRead += batch.size;
    progress.accept((double) valuesRead / data.length);
    sink.drain(batch);
  }

  /** Reads compressed rows or columns, a batch at a time. SciPy allows spare places at the end. */
  private void readLines(boolean byRows) throws IOException {
    int lines = byRows ? rows : cols;
    Npy pointers = open("indptr", lines + 1L);
    Npy indices = open("indices", data.length);
    long k = pointers.nextWhole("first pointer", 0, 0);
    long end = k;
    for (int line = -1; k < end || line + 1 < lines; ) {
      batch.resize((int) Math.min(Batch.FULL, data.length + 1), data.complex);
      int[] lineOf = byRows ? batch.rows : batch.columns;
      int count = 0;
      while (count < batch.size && (k < end || line + 1 < lines)) {
        if (k == end) {
          end = pointers.nextWhole("pointer", k, data.length);
          line++;
        }
        int taken = (int) Math.min(end - k, batch.size - count);
        Arrays.fill(lineOf, count, count + taken, line);
        count += taken;
        k += taken;
      }
      batch.size = count;
      indices.nextIndices(
          "index", byRows ? cols : rows, byRows ? batch.columns : batch.rows, count);
      if (count > 0) {
        finishBatch();
      }
    }
  }

  private interface Place {
    void at(int line, int index) throws IOException;
  }

  /** Returns how many of the stored places are in use. SciPy allows spare ones at the end. */
  private long readCompressed(int lines, int length, long stored, Place place) throws IOException {
    Npy pointers = open("indptr", lines + 1L);
    Npy indices = open("indices", stored);
    long k = pointers.nextWhole("first pointer", 0, 0);
    for (int line = 0; line < lines; line++) {
      for (long end = pointers.nextWhole("pointer", k, stored); k < end; k++) {
        place.at(line, (int) indices.nextWhole("index", 0, length - 1L));
      }
    }
    return k;
  }

  private void readBlocks() throws IOException {
    List<Long> sizes = data.shape;
    if (sizes.size() != 3 || !divides(sizes.get(1), rows) || !divides(sizes.get(2), cols)) {
      throw data.error(
          "blocks of shape " + sizes + " do not tile a matrix of " + rows + " x " + cols);
    }
    long blocks = sizes.get(0);
    int height = sizes.get(1).intValue();
    int width = sizes.get(2).intValue();
    long cells = (long) height * width;
    if (!data.fortranOrder) {
      readCompressed(
          rows / height,
          cols / width,
          blocks,
          (row, column) -> {
            for (long cell = 0; cell < cells; cell++) {
              add(row * height + (int) (cell / width), column * width + (int) (cell % width));
            }
          });
      return;
    }
    if (cells > MOST_BLOCK_PASSES) {
      throw data.error("blocks of over " + MOST_BLOCK_PASSES + " entries must be saved in C order");
    }
    for (int cell = 0; cell < cells; cell++) {
      int i = cell % height;
      int j = cell / height;
      long used =
          readCompressed(
              rows / height,
              cols / width,
              blocks,
              (row, column) -> add(row * height + i, column * width + j));
      for (; used < blocks; used++) {
        nextValue();
        nextImaginary();
      }
    }
  }

  private static boolean divides(long side, int length) {
    return side > 0 && side <= Shape.MOST_ROWS && length % side == 0;
  }

  private void readCoordinates() throws IOException {
    boolean joint = zip.getEntry("coords.npy") != null;
    Npy rowOf = open(joint ? "coords" : "row");
    if (joint && rows == 1 && rowOf.length == data.length) {
      for (long k = 0; k < data.length; k++) {
        add(0, (int) rowOf.nextWhole("index", 0, cols - 1L));
      }
      return;
    }
    Npy columnOf = joint && rowOf.fortranOrder ? rowOf : open(joint ? "coords" : "col");
    rowOf.expectLength(joint ? 2 * data.length : data.length);
    columnOf.expectLength(rowOf.length);
    for (long k = 0; joint && !rowOf.fortranOrder && k < data.length; k++) {
      columnOf.nextValue(); // the rows come first
    }
    if (joint && rowOf.fortranOrder) {
      for (long k = 0; k < data.length; k++) {
        add(
            (int) rowOf.nextWhole("row", 0, rows - 1L),
            (int) rowOf.nextWhole("column", 0, cols - 1L));
      }
      return;
    }
    for (long k = 0; k < data.length; k += Batch.FULL) {
      batch.resize((int) Math.min(Batch.FULL, data.length - k), data.complex);
      rowOf.nextIndices("row", rows, batch.rows, batch.size);
      columnOf.nextIndices("column", cols, batch.columns, batch.size);
      finishBatch();
    }
  }

  /** Zeros only fill the diagonals out, and SciPy drops them too. */
  private void readDiagonals() throws IOException {
    Npy offsets = open("offsets");
    if (data.shape.size() != 2 || data.shape.getFirst() != offsets.length) {
      throw data.error(
          "expected one row for each of "
              + offsets.length
              + " offsets, but the shape is "
              + data.shape);
    }
    IntStream.Builder read = IntStream.builder();
    for (long d = 0; d < offsets.length; d++) {
      read.add((int) offsets.nextWhole("offset", Integer.MIN_VALUE, Integer.MAX_VALUE));
    }
    int[] offsetOf = read.build().toArray();
    long width = data.shape.getLast();
    for (long k = 0; k < data.length; k++) {
      long column = data.fortranOrder ? k / offsets.length : k % width;
      long row = column - offsetOf[(int) (data.fortranOrder ? k % offsets.length : k / width)];
      double value = nextValue();
      double im = nextImaginary();
      if ((value != 0 || im != 0) && row >= 0 && row < rows && column < cols) {
        batch.add(declared, (int) row, (int) column, value, im, sink);
      }
    }
  }
}
