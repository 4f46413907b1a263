package org.sparsetune.io;

import java.io.IOException;
import java.math.BigDecimal;

/** The numbers of one section of a Harwell-Boeing file, which starts on a line of its own. */
final class FortranSection {
  private final Text text;
  private final Fields fields;
  private final FortranFormat format;
  private final String what;
  private final long total;
  private final int[] start;
  private final int[] end;
  private long done;
  private int onLine;
  private int field;
  private boolean inColumns;

  FortranSection(Text text, Fields fields, FortranFormat format, String what, long total) {
    this.text = text;
    this.fields = fields;
    this.format = format;
    this.what = what;
    this.total = total;
    start = new int[format.perLine()];
    end = new int[format.perLine()];
  }

  long nextWhole(long least, long most) throws IOException {
    advance();
    return fields.whole(start[field], end[field], what, least, most);
  }

  double nextReal() throws IOException {
    advance();
    double value = fields.number(start[field], end[field], what);
    boolean point = false;
    boolean exponent = false;
    for (int at = start[field]; at < end[field]; at++) {
      byte b = fields.buffer[at];
      point |= b == '.';
      exponent |= b > '9' || (point && (b == '+' || b == '-'));
    }
    // A line that keeps to no columns was typed, and its whole numbers mean what they say.
    int shift = (point || !inColumns ? 0 : format.decimals()) + (exponent ? 0 : format.scale());
    return shift == 0 || value == 0 || !Double.isFinite(value)
        ? value
        : BigDecimal.valueOf(value).movePointLeft(shift).doubleValue();
  }

  private void advance() throws IOException {
    if (++field >= onLine) {
      if (!text.nextLine(fields)) {
        throw fields.error(
            "the file ends after "
                + done
                + " of the "
                + total
                + " "
                + what
                + " fields that the header announces");
      }
      field = 0;
      onLine = (int) Math.min(format.perLine(), total - done);
      cutLine();
    }
    done++;
  }

  /**
   * Fields may touch, so they are cut by width. A line of another length is cut at its blanks if
   * that gives the right count: SciPy writes narrower fields than it declares.
   */
  private void cutLine() throws MatrixFormatException {
    int stop = fields.lineEnd;
    while (isBlank(stop - 1)) {
      stop--;
    }
    int length = stop - fields.lineStart;
    inColumns = length == onLine * format.width();
    if (!inColumns && fields.lineEnd == fields.limit) {
      throw fields.error(
          "the file is cut short within a line of "
              + what
              + " fields; if it is whole, end that line");
    }
    if (!inColumns && cutAtBlanks(stop)) {
      return;
    }
    // Past the format's last field, punched cards had a serial number.
    if (length < onLine * format.width()
        || (!inColumns
            && onLine < format.perLine()
            && !isBlank(fields.lineStart + onLine * format.width()))) {
      throw wrongCount();
    }
    inColumns = true;
    for (int i = 0; i < onLine; i++) {
      start[i] = fields.lineStart + i * format.width();
      end[i] = start[i] + format.width();
      while (end[i] > start[i] && isBlank(end[i] - 1)) {
        end[i]--;
      }
      if (end[i] == start[i]) {
        throw wrongCount();
      }
    }
  }

  private MatrixFormatException wrongCount() {
    return fields.error(
        "expected " + onLine + " " + what + " fields of " + format.width() + " columns each");
  }

  private boolean cutAtBlanks(int stop) {
    int count = 0;
    for (int at = fields.lineStart; at < stop; count++) {
      if (count == onLine) {
        return false;
      }
      while (isBlank(at)) {
        at++;
      }
      start[count] = at;
      while (at < stop && !isBlank(at)) {
        at++;
      }
      end[count] = at;
    }
    return count == onLine;
  }

  private boolean isBlank(int at) {
    return fields.buffer[at] == ' ' || fields.buffer[at] == '\t';
  }
}
