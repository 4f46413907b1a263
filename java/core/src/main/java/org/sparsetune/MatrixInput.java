package org.sparsetune;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.matrix.SegmentInput;

/**
 * Makes a {@link CsrMatrix} from CSR, CSC or triplets, in arrays or in segments. Entries may come
 * in any order, and duplicates are summed. The input is copied. Segments hold ints and doubles in
 * the machine's byte order. Each setter returns a changed copy.
 */
public final class MatrixInput {
  private final SegmentInput input;

  MatrixInput(int rows, int cols, int base, boolean triangle) {
    input = new SegmentInput(rows, cols, base, triangle, Options.defaultThreads());
  }

  /** Indices and pointers start at 1, as in Fortran. */
  public MatrixInput oneBased() {
    return new MatrixInput(input.rows(), input.cols(), 1, input.triangle());
  }

  /** The entries are one triangle of a symmetric matrix, either the lower or the upper. */
  public MatrixInput symmetricTriangle() {
    if (input.rows() != input.cols()) {
      throw new IllegalArgumentException(
          "a symmetric matrix must be square, but this is " + input.rows() + " x " + input.cols());
    }
    return new MatrixInput(input.rows(), input.cols(), input.base(), true);
  }

  public CsrMatrix csr(int[] rowPtr, int[] colIdx, double[] values) {
    return csr(
        MemorySegment.ofArray(rowPtr),
        MemorySegment.ofArray(colIdx),
        MemorySegment.ofArray(values));
  }

  public CsrMatrix csr(MemorySegment rowPtr, MemorySegment colIdx, MemorySegment values) {
    return new CsrMatrix(input.compressed(true, rowPtr, colIdx, values));
  }

  public CsrMatrix csc(int[] colPtr, int[] rowIdx, double[] values) {
    return csc(
        MemorySegment.ofArray(colPtr),
        MemorySegment.ofArray(rowIdx),
        MemorySegment.ofArray(values));
  }

  public CsrMatrix csc(MemorySegment colPtr, MemorySegment rowIdx, MemorySegment values) {
    return new CsrMatrix(input.compressed(false, colPtr, rowIdx, values));
  }

  public CsrMatrix triplets(int[] rowIdx, int[] colIdx, double[] values) {
    return triplets(
        MemorySegment.ofArray(rowIdx),
        MemorySegment.ofArray(colIdx),
        MemorySegment.ofArray(values));
  }

  public CsrMatrix triplets(MemorySegment rowIdx, MemorySegment colIdx, MemorySegment values) {
    return new CsrMatrix(input.triplets(rowIdx, colIdx, values));
  }
}
