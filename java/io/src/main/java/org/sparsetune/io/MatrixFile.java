package org.sparsetune.io;

import java.util.List;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.entries.ComplexColumns;

/**
 * A matrix, and what its file says of it.
 *
 * @param symmetric whether the file declares the matrix symmetric
 * @param comments the first 200 lines of comment above the data, or a Harwell-Boeing file's title
 * @param readAs says how a table was understood, and is empty for formats that leave no doubt
 * @param rightHandSides those that a Harwell-Boeing, PETSc or MATLAB file, or an archive of the
 *     SuiteSparse collection, holds beside the matrix
 */
public record MatrixFile(
    CsrMatrix matrix,
    boolean symmetric,
    List<String> comments,
    String readAs,
    List<double[]> rightHandSides)
    implements AnyMatrixFile {
  public MatrixFile(CsrMatrix matrix, boolean symmetric, List<String> comments) {
    this(matrix, symmetric, comments, "");
  }

  public MatrixFile(CsrMatrix matrix, boolean symmetric, List<String> comments, String readAs) {
    this(matrix, symmetric, comments, readAs, List.of());
  }

  @Override
  public ComplexMatrixFile asComplex() {
    return new ComplexMatrixFile(
        ComplexMatrix.of(matrix), comments, new ComplexColumns(rightHandSides, List.of()));
  }
}
