package org.sparsetune.io.internal.market;

import java.util.List;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.entries.Batch;
import org.sparsetune.io.internal.text.Chunks;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Numbers;
import org.sparsetune.io.internal.text.Words;

/** Parses a chunk of a Matrix Market file's body. An array's values get no row or column here. */
public final class EntryLines implements Chunks.Parser {
  /** Lines to a call of the inner loop, so that the JIT compiler's best code is soon in use. */
  private static final int RUN = 256;

  public final Fields fields;
  public final Batch batch;

  /** The entry lines of the last chunk. */
  public long count;

  private final Header header;
  private int chunkStart;
  private boolean failed;

  public EntryLines(Header header, Fields fields) {
    this.header = header;
    this.fields = fields;
    batch = new Batch(header.shape().mirror());
  }

  @Override
  public Fields fields() {
    return fields;
  }

  @Override
  public void parseAhead() {
    chunkStart = fields.next;
    fields.line = 0;
    try {
      parse();
    } catch (MatrixFormatException _) {
      failed = true;
    }
  }

  /**
   * Numbers the lines that were parsed ahead. A chunk that failed does so again, with the right
   * number.
   */
  void follow(long linesBefore) throws MatrixFormatException {
    if (failed) {
      fields.next = chunkStart;
      fields.line = linesBefore;
      parse();
    }
    fields.line += linesBefore;
  }

  public void parse() throws MatrixFormatException {
    batch.clear();
    count = 0;
    while (true) {
      int plain = header.indices() == 2 ? parsePlainLines() : 0;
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
    boolean complex = header.shape().complex();
    int expected = header.indices() + (header.pattern() ? 0 : complex ? 2 : 1);
    if (fields.count() != expected) {
      throw fields.error(
          "expected "
              + wantedFields()
              + ", but found "
              + fields.count()
              + " fields"
              + hint(expected));
    }
    int row = header.coordinate() ? (int) fields.whole(0, "row", 1, header.shape().rows()) - 1 : 0;
    int column =
        header.indices() == 2 ? (int) fields.whole(1, "column", 1, header.shape().cols()) - 1 : 0;
    if (complex) {
      batch.addComplex(
          row,
          column,
          fields.number(expected - 2, "real part"),
          fields.number(expected - 1, "imaginary part"));
    } else {
      batch.add(row, column, header.pattern() ? 1 : fields.number(expected - 1, "value"));
    }
    count++;
  }

  private String wantedFields() {
    List<String> byIndices =
        header.shape().complex()
            ? List.of(
                "a real and an imaginary part",
                "index, real part and imaginary part",
                "row, column, real part and imaginary part")
            : header.pattern()
                ? List.of("", "an index", "row and column")
                : List.of("one value", "index and value", "row, column and value");
    return byIndices.get(header.indices());
  }

  private String hint(int expected) {
    if (fields.count() != expected + 1) {
      return "";
    }
    if (header.pattern()) {
      return "; the banner says pattern, so change it to real if the entries have values";
    }
    return fields.wholeLine().contains(",")
        ? Numbers.COMMA_HINT
        : header.shape().complex()
            ? ""
            : "; if the last is an imaginary part, the banner must say complex";
  }

  /**
   * Takes lines of the usual form in one pass, which is twice as quick as splitting them first, and
   * returns how many. It stops before any other line, and leaves all errors to {@link
   * #parseAnyLine}.
   */
  private int parsePlainLines() {
    byte[] text = fields.buffer;
    boolean complex = header.shape().complex();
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
      double im = 0;
      if (!header.pattern()) {
        int start = afterBlanks(text, end);
        end = Words.tokenEnd(text, start);
        try {
          value = fields.numbers.parse(text, start, end);
          if (complex) {
            start = afterBlanks(text, end);
            end = Words.tokenEnd(text, start);
            im = fields.numbers.parse(text, start, end);
          }
        } catch (NumberFormatException e) {
          return lines;
        }
      }
      end = afterBlanks(text, end);
      if (!Fields.isLineEnd(text[end])) {
        return lines;
      }
      if (complex) {
        batch.addComplex((int) (row >> 32) - 1, (int) (column >> 32) - 1, value, im);
      } else {
        batch.add((int) (row >> 32) - 1, (int) (column >> 32) - 1, value);
      }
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
    int end = Words.tokenEnd(text, start);
    int digits = end - start;
    if (digits == 0 || digits > 9) {
      return end;
    }
    int lead = digits == 9 ? text[start++] - '0' : 0;
    int rest = Words.digits(text, start, end - start);
    return rest < 0 || lead < 0 || lead > 9 ? end : (rest + lead * 100_000_000L) << 32 | end;
  }

  private static int afterBlanks(byte[] text, int from) {
    int at = from;
    while (text[at] == ' ' || text[at] == '\t') {
      at++;
    }
    return at;
  }
}
