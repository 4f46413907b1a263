package org.sparsetune.io;

import java.io.IOException;

/** A file is not what its format asks for. The message names the file, the line and the cause. */
public final class MatrixFormatException extends IOException {
  private static final long serialVersionUID = 1;

  public MatrixFormatException(String message) {
    super(message);
  }
}
