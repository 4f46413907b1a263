package org.sparsetune.layout;

/**
 * A program is malformed, or is not one that can be laid out. The message names the line and the
 * cause.
 */
public final class LoopException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final int line;

  public LoopException(int line, String cause) {
    super("line " + line + ": " + cause);
    this.line = line;
  }

  public int line() {
    return line;
  }
}
