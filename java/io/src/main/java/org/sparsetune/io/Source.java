package org.sparsetune.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.PushbackInputStream;

/**
 * The bytes of a file, or of a member of an archive.
 *
 * @param name for messages
 * @param size in bytes, or {@link #UNKNOWN}
 */
record Source(String name, PushbackInputStream bytes, long size) implements Closeable {
  static final long UNKNOWN = -1;

  MatrixFormatException error(String cause) {
    return new MatrixFormatException(name + ": " + cause);
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
