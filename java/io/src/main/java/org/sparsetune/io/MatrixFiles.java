package org.sparsetune.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.internal.bytes.Packing;
import org.sparsetune.io.internal.format.Input;
import org.sparsetune.io.internal.format.OutputFormat;

/**
 * Reads and writes matrices and vectors.
 *
 * <p>It reads Matrix Market, Rutherford-Boeing, Harwell-Boeing, NumPy, SciPy, MATLAB and PETSc
 * files, tables of text, and METIS and DIMACS graphs. They may be packed with gzip, bzip2 or xz, or
 * lie in a tar or ZIP archive. The content tells the format. Where a file holds several things,
 * {@code FILE#NAME} picks an archive's member, a MATLAB variable or a vector's column.
 *
 * <p>It writes the format that the name's suffix says: {@code .csv}, {@code .tsv}, {@code .txt},
 * {@code .npy}, {@code .npz}, {@code .mat}, {@code .petsc}, or else Matrix Market. A further {@code
 * .gz}, {@code .bz2}, {@code .xz} or {@code .zip} packs it. Values read back exactly. An existing
 * file is replaced only once the new one is whole.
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
    return load(file, EdgeListOptions.defaults(), threads, progress);
  }

  /** Reads a matrix, with options that say which columns of a table are which. */
  public static MatrixFile load(
      Path file, EdgeListOptions options, int threads, DoubleConsumer progress) throws IOException {
    return new Input(file, threads, progress).readMatrix(options);
  }

  /**
   * Reads a column or a row of numbers, or a matrix of one column or one row, as a vector. Of a
   * Harwell-Boeing file that has a right-hand side, it reads that.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public static double[] readVector(Path file) throws IOException {
    return new Input(file, Options.defaults().threads(), _ -> {}).readVector();
  }

  /**
   * Reads a vector as {@link #readVector} does, or else one from each column of a matrix or a
   * table. A first column that numbers a table's rows is passed over.
   */
  public static List<double[]> readVectors(Path file) throws IOException {
    return new Input(file, Options.defaults().threads(), _ -> {}).readVectors();
  }

  /**
   * Reads a matrix as {@link #read} does, but takes a table of text for its rows of numbers however
   * narrow it is. A header is skipped, and so is a column without a label.
   */
  public static CsrMatrix readDense(Path file) throws IOException {
    return new Input(file, Options.defaults().threads(), _ -> {}).readDense().matrix();
  }

  /**
   * Reads a row of up to three coordinates for each node. In a table, labels such as {@code x},
   * {@code y} and {@code z} pick the columns, and a column of node numbers is passed over.
   */
  public static NodePositions readCoordinates(Path file) throws IOException {
    return new Input(file, Options.defaults().threads(), _ -> {}).readPositions();
  }

  /** Returns the file that a name such as {@code system.mat#K} reads from. */
  public static Path fileOf(Path named) {
    return Input.fileOf(named);
  }

  /**
   * Writes a matrix, with its stored zeros.
   *
   * @throws IllegalArgumentException if the name is that of a format that is not written
   */
  public static void write(Path file, CsrMatrix matrix) throws IOException {
    OutputFormat format = OutputFormat.ofMatrix(file);
    Packing.write(file, bytes -> format.write(bytes, matrix));
  }

  /**
   * Writes a vector.
   *
   * @throws IllegalArgumentException if the name is that of a format that is not written
   */
  public static void writeVector(Path file, double[] vector) throws IOException {
    writeVectors(file, new double[][] {vector});
  }

  /**
   * Writes vectors as the columns of a dense matrix, or a single one as {@link #writeVector} does.
   *
   * @throws IllegalArgumentException if there is none, their lengths differ, or the name is that of
   *     a format that is not written
   */
  public static void writeVectors(Path file, double[][] vectors) throws IOException {
    if (Arrays.stream(vectors).mapToInt(vector -> vector.length).distinct().count() != 1) {
      throw new IllegalArgumentException("one vector or more are needed, all of one length");
    }
    OutputFormat format = OutputFormat.of(file, OutputFormat.MATRIX_MARKET);
    Packing.write(file, bytes -> format.write(bytes, vectors));
  }

  /** Throws what {@link #write} would for this name, so that it can be refused before long work. */
  public static void checkMatrixName(Path file) {
    OutputFormat.ofMatrix(file);
  }

  /** Throws what {@link #writeVector} would for this name. */
  public static void checkVectorName(Path file) {
    OutputFormat.of(file, OutputFormat.MATRIX_MARKET);
  }
}
