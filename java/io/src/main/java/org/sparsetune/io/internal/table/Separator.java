package org.sparsetune.io.internal.table;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.internal.text.Cells;

/** What stands between an edge list's cells. A blank means any run of blanks and tabs. */
public final class Separator {
  /** A quoted name as R writes it, attributes as NetworkX does, or a word. */
  private static final Pattern WORD =
      Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"(?!\\S)|\\{['\"}].*|\\S++");

  private static final Pattern COMMENT_AFTER_NUMBERS =
      Pattern.compile("^([-\\d.]++[,;|\t][-\\d.,;|\\s]*+)(?<=\\d )# .*");

  public final char symbol;

  /** One parser serves all rows, since making one costs more than parsing a row. */
  private @Nullable Iterator<CSVRecord> records;

  private CharBuffer unparsed = CharBuffer.allocate(0);

  Separator(char symbol) {
    this.symbol = symbol;
  }

  /** Returns the separator of a file that has this first row. */
  public static Separator of(String line) {
    // Quotes and NetworkX's braces may hold any separator, and a tab may pad a comma.
    String bare = line.strip().replaceAll("\"[^\"]*+\"|\\{.*|(?<=[,;|])\t", "");
    if (bare.matches("\\d++ ++\\d++\\s++[-\\d.,]++")) {
      return new Separator(' '); // The weight follows a tab, or has a decimal comma.
    }
    return new Separator(
        (char) "\t;,|".chars().filter(c -> bare.indexOf(c) >= 0).findFirst().orElse(' '));
  }

  public boolean isBlank() {
    return symbol == ' ';
  }

  /** Returns null if a quote is not closed properly. */
  @Nullable List<String> split(String line) throws IOException {
    if (isBlank() || line.indexOf('"') < 0) {
      return splitIgnoringQuotes(line);
    }
    if (records == null) {
      CSVFormat.Builder format = CSVFormat.DEFAULT.builder().setDelimiter(symbol);
      records = format.setIgnoreSurroundingSpaces(true).get().parse(new Feed()).iterator();
    }
    unparsed = CharBuffer.wrap((line + "\n").toCharArray());
    try {
      return tidy(records.next().values());
    } catch (UncheckedIOException _) {
      records = null;
      return null;
    }
  }

  public List<String> splitIgnoringQuotes(String line) {
    if (!isBlank()) {
      String bare =
          line.indexOf('#') < 0 ? line : COMMENT_AFTER_NUMBERS.matcher(line).replaceFirst("$1");
      return tidy(bare.split(symbol == '|' ? "\\|" : String.valueOf(symbol), -1));
    }
    List<String> cells = new ArrayList<>();
    for (Matcher word = WORD.matcher(line); word.find(); ) {
      if (cells.size() >= 2 && word.group().equals("#")) {
        break;
      }
      cells.add(
          Cells.tidy(word.group(1) == null ? word.group() : word.group(1).replace("\\\"", "\"")));
    }
    return cells;
  }

  private static List<String> tidy(String[] raw) {
    List<String> cells = new ArrayList<>(raw.length);
    for (String cell : raw) {
      cells.add(Cells.tidy(cell));
    }
    while (!cells.isEmpty() && cells.getLast().isEmpty()) {
      cells.removeLast();
    }
    return cells;
  }

  /** Gives the parser the current row. */
  private final class Feed extends Reader {
    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      return unparsed.hasRemaining() ? unparsed.read(CharBuffer.wrap(into, offset, length)) : -1;
    }

    @Override
    public void close() {}
  }
}
