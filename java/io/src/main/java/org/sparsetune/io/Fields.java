package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;

/** The lines of a text file, split at blanks, commas and semicolons. */
final class Fields {
  /** A thousand times the format's own limit. */
  private static final int LONGEST_LINE = 1 << 20;

  /** No line of the format has more, and one more shows that a line has too many. */
  private static final int MOST_FIELDS = 6;

  private static final int LONGEST_QUOTE = 40;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream input;
  private final String name;
  private final byte[] buffer = new byte[LONGEST_LINE];
  private final int[] start = new int[MOST_FIELDS];
  private final int[] end = new int[MOST_FIELDS];
  private int filled;
  private int next;
  private boolean afterCarriageReturn;
  private long line;
  private int count;

  Fields(InputStream input, String name) throws IOException {
    this.input = input;
    this.name = name;
    refill();
    if (Arrays.equals(
        buffer, 0, BYTE_ORDER_MARK.length, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)) {
      next = BYTE_ORDER_MARK.length;
    }
  }

  /** Moves to the next line that has a field, and returns false at the end of the file. */
  boolean nextLine() throws IOException {
    do {
      int lineEnd = findLineEnd();
      if (lineEnd < 0) {
        return false;
      }
      boolean secondHalfOfCrLf = afterCarriageReturn && lineEnd == next && buffer[next] == '\n';
      line += secondHalfOfCrLf ? 0 : 1;
      afterCarriageReturn = lineEnd < filled && buffer[lineEnd] == '\r';
      split(next, lineEnd);
      next = Math.min(filled, lineEnd + 1);
    } while (count == 0);
    return true;
  }

  /** As {@link #nextLine}, but passes over comments. */
  boolean nextDataLine() throws IOException {
    while (nextLine()) {
      if (!isComment(start[0])) {
        return true;
      }
    }
    return false;
  }

  private boolean isComment(int at) {
    return buffer[at] == '%' || buffer[at] == '#';
  }

  private int findLineEnd() throws IOException {
    for (int scanned = 0; ; ) {
      for (int at = next + scanned; at < filled; at++) {
        if (buffer[at] == '\n' || buffer[at] == '\r') {
          return at;
        }
      }
      scanned = filled - next;
      if (scanned == LONGEST_LINE) {
        line++;
        throw error("the line is longer than " + LONGEST_LINE + " bytes");
      }
      if (!refill()) {
        return scanned == 0 ? -1 : filled;
      }
    }
  }

  private boolean refill() throws IOException {
    System.arraycopy(buffer, next, buffer, 0, filled - next);
    filled -= next;
    next = 0;
    int read = input.readNBytes(buffer, filled, buffer.length - filled);
    filled += read;
    return read > 0;
  }

  private void split(int from, int to) {
    count = 0;
    for (int at = from; count < MOST_FIELDS; count++) {
      while (at < to && isSeparator(buffer[at])) {
        at++;
      }
      if (at == to || (count > 0 && isComment(at))) {
        return;
      }
      start[count] = at;
      while (at < to && !isSeparator(buffer[at])) {
        at++;
      }
      end[count] = at;
    }
  }

  private static boolean isSeparator(byte b) {
    return b == ' ' || b == '\t' || b == ',' || b == ';';
  }

  int count() {
    return count;
  }

  String text(int field) {
    return new String(buffer, start[field], end[field] - start[field], UTF_8);
  }

  /** Returns a field in quotes, cut short and without control characters, for a message. */
  String quoted(int field) {
    String text = text(field).replaceAll("\\p{C}", "?");
    return "'"
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + "'";
  }

  /** Returns a whole number in [least, most]. Programs also write them as 3.0 or 3e0. */
  long whole(int field, String what, long least, long most) throws MatrixFormatException {
    double value = number(field, what);
    if (value != Math.rint(value)) {
      throw error("%s %s is not a whole number".formatted(what, quoted(field)));
    }
    if (value < least || value > most) {
      throw error("%s %s is outside %d..%d".formatted(what, quoted(field), least, most));
    }
    return (long) value;
  }

  double number(int field, String what) throws MatrixFormatException {
    // Java's grammar also takes a closing f or d, which no file means as a type.
    if (buffer[end[field] - 1] <= '9') {
      try {
        return JavaDoubleParser.parseDouble(buffer, start[field], end[field] - start[field]);
      } catch (NumberFormatException e) {
        return otherSpelling(field, what);
      }
    }
    return otherSpelling(field, what);
  }

  /** Reads what C and Fortran write and Java does not. */
  private double otherSpelling(int field, String what) throws MatrixFormatException {
    String text = text(field).toLowerCase(Locale.ROOT);
    if (text.matches("[+-]?(inf|infinity)")) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    if (text.matches("[+-]?nan")) {
      return Double.NaN;
    }
    if (text.matches("[+-]?(\\d++\\.?\\d*+|\\.\\d++)d[+-]?\\d++")) {
      return JavaDoubleParser.parseDouble(text.replace('d', 'e'));
    }
    throw error("%s %s is not a number".formatted(what, quoted(field)));
  }

  MatrixFormatException error(String cause) {
    return new MatrixFormatException(name + (line == 0 ? "" : " line " + line) + ": " + cause);
  }
}
