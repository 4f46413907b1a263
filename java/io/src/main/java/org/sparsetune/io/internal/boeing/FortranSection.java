package org.sparsetune.io.internal.boeing;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/** The numbers of one section of a Harwell-Boeing file, which starts on a line of its own. */
final class FortranSection {
  private final Text text;
  private final Fields fields;
  private final List<FortranFormat.Field> format;
  private final String what;
  private final long total;
  private final int[] start;
  private final int[] end;
  private long done;
  private int onLine;
  private int field;
  private boolean inColumns;

  /** Whether some line of the section has not kept to the columns. */
  private boolean typed;

  FortranSection(Text text, Fields fields, FortranFormat format, String what, long total) {
    this.text = text;
    this.fields = fields;
    this.format = format.fields();
    this.what = what;
    this.total = total;
    start = new int[this.format.size()];
    end = new int[start.length];
  }

  long nextWhole(long least, long most) throws IOException {
    advance();
    if (start[field] == end[field]) {
      throw wrongCount();
    }
    return fields.whole(start[field], end[field], what, least, most);
  }

  double nextReal() throws IOException {
    advance();
    if (start[field] == end[field]) {
      return 0; // as Fortran reads a blank field
    }
    double value = fields.number(start[field], end[field], what);
    boolean point = false;
    boolean exponent = false;
    for (int at = start[field]; at < end[field]; at++) {
      byte b = fields.buffer[at];
      point |= b == '.';
      exponent |= b > '9' || (point && (b == '+' || b == '-'));
    }
    // A line that keeps to no columns was typed, and its whole numbers mean what they say.
    FortranFormat.Field form = format.get(field);
    int shift = (point || !inColumns ? 0 : form.decimals()) + (exponent ? 0 : form.scale());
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
      onLine = (int) Math.min(format.size(), total - done);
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
    int full = fields.lineStart + format.get(onLine - 1).end();
    if (stop != full && fields.lineEnd == fields.limit) {
      throw fields.error(
          "the file is cut short within a line of "
              + what
              + " fields; if it is whole, end that line");
    }
    if (stop != full && cutAtBlanks(stop)) {
      typed |= !IntStream.range(0, onLine).allMatch(this::keepsToItsColumns);
      inColumns = !typed;
      return;
    }
    // Past the format's last field, punched cards had a serial number.
    if (stop > full && onLine < format.size() && !isBlank(full)) {
      throw wrongCount();
    }
    inColumns = true;
    for (int i = 0; i < onLine; i++) {
      start[i] = Math.min(stop, fields.lineStart + format.get(i).start());
      end[i] = Math.min(stop, fields.lineStart + format.get(i).end());
      while (end[i] > start[i] && isBlank(end[i] - 1)) {
        end[i]--;
      }
    }
  }

  private boolean keepsToItsColumns(int i) {
    return start[i] - fields.lineStart >= format.get(i).start()
        && end[i] - fields.lineStart <= format.get(i).end();
  }

  private MatrixFormatException wrongCount() {
    return fields.error(
        "expected "
            + onLine
            + " "
            + what
            + " fields of "
            + (format.getFirst().end() - format.getFirst().start())
            + " columns each");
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
