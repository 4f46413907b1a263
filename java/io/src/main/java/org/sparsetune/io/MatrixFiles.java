package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.sparsetune.CsrMatrix;

/** Reads and writes Matrix Market files. A name that ends in {@code .gz} means gzip. */
public final class MatrixFiles {
  private static final int BUFFER_BYTES = 1 << 16;

  private MatrixFiles() {}

  /**
   * Reads a real, integer or pattern matrix, in coordinate or array form. A symmetric or
   * skew-symmetric file is expanded, and duplicates are summed.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public static CsrMatrix read(Path file) throws IOException {
    return parse(file, MatrixMarket::readMatrix);
  }

  /**
   * Reads a matrix of one column or one row as a vector.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public static double[] readVector(Path file) throws IOException {
    return parse(file, MatrixMarket::readVector);
  }

  /**
   * Writes a vector as an array that reads back exactly. An existing file is replaced only once the
   * new one is whole.
   */
  public static void writeVector(Path file, double[] vector) throws IOException {
    WholeFile.write(
        file,
        bytes -> {
          OutputStream packed = isGzip(file) ? new GZIPOutputStream(bytes, BUFFER_BYTES) : bytes;
          try (Writer text = new BufferedWriter(new OutputStreamWriter(packed, UTF_8))) {
            MatrixMarket.writeVector(text, vector);
          }
        });
  }

  private interface Parser<T> {
    T parse(Fields fields) throws IOException;
  }

  private static <T> T parse(Path file, Parser<T> parser) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "is a folder, not a file");
    }
    try (InputStream raw = Files.newInputStream(file);
        InputStream bytes = isGzip(file) ? new GZIPInputStream(raw, BUFFER_BYTES) : raw) {
      return parser.parse(new Fields(bytes, file.toString()));
    } catch (ZipException | EOFException e) {
      throw new MatrixFormatException(file + ": the gzip data is damaged or cut short: " + e);
    }
  }

  private static boolean isGzip(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }
}
