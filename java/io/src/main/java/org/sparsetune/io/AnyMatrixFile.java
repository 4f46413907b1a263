package org.sparsetune.io;

import java.util.List;

/** What a file holds that may be real or complex. */
public sealed interface AnyMatrixFile permits MatrixFile, ComplexMatrixFile {
  /** Returns the first 200 lines of comment above the data, or a Harwell-Boeing file's title. */
  List<String> comments();

  /** Returns the file's content with complex values. Each call on a real file makes a matrix. */
  ComplexMatrixFile asComplex();
}
