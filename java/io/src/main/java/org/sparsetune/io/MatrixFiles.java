package org.sparsetune.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.sparsetune.ComplexMatrix;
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
   * @throws MatrixFormatException if the content is wrong, or complex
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
   * Reads a complex matrix, or a real one with imaginary parts of 0. A symmetric, skew-symmetric or
   * Hermitian file is expanded, and duplicates are summed.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public static ComplexMatrix readComplex(Path file) throws IOException {
    AnyMatrixFile read =
        loadAny(file, EdgeListOptions.defaults(), Options.defaults().threads(), _ -> {});
    ComplexMatrix matrix = read.asComplex().matrix();
    if (read instanceof MatrixFile real) {
      real.matrix().close();
    }
    return matrix;
  }

  /** Reads a matrix as {@link #load} does, but takes a complex one too. */
  public static AnyMatrixFile loadAny(
      Path file, EdgeListOptions options, int threads, DoubleConsumer progress) throws IOException {
    return new Input(file, threads, progress).readAnyMatrix(options);
  }

  /**
   * Reads a complex or a real vector as {@link #readVector} does. The result has each real part
   * before its imaginary part.
   */
  public static double[] readComplexVector(Path file) throws IOException {
    return new Input(file, Options.defaults().threads(), _ -> {}).readComplexVector();
  }

  /** Reads one such vector from each column, as {@link #readVectors} does. */
  public static List<double[]> readComplexVectors(Path file) throws IOException {
    return new Input(file, Options.defaults().threads(), _ -> {}).readComplexVectors();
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
    Packing.write(file, bytes -> format.write(bytes, List.of(matrix)));
  }

  /**
   * Writes a complex matrix, with its stored zeros.
   *
   * @throws IllegalArgumentException unless the name is that of Matrix Market, .npz or .mat
   */
  public static void write(Path file, ComplexMatrix matrix) throws IOException {
    OutputFormat format = OutputFormat.ofMatrix(file).forComplex(file);
    try (CsrMatrix real = matrix.real();
        CsrMatrix imaginary = matrix.imaginary()) {
      Packing.write(file, bytes -> format.write(bytes, List.of(real, imaginary)));
    }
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
    write(file, OutputFormat.of(file, OutputFormat.MATRIX_MARKET), vectors, 1);
  }

  /**
   * Writes a vector that has each real part before its imaginary part.
   *
   * @throws IllegalArgumentException unless the name is that of Matrix Market, .npy, .npz or .mat
   */
  public static void writeComplexVector(Path file, double[] vector) throws IOException {
    writeComplexVectors(file, new double[][] {vector});
  }

  /** Writes such vectors as the columns of a dense matrix. */
  public static void writeComplexVectors(Path file, double[][] vectors) throws IOException {
    write(file, OutputFormat.of(file, OutputFormat.MATRIX_MARKET).forComplex(file), vectors, 2);
  }

  private static void write(Path file, OutputFormat format, double[][] vectors, int parts)
      throws IOException {
    if (Arrays.stream(vectors).mapToInt(vector -> vector.length).distinct().count() != 1) {
      throw new IllegalArgumentException("one vector or more are needed, all of one length");
    }
    if (vectors[0].length % parts != 0) {
      throw new IllegalArgumentException(
          "a complex vector has two doubles for each entry, but this has " + vectors[0].length);
    }
    Packing.write(file, bytes -> format.write(bytes, vectors, parts));
  }

  /** Throws what {@link #write} would for this name, so that it can be refused before long work. */
  public static void checkMatrixName(Path file) {
    OutputFormat.ofMatrix(file);
  }

  /** Throws what {@link #writeVector} would for this name. */
  public static void checkVectorName(Path file) {
    OutputFormat.of(file, OutputFormat.MATRIX_MARKET);
  }

  /** Throws what {@link #writeComplexVector} would for this name. */
  public static void checkComplexVectorName(Path file) {
    OutputFormat.of(file, OutputFormat.MATRIX_MARKET).forComplex(file);
  }
}
