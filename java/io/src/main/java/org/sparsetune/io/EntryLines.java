package org.sparsetune.io;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/** Parses a chunk of a Matrix Market file's body. An array's values get no row or column here. */
final class EntryLines {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TOP_BITS = EACH_BYTE << 7;

  /** Lines to a call of the inner loop, so that the JIT compiler's best code is soon in use. */
  private static final int RUN = 256;

  final Fields fields;
  final Batch batch;

  /** The entry lines of the last chunk. */
  long count;

  private final Header header;

  EntryLines(Header header, Fields fields) {
    this.header = header;
    this.fields = fields;
    batch = new Batch(header.shape().mirror());
  }

  void parse() throws MatrixFormatException {
    batch.size = 0;
    count = 0;
    while (true) {
      int plain = header.coordinate() ? parsePlainLines() : 0;
      fields.line += plain;
      count += plain;
      if (plain < RUN) {
        if (!fields.nextLine()) {
          return;
        }
        parseAnyLine();
      }
    }
  }

  private void parseAnyLine() throws MatrixFormatException {
    if (fields.isComment()) {
      return;
    }
    int expected = !header.coordinate() ? 1 : header.pattern() ? 2 : 3;
    if (fields.count() != expected) {
      String wanted =
          List.of("one value", "row and column", "row, column and value").get(expected - 1);
      String hint = fields.count() == expected + 1 ? "; decimals need a point, not a comma" : "";
      throw fields.error("expected " + wanted + ", but found " + fields.count() + " fields" + hint);
    }
    int row = header.coordinate() ? (int) fields.whole(0, "row", 1, header.shape().rows()) - 1 : 0;
    int column =
        header.coordinate() ? (int) fields.whole(1, "column", 1, header.shape().cols()) - 1 : 0;
    batch.add(row, column, header.pattern() ? 1 : fields.number(expected - 1, "value"));
    count++;
  }

  /**
   * Takes lines of the usual form in one pass, which is twice as quick as splitting them first, and
   * returns how many. It stops before any other line, and leaves all errors to {@link
   * #parseAnyLine}.
   */
  private int parsePlainLines() {
    byte[] text = fields.buffer;
    for (int lines = 0; lines < RUN; lines++) {
      if (fields.next >= fields.limit) {
        return lines;
      }
      long row = index(text, fields.next);
      long column = index(text, (int) row);
      int end = (int) column;
      if (!isWithin(row, header.shape().rows()) || !isWithin(column, header.shape().cols())) {
        return lines;
      }
      double value = 1;
      if (!header.pattern()) {
        int start = afterBlanks(text, end);
        end = tokenEnd(text, start);
        try {
          value = fields.numbers.parse(text, start, end);
        } catch (NumberFormatException e) {
          return lines;
        }
      }
      end = afterBlanks(text, end);
      if (!Fields.isLineEnd(text[end])) {
        return lines;
      }
      batch.add((int) (row >> 32) - 1, (int) (column >> 32) - 1, value);
      fields.next = fields.afterLineEnd(end);
    }
    return RUN;
  }

  private static boolean isWithin(long index, int most) {
    return Integer.compareUnsigned((int) (index >> 32) - 1, most) < 0;
  }

  /** Returns an index, or 0 if the token is not just digits, above the position of its end. */
  private static long index(byte[] text, int from) {
    int start = afterBlanks(text, from);
    int end = tokenEnd(text, start);
    int digits = end - start;
    if (digits == 0 || digits > 9) {
      return end;
    }
    int lead = digits == 9 ? text[start++] - '0' : 0;
    // Up to eight digits are converted at once: to pairs, then fours, then the whole.
    long word =
        ((long) WORDS.get(text, start) ^ ('0' * EACH_BYTE))
            << (Long.SIZE - Byte.SIZE * (end - start));
    if (((word | (word + 0x76 * EACH_BYTE)) & TOP_BITS) != 0 || lead < 0 || lead > 9) {
      return end;
    }
    word = ((word * 10) + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    word = ((word * 100) + (word >>> 16)) & 0x0000FFFF0000FFFFL;
    word = ((word * 10_000) + (word >>> 32)) & 0xFFFFFFFFL;
    return (word + lead * 100_000_000L) << 32 | end;
  }

  private static int afterBlanks(byte[] text, int from) {
    int at = from;
    while (text[at] == ' ' || text[at] == '\t') {
      at++;
    }
    return at;
  }

  /** Finds the next blank or control character, eight bytes at a time. */
  private static int tokenEnd(byte[] text, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = (long) WORDS.get(text, at);
      long low = (word - (' ' + 1) * EACH_BYTE) & ~word & TOP_BITS;
      if (low != 0) {
        return at + (Long.numberOfTrailingZeros(low) >>> 3);
      }
    }
  }
}
