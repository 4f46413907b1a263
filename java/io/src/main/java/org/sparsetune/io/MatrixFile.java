package org.sparsetune.io;

import java.util.List;
import org.sparsetune.CsrMatrix;

/**
 * A matrix, and what its file says of it.
 *
 * @param symmetric whether the file declares the matrix symmetric
 * @param comments the first 200 lines of comment above the data, or a Harwell-Boeing file's title
 */
public record MatrixFile(CsrMatrix matrix, boolean symmetric, List<String> comments) {}
