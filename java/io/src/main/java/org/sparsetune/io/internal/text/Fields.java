package org.sparsetune.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Messages;

/** A chunk of text, line by line, split at blanks, commas and semicolons. */
public final class Fields {
  /** No line of the formats has more, and one more shows that a line has too many. */
  private static final int MOST_FIELDS = 6;

  /** The chunk, then a line feed and room to read a word past it. */
  public final byte[] buffer;

  public final Numbers numbers = new Numbers();

  /** Where the next line starts, and where the chunk ends. */
  public int next;

  public int limit;

  /** The number of the current line, from 1. */
  public long line;

  public int lineStart;
  public int lineEnd;

  private final String name;
  private final int[] start = new int[MOST_FIELDS];
  private final int[] end = new int[MOST_FIELDS];
  private int count;
  private boolean tooLong;

  /** Where the next field is looked for. */
  private int cursor;

  public Fields(String name, int capacity) {
    this.name = name;
    buffer = new byte[capacity + 2 * Long.BYTES];
  }

  int capacity() {
    return buffer.length - 2 * Long.BYTES;
  }

  /** Takes note of a new chunk, or of a line that did not fit. */
  public void hold(int from, int to, boolean overflowed) {
    next = from;
    limit = to;
    tooLong = overflowed;
    buffer[to] = '\n';
  }

  public boolean hasMore() {
    return next < limit || tooLong;
  }

  public static boolean isLineEnd(byte b) {
    return b == '\n' || b == '\r';
  }

  /** Moves to the next line that has a field, and returns false at the end of the chunk. */
  public boolean nextLine() throws MatrixFormatException {
    if (tooLong) {
      line++;
      throw error("the line is longer than " + Text.LONGEST_LINE + " bytes");
    }
    for (count = 0; count == 0 && next < limit; line++) {
      lineStart = next;
      lineEnd = next;
      while (!isLineEnd(buffer[lineEnd])) {
        lineEnd++;
      }
      next = afterLineEnd(lineEnd);
      split();
    }
    return count > 0;
  }

  public int afterLineEnd(int at) {
    return at + (buffer[at] == '\r' && buffer[at + 1] == '\n' ? 2 : 1);
  }

  public boolean isComment() {
    return isComment(start[0]);
  }

  private boolean isComment(int at) {
    return buffer[at] == '%' || buffer[at] == '#';
  }

  private void split() {
    cursor = lineStart;
    while (count < MOST_FIELDS && scan(count, count == 0)) {
      count++;
    }
  }

  private boolean scan(int field, boolean mayBeComment) {
    int at = cursor;
    while (isSeparator(buffer[at])) {
      at++;
    }
    if (at == lineEnd || (!mayBeComment && isComment(at))) {
      return false;
    }
    start[field] = at;
    while (at < lineEnd && !isSeparator(buffer[at])) {
      at++;
    }
    end[field] = at;
    cursor = at;
    return true;
  }

  /** Prepares to step through a line of any number of fields. */
  public void rewind() {
    cursor = lineStart;
  }

  /** Makes the line's next field number 0, or returns false if there is none. */
  public boolean nextField() {
    return scan(0, false);
  }

  public char firstCharacter() {
    return (char) buffer[start[0]];
  }

  /** Old editors end a file with control-Z. */
  private static boolean isSeparator(byte b) {
    return b == ' ' || b == '\t' || b == ',' || b == ';' || b == 0x1A;
  }

  public int count() {
    return count;
  }

  public String text(int field) {
    return text(start[field], end[field]);
  }

  public String wholeLine() {
    return text(lineStart, lineEnd);
  }

  private String text(int from, int to) {
    return new String(buffer, from, to - from, UTF_8);
  }

  public String quoted(int field) {
    return quoted(start[field], end[field]);
  }

  public String quoted(int from, int to) {
    return "'" + Messages.printable(text(from, to).strip()) + "'";
  }

  public long whole(int field, String what, long least, long most) throws MatrixFormatException {
    return whole(start[field], end[field], what, least, most);
  }

  /** Returns a whole number in [least, most]. Programs also write them as 3.0 or 3e0. */
  public long whole(int from, int to, String what, long least, long most)
      throws MatrixFormatException {
    double value = number(from, to, what);
    if (value != Math.rint(value)) {
      throw error("%s %s is not a whole number".formatted(what, quoted(from, to)));
    }
    if (value < least || value > most) {
      throw error(what + " " + quoted(from, to) + " is outside " + least + ".." + most);
    }
    return (long) value;
  }

  public double number(int field, String what) throws MatrixFormatException {
    return number(start[field], end[field], what);
  }

  public double number(int from, int to, String what) throws MatrixFormatException {
    try {
      return numbers.parse(buffer, from, to);
    } catch (NumberFormatException e) {
      throw error("%s %s is not a number".formatted(what, quoted(from, to)));
    }
  }

  public MatrixFormatException error(String cause) {
    return Messages.atLine(name, line, cause);
  }
}
