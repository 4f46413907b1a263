package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.sparsetune.CsrMatrix;

/**
 * Reads edges as SNAP, KONECT and spreadsheets write them. Columns past the two ends are ignored.
 */
final class EdgeList {
  private static final Pattern SOURCE =
      Pattern.compile(
          "(?i)(source|src|from|start|origin|tail)([ _]?(node|vertex))?([ _]?id)?|(node|vertex|id|user)[ _]?1");
  private static final Pattern TARGET =
      Pattern.compile(
          "(?i)(target|dst|dest|destination|to|end|head)([ _]?(node|vertex))?([ _]?id)?|(node|vertex|id|user)[ _]?2");
  private static final Pattern UNDIRECTED =
      Pattern.compile("(?i)[#%]\\s*+(undirected\\b|sym\\b).*");
  private static final Pattern SEPARATOR_HINT = Pattern.compile("(?i)\"?sep=(.)\"?");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  private final Source source;
  private final GraphFile.HeaderRow header;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private final Batch edges = new Batch(Shape.Mirror.NONE);
  private boolean undirected;
  private boolean hasHeader;
  private long linesSkipped;
  private char separator;
  private int columns;
  private int fromColumn;
  private int toColumn = 1;

  EdgeList(Source source, GraphFile.HeaderRow header) {
    this.source = source;
    this.header = header;
  }

  GraphFile read(int threads) throws IOException {
    try {
      readRows(
          new BufferedReader(
              new InputStreamReader(Text.asUtf8(source.bytes()), UTF_8.newDecoder())));
    } catch (UncheckedIOException e) {
      throw explain(requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw explain(e);
    }
    if (edges.size == 0) {
      throw source.error("the file has no edges");
    }
    // Vertices are numbered as they come, so an unannounced header would be vertices 0 and 1.
    int dropped = header == GraphFile.HeaderRow.DETECT && !hasHeader && startsWithLabels() ? 2 : 0;
    CsrMatrix.Builder builder = CsrMatrix.builder(names.size() - dropped, names.size() - dropped);
    for (int k = dropped / 2; k < edges.size; k++) {
      builder.add(edges.rows[k] - dropped, edges.columns[k] - dropped, 1);
    }
    return new GraphFile(
        builder.buildInRowOrder(threads), undirected, names.subList(dropped, names.size())::get);
  }

  private IOException explain(IOException e) {
    return switch (e) {
      case CharacterCodingException _ ->
          source.error("the file is not UTF-8 text; save it as that");
      case CSVException _ ->
          source.error("a quoted name is not closed properly: " + e.getMessage());
      default -> e;
    };
  }

  /**
   * Labels are two words that no other row has. Among numbers that settles it, but among names it
   * does not.
   */
  private boolean startsWithLabels() throws MatrixFormatException {
    boolean apart =
        edges.size > 1
            && edges.columns[0] == 1
            && !isNumber(0)
            && !isNumber(1)
            && IntStream.range(1, edges.size)
                .allMatch(k -> Math.min(edges.rows[k], edges.columns[k]) >= 2);
    if (!apart || IntStream.range(2, names.size()).allMatch(this::isNumber)) {
      return apart;
    }
    if (separator == ' ' || names.size() == 2 * edges.size) {
      return false; // such files have no headers, or no name comes twice anyway
    }
    throw source.error(
        "the first row, '"
            + Fields.printable(names.get(0) + separator + names.get(1))
            + "', may be a header or an edge; say which with --header present or absent");
  }

  private boolean isNumber(int vertex) {
    return NUMBER.matcher(names.get(vertex)).matches();
  }

  private void readRows(BufferedReader text) throws IOException {
    if (!skipPreamble(text)) {
      return;
    }
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator)
            .setIgnoreSurroundingSpaces(separator != ' ')
            .setQuote(separator == ' ' ? null : (Character) '"')
            .get();
    CSVParser parser = format.parse(text);
    for (CSVRecord row : parser) {
      List<String> cells = cells(row);
      if (!cells.isEmpty()) {
        addRow(cells, linesSkipped + parser.getCurrentLineNumber());
      }
    }
  }

  /** Passes over comments, and takes the separator from the first other line. */
  private boolean skipPreamble(BufferedReader text) throws IOException {
    for (; ; linesSkipped++) {
      text.mark(Text.LONGEST_LINE + 2);
      StringBuilder start = new StringBuilder();
      for (int c;
          start.length() <= Text.LONGEST_LINE
              && (c = text.read()) >= 0
              && c != '\n'
              && c != '\r'; ) {
        start.append((char) c);
      }
      if (start.length() > Text.LONGEST_LINE) {
        throw error(
            linesSkipped + 1, "the line is longer than " + Text.LONGEST_LINE + " characters");
      }
      text.reset();
      String line = start.toString().strip();
      Matcher hint = SEPARATOR_HINT.matcher(line);
      if (hint.matches() && ",;|\t".contains(hint.group(1))) {
        separator = hint.group(1).charAt(0);
      } else if (!line.matches("[,;\\s]*+") && !isComment(line)) {
        separator = separator == 0 ? separatorOf(line) : separator;
        return true;
      }
      undirected |= UNDIRECTED.matcher(line).matches();
      if (text.readLine() == null) {
        return false;
      }
    }
  }

  /** A name such as #java is no comment where a comma or semicolon follows it at once. */
  private static boolean isComment(String line) {
    return line.matches("(?s)[#%].*") && !line.matches("(?s)[#%][^\\s,;#%]++[,;]\\S.*");
  }

  private static char separatorOf(String line) {
    // NetworkX writes an edge's attributes in braces.
    String bare = line.replaceAll("\"[^\"]*+\"|\\{.*", "");
    return (char)
        "\t;,|".chars().filter(candidate -> bare.indexOf(candidate) >= 0).findFirst().orElse(' ');
  }

  /** Returns no cells for a blank row or a comment. */
  private List<String> cells(CSVRecord row) {
    List<String> cells = new ArrayList<>();
    for (String cell : row.values()) {
      if (separator == ' ' && cell.startsWith("{") && cells.size() == 2) {
        break;
      }
      if (separator != ' ' || !cell.isBlank()) {
        cells.add(Normalizer.normalize(cell.strip(), Normalizer.Form.NFC));
      }
    }
    while (!cells.isEmpty() && cells.getLast().isEmpty()) {
      cells.removeLast();
    }
    boolean marked =
        !cells.isEmpty() && (cells.getFirst().startsWith("#") || cells.getFirst().startsWith("%"));
    return marked && isComment(String.join(String.valueOf(separator), cells)) ? List.of() : cells;
  }

  private void addRow(List<String> cells, long line) throws MatrixFormatException {
    if (columns == 0) {
      columns = cells.size();
      hasHeader = takesAsHeader(cells);
      if (hasHeader) {
        return;
      }
    }
    if (cells.size() <= Math.max(fromColumn, toColumn)
        || cells.get(fromColumn).isEmpty()
        || cells.get(toColumn).isEmpty()) {
      throw error(
          line,
          "expected the two ends of an edge, but found '"
              + Fields.printable(String.join(String.valueOf(separator), cells))
              + "'");
    }
    if (separator == ' ' ? cells.size() != columns : cells.size() > Math.max(columns, 3)) {
      throw error(
          line,
          "this row has "
              + cells.size()
              + " columns, but the first has "
              + columns
              + "; a name with a separator in it needs quotes, in CSV");
    }
    edges.add(number(cells.get(fromColumn)), number(cells.get(toColumn)), 1);
  }

  private boolean takesAsHeader(List<String> cells) {
    int from = indexOf(SOURCE, cells);
    int to = indexOf(TARGET, cells);
    boolean named = header != GraphFile.HeaderRow.ABSENT && from >= 0 && to >= 0;
    if (named) {
      fromColumn = from;
      toColumn = to;
    }
    return named || header == GraphFile.HeaderRow.PRESENT;
  }

  private static int indexOf(Pattern label, List<String> cells) {
    return IntStream.range(0, cells.size())
        .filter(i -> label.matcher(cells.get(i)).matches())
        .findFirst()
        .orElse(-1);
  }

  private int number(String name) {
    return numbers.computeIfAbsent(
        name,
        _ -> {
          names.add(name);
          return names.size() - 1;
        });
  }

  private MatrixFormatException error(long line, String cause) {
    return new MatrixFormatException(source.name() + " line " + line + ": " + cause);
  }
}
