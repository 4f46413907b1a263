package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A chunk of text, line by line, split at blanks, commas and semicolons. */
final class Fields {
  /** No line of the formats has more, and one more shows that a line has too many. */
  private static final int MOST_FIELDS = 6;

  private static final int LONGEST_QUOTE = 40;

  /** The chunk, then a line feed and room to read a word past it. */
  final byte[] buffer;

  final Numbers numbers = new Numbers();

  /** Where the next line starts, and where the chunk ends. */
  int next;

  int limit;

  /** The number of the current line, from 1. */
  long line;

  int lineStart;
  int lineEnd;

  private final String name;
  private final int[] start = new int[MOST_FIELDS];
  private final int[] end = new int[MOST_FIELDS];
  private int count;
  private boolean tooLong;

  /** Where the next field is looked for. */
  private int cursor;

  Fields(String name, int capacity) {
    this.name = name;
    buffer = new byte[capacity + 2 * Long.BYTES];
  }

  int capacity() {
    return buffer.length - 2 * Long.BYTES;
  }

  /** Takes note of a new chunk, or of a line that did not fit. */
  void hold(int from, int to, boolean overflowed) {
    next = from;
    limit = to;
    tooLong = overflowed;
    buffer[to] = '\n';
  }

  boolean hasMore() {
    return next < limit || tooLong;
  }

  static boolean isLineEnd(byte b) {
    return b == '\n' || b == '\r';
  }

  /** Moves to the next line that has a field, and returns false at the end of the chunk. */
  boolean nextLine() throws MatrixFormatException {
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

  int afterLineEnd(int at) {
    return at + (buffer[at] == '\r' && buffer[at + 1] == '\n' ? 2 : 1);
  }

  boolean isComment() {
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
  void rewind() {
    cursor = lineStart;
  }

  /** Makes the line's next field number 0, or returns false if there is none. */
  boolean nextField() {
    return scan(0, false);
  }

  char firstCharacter() {
    return (char) buffer[start[0]];
  }

  /** Old editors end a file with control-Z. */
  private static boolean isSeparator(byte b) {
    return b == ' ' || b == '\t' || b == ',' || b == ';' || b == 0x1A;
  }

  int count() {
    return count;
  }

  String text(int field) {
    return text(start[field], end[field]);
  }

  String wholeLine() {
    return text(lineStart, lineEnd);
  }

  private String text(int from, int to) {
    return new String(buffer, from, to - from, UTF_8);
  }

  String quoted(int field) {
    return quoted(start[field], end[field]);
  }

  String quoted(int from, int to) {
    return "'" + printable(text(from, to).strip()) + "'";
  }

  /** Returns a file's own text cut short and without control characters, for a message. */
  static String printable(String text) {
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return shown.replaceAll("\\p{C}", "?");
  }

  long whole(int field, String what, long least, long most) throws MatrixFormatException {
    return whole(start[field], end[field], what, least, most);
  }

  /** Returns a whole number in [least, most]. Programs also write them as 3.0 or 3e0. */
  long whole(int from, int to, String what, long least, long most) throws MatrixFormatException {
    double value = number(from, to, what);
    if (value != Math.rint(value)) {
      throw error("%s %s is not a whole number".formatted(what, quoted(from, to)));
    }
    if (value < least || value > most) {
      throw error(what + " " + quoted(from, to) + " is outside " + least + ".." + most);
    }
    return (long) value;
  }

  double number(int field, String what) throws MatrixFormatException {
    return number(start[field], end[field], what);
  }

  double number(int from, int to, String what) throws MatrixFormatException {
    try {
      return numbers.parse(buffer, from, to);
    } catch (NumberFormatException e) {
      throw error("%s %s is not a number".formatted(what, quoted(from, to)));
    }
  }

  MatrixFormatException error(String cause) {
    return new MatrixFormatException(name + " line " + line + ": " + cause);
  }
}
