package org.sparsetune.io.internal.bytes;

import org.sparsetune.io.MatrixFormatException;

/** Words the refusals of files. */
public final class Messages {
  private static final int LONGEST_QUOTE = 40;

  private Messages() {}

  /** Returns a file's own text cut short and without control characters, for a message. */
  public static String printable(String text) {
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return shown.replaceAll("\\p{C}", "?");
  }

  public static MatrixFormatException atLine(String file, long line, String cause) {
    return new MatrixFormatException(file + " line " + line + ": " + cause);
  }
}
