package org.sparsetune.io;

import java.util.List;
import org.sparsetune.CsrMatrix;

/**
 * A matrix, and what its file says of it.
 *
 * @param symmetric whether the file declares the matrix symmetric
 * @param comments the first 200 lines of comment above the data, or a Harwell-Boeing file's title
 * @param readAs says how a table was understood, and is empty for formats that leave no doubt
 */
public record MatrixFile(
    CsrMatrix matrix, boolean symmetric, List<String> comments, String readAs) {
  public MatrixFile(CsrMatrix matrix, boolean symmetric, List<String> comments) {
    this(matrix, symmetric, comments, "");
  }

  MatrixFile readAs(String reading) {
    return new MatrixFile(matrix, symmetric, comments, reading);
  }
}
