package org.sparsetune.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;

/**
 * Reads and writes matrix files.
 *
 * <p>It reads Matrix Market, Rutherford-Boeing, Harwell-Boeing, SciPy's {@code .npz} and
 * SuiteSparse archives, plain or packed with gzip, bzip2 or xz. The content tells the format,
 * whatever the name.
 *
 * <p>It writes Matrix Market that reads back exactly, packed if the name ends in {@code .gz},
 * {@code .bz2} or {@code .xz}. An existing file is replaced only once the new one is whole.
 */
public final class MatrixFiles {
  private MatrixFiles() {}

  /**
   * Reads a real, integer or pattern matrix. A symmetric or skew-symmetric file is expanded, and
   * duplicates are summed.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public static CsrMatrix read(Path file) throws IOException {
    return load(file, Options.defaults().threads(), _ -> {}).matrix();
  }

  /**
   * Reads a matrix as {@link #read} does, with what the file says of it.
   *
   * @param threads the most threads that parse
   * @param progress is told, on the calling thread, the share of the file that has been read
   */
  public static MatrixFile load(Path file, int threads, DoubleConsumer progress)
      throws IOException {
    int checked = Options.defaults().threads(threads).threads();
    MatrixSink sink = new MatrixSink();
    Formats.read(file, checked, requireNonNull(progress, "progress"), sink);
    return sink.finish(checked);
  }

  /**
   * Reads a matrix of one column or one row as a vector.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public static double[] readVector(Path file) throws IOException {
    VectorSink sink = new VectorSink();
    Formats.read(file, Options.defaults().threads(), _ -> {}, sink);
    return sink.finish();
  }

  /**
   * Writes a matrix in coordinate form, with its stored zeros.
   *
   * @throws IllegalArgumentException if the name is that of another format
   */
  public static void write(Path file, CsrMatrix matrix) throws IOException {
    if (file.toString().matches("(?is).*\\.(npz|zip|rb|hb|[rip][usr]a|tar|tgz)(\\.(gz|bz2|xz))?")) {
      throw new IllegalArgumentException(
          file + ": only Matrix Market can be written; name the file .mtx");
    }
    Packing.write(file, text -> MatrixMarketWriter.write(text, matrix));
  }

  /** Writes a vector as an array. */
  public static void writeVector(Path file, double[] vector) throws IOException {
    Packing.write(file, text -> MatrixMarketWriter.write(text, vector));
  }
}
