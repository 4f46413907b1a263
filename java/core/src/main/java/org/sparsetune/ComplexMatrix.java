package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.BiFunction;
import org.sparsetune.internal.algebra.ComplexAlgebra;
import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.matrix.ArrayInput;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.SegmentInput;

/**
 * An immutable sparse matrix with complex values, off the heap. Indices start at 0. Zeros that are
 * given stay stored. Threads may share it.
 *
 * <p>An array of complex numbers is a {@code double[]} with each real part before its imaginary
 * part, so it is twice as long as their count.
 *
 * <p>{@link #close} frees its memory at once. A matrix that is never closed is freed once it is
 * unreachable.
 */
public final class ComplexMatrix implements AutoCloseable {
  private final CsrMatrix real;
  private final CsrMatrix imaginary;

  /** Takes over one share of the storage. */
  ComplexMatrix(ComplexCsr storage) {
    real = new CsrMatrix(storage.real());
    imaginary = new CsrMatrix(storage.imaginary());
  }

  /** Returns a share of the storage, which outlasts {@link #close} until the caller closes it. */
  ComplexCsr borrow() {
    return ComplexCsr.of(real.borrow(), imaginary::borrow);
  }

  /**
   * Returns real + i imaginary, which stores every entry that either matrix stores. It takes new
   * values row by row. Both matrices stay the caller's to close.
   */
  public static ComplexMatrix of(CsrMatrix real, CsrMatrix imaginary) {
    try (Csr re = requireNonNull(real, "real").borrow();
        Csr im = requireNonNull(imaginary, "imaginary").borrow()) {
      return new ComplexMatrix(ComplexAlgebra.join(re, im, Options.defaultThreads()));
    }
  }

  /** Returns the matrix whose imaginary parts are all 0. */
  public static ComplexMatrix of(CsrMatrix real) {
    try (Csr re = requireNonNull(real, "real").borrow()) {
      return new ComplexMatrix(ComplexAlgebra.fromReal(re));
    }
  }

  /**
   * Copies CSR arrays. Row i has the entries from {@code rowPtr[i]} up to {@code rowPtr[i + 1]}, in
   * any order; duplicates are summed. Entry k has the value {@code values[2k] + i values[2k + 1]}.
   *
   * @throws IllegalArgumentException if a pointer or a column is out of range or out of order
   */
  public static ComplexMatrix of(int rows, int cols, int[] rowPtr, int[] colIdx, double[] values) {
    requireNonNull(rowPtr, "rowPtr");
    requireNonNull(colIdx, "colIdx");
    int entries = rows >= 0 && rows < rowPtr.length ? Math.min(rowPtr[rows], colIdx.length) : 0;
    int threads = Options.defaultThreads();
    return new ComplexMatrix(
        ComplexCsr.of(
            values,
            entries,
            part -> ArrayInput.copy(rows, cols, rowPtr, colIdx, part, threads),
            threads));
  }

  /**
   * Copies entries that come in any order; duplicates are summed. Entry k lies at {@code
   * (rowIdx[k], colIdx[k])}, and has the value {@code values[2k] + i values[2k + 1]}.
   *
   * @throws IllegalArgumentException if an entry is outside the matrix
   */
  public static ComplexMatrix ofTriplets(
      int rows, int cols, int[] rowIdx, int[] colIdx, double[] values) {
    Pattern.checkShape(rows, cols);
    MemorySegment rowOf = MemorySegment.ofArray(requireNonNull(rowIdx, "rowIdx"));
    MemorySegment columnOf = MemorySegment.ofArray(requireNonNull(colIdx, "colIdx"));
    int threads = Options.defaultThreads();
    SegmentInput input = new SegmentInput(rows, cols, 0, false, threads);
    return new ComplexMatrix(
        ComplexCsr.of(
            values,
            rowIdx.length,
            part -> input.triplets(rowOf, columnOf, MemorySegment.ofArray(part)),
            threads));
  }

  public int rows() {
    return real.rows();
  }

  public int cols() {
    return real.cols();
  }

  /** Returns the number of stored entries. */
  public long nonzeros() {
    return real.nonzeros();
  }

  /** Returns the real parts of all stored entries. The two matrices share memory; close each. */
  public CsrMatrix real() {
    return real.inRowOrder();
  }

  /** Returns the imaginary parts of all stored entries, likewise. */
  public CsrMatrix imaginary() {
    return imaginary.inRowOrder();
  }

  /** Returns an entry's real and imaginary part, which are 0 if it is not stored. */
  public double[] get(int row, int column) {
    return new double[] {real.get(row, column), imaginary.get(row, column)};
  }

  /** Returns the number of entries stored in a row. */
  public int rowLength(int row) {
    return real.rowLength(row);
  }

  /**
   * Copies a row's entries by ascending column, into {@code columns} from {@code offset} and into
   * {@code values} from twice that.
   *
   * @return the number of entries
   */
  public int copyRow(int row, int[] columns, double[] values, int offset) {
    int length = rowLength(row);
    Objects.checkFromIndexSize(offset, length, Math.min(columns.length, values.length / 2));
    int[] rowColumns = new int[length];
    double[] re = new double[length];
    double[] im = new double[length];
    real.copyRow(row, rowColumns, re, 0);
    imaginary.copyRow(row, rowColumns, im, 0);
    for (int k = 0; k < length; k++) {
      columns[offset + k] = rowColumns[k];
      values[2 * (offset + k)] = re[k];
      values[2 * (offset + k) + 1] = im[k];
    }
    return length;
  }

  /** Returns the main diagonal, with 0 where it is not stored. */
  public double[] diagonal() {
    return read(ComplexAlgebra::diagonal);
  }

  /** Returns whether the matrix equals its transpose exactly, as a damped structure's does. */
  public boolean isSymmetric() {
    return isSymmetric(0);
  }

  /** The same within a tolerance, which is that of {@link CsrMatrix#isSymmetric(double)}. */
  public boolean isSymmetric(double relativeTolerance) {
    return read((a, threads) -> Symmetry.isSymmetric(a, relativeTolerance, threads));
  }

  /** Returns whether the matrix equals its {@link #adjoint} exactly. */
  public boolean isHermitian() {
    return isHermitian(0);
  }

  /** The same within a tolerance, which is that of {@link CsrMatrix#isSymmetric(double)}. */
  public boolean isHermitian(double relativeTolerance) {
    return read((a, threads) -> Symmetry.isHermitian(a, relativeTolerance, threads));
  }

  /** Returns the transpose, whose values are not conjugated. */
  public ComplexMatrix transpose() {
    return derive(ComplexAlgebra::transpose);
  }

  /** Returns the conjugate of the transpose. */
  public ComplexMatrix adjoint() {
    return derive(ComplexAlgebra::adjoint);
  }

  public ComplexMatrix conjugate() {
    return derive(ComplexAlgebra::conjugate);
  }

  /** Returns this matrix times re + i im. */
  public ComplexMatrix scaled(double re, double im) {
    return derive((a, threads) -> ComplexAlgebra.scaled(a, re, im, threads));
  }

  /** Returns A + (re + i im) B, which stores every entry that either matrix stores. */
  public ComplexMatrix plus(double re, double im, ComplexMatrix b) {
    try (ComplexMatrix scaled = requireNonNull(b, "b").scaled(re, im);
        ComplexCsr term = scaled.borrow()) {
      return derive((a, threads) -> ComplexAlgebra.sum(a, term, threads));
    }
  }

  /** The same for a real B, as in K + iωC - ω²M. */
  public ComplexMatrix plus(double re, double im, CsrMatrix b) {
    try (ComplexMatrix term = of(requireNonNull(b, "b"))) {
      return plus(re, im, term);
    }
  }

  /**
   * Returns a matrix with this pattern and new values: one complex number for each entry of the
   * arrays that this matrix was made from, in that order. Any other matrix takes them row by row,
   * by ascending column.
   */
  public ComplexMatrix withValues(double[] values) {
    return derive((a, threads) -> a.withValues(values, threads));
  }

  /** Runs an operation on the storage, with the number of threads that it may use. */
  private <T> T read(BiFunction<ComplexCsr, Integer, T> operation) {
    try (ComplexCsr open = borrow()) {
      return operation.apply(open, Options.defaultThreads());
    }
  }

  private ComplexMatrix derive(BiFunction<ComplexCsr, Integer, ComplexCsr> operation) {
    return new ComplexMatrix(read(operation));
  }

  /**
   * Frees the matrix's memory, except what open plans and other matrices share with it. Its shape
   * can still be read; all else throws {@link IllegalStateException}.
   */
  @Override
  public void close() {
    real.close();
    imaginary.close();
  }

  @Override
  public String toString() {
    return "ComplexMatrix[%d x %d, %d nonzeros]".formatted(rows(), cols(), nonzeros());
  }
}
