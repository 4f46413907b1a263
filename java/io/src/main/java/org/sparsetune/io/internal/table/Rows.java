package org.sparsetune.io.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.EdgeListOptions.HashLines;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.text.Chunks;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/** Reads a table row by row, and passes over blank lines and comments. */
public final class Rows implements AutoCloseable {
  /** Takes a chunk's plain rows in a quicker way, and leaves all others to {@link #next}. */
  public interface Shortcut extends Chunks.Parser {
    /** Moves past the plain rows from the chunk's next line on, and returns how many. */
    int take() throws MatrixFormatException;
  }

  private record Line(long number, String text) {}

  private static final int PREVIEW_LINES = 1000;

  private static final Pattern BLANK = Pattern.compile("[,;|\"\\s\\h]*+");
  private static final Pattern SEPARATOR_HINT = Pattern.compile("(?i)\"?sep=([,;|\t])\"?[,;]*+");
  private static final Pattern TAG = Pattern.compile("[#%][^\\s#%,;|]");

  /** No comment starts like "#java,x" or "#java #jvm", but "#1,2" may be an edge taken out. */
  private static final Pattern TAG_AS_NAME =
      Pattern.compile("([#%])(?!\\d++[,;]\\d)[^\\s#%,;|]++([,;]\\S|[\\s|]++\\1\\w)");

  /** A spreadsheet puts quotes around a comment that holds the separator. */
  private static final Pattern QUOTED_COMMENT = Pattern.compile("\"[#%]([^\"]|\"\")*+\"[,;\\s]*+");

  /** The comments above the first row. */
  public final List<String> preamble = new ArrayList<>();

  /** The first lines that are not comments. There is at least one. */
  public final List<String> opening = new ArrayList<>();

  public final Separator separator;
  public long commentRows;

  private final Text text;
  private final String content;
  private final HashLines hashLines;
  private final Deque<Line> linesAhead = new ArrayDeque<>();
  private final int firstWidth;
  private final List<Row> firstRows = new ArrayList<>();
  private Fields fields;
  private @Nullable Chunks<Shortcut> chunks;
  private @Nullable Shortcut plain;
  private long linesUsed;
  private boolean atEnd;

  /** Takes the word for what the rows should hold, such as "edges". */
  public Rows(Source source, HashLines hashLines, String content) throws IOException {
    this.content = content;
    this.hashLines = hashLines;
    text = new Text(source);
    fields = text.newFields();
    Separator hinted = null;
    int length = 0;
    for (Line line;
        opening.size() < PREVIEW_LINES && length < Text.LONGEST_LINE && (line = read()) != null; ) {
      Matcher hint = SEPARATOR_HINT.matcher(line.text());
      if (opening.isEmpty() && hint.matches()) {
        hinted = new Separator(hint.group(1).charAt(0));
        commentRows++;
        continue;
      }
      linesAhead.add(line);
      if (!isMarked(line.text().strip())) {
        opening.add(line.text());
        length += line.text().length();
      } else if (opening.isEmpty()) {
        preamble.add(line.text().strip().replaceFirst("^\"", ""));
      }
    }
    if (opening.isEmpty()) {
      throw empty();
    }
    separator = hinted == null ? Separator.of(opening.getFirst()) : hinted;
    firstWidth = separator.splitIgnoringQuotes(opening.getFirst()).size();
  }

  public MatrixFormatException empty() {
    String remedy = "; if lines that start with # or % are edges, give --hash-lines edges";
    return text.source.error(
        "the file has no "
            + content
            + (preamble.isEmpty() || !content.equals("edges") ? "" : remedy));
  }

  /** Returns the rows of the opening lines. {@link #next} goes on after them. */
  public List<Row> firstRows() throws IOException {
    for (Row row; !linesAhead.isEmpty() && (row = next()) != null; ) {
      firstRows.add(row);
    }
    return firstRows;
  }

  /** Returns the first rows that cannot be comments. */
  public Preview preview() throws IOException {
    Preview preview = new Preview(firstRows().stream().filter(row -> !row.mayBeComment()).toList());
    if (preview.rows().isEmpty()) {
      throw empty();
    }
    return preview;
  }

  /** Returns the cells of the last comment above the rows, where some programs put the header. */
  public List<String> lastComment() {
    return preamble.isEmpty()
        ? List.of()
        : separator.splitIgnoringQuotes(preamble.getLast().substring(1));
  }

  /** Has threads split the rest of the file, for {@link #takePlainRows}. */
  public void splitAhead(Function<Fields, Shortcut> shortcuts, int threads) {
    chunks = new Chunks<>(text, threads, shortcuts);
    plain = shortcuts.apply(fields);
    plain.parseAhead();
  }

  /** Takes the plain rows that come next. */
  public void takePlainRows() throws IOException {
    while (plain != null) {
      linesUsed += plain.take();
      if (fields.hasMore() || !nextChunk()) {
        return;
      }
    }
  }

  private boolean nextChunk() throws IOException {
    if (chunks == null) {
      return text.fill(fields);
    }
    plain = plain == null ? null : chunks.next(plain);
    if (plain != null) {
      plain.fields().line = fields.line;
      fields = plain.fields();
    }
    return plain != null;
  }

  @Override
  public void close() {
    if (chunks != null) {
      chunks.close();
    }
  }

  public boolean atEnd() {
    return atEnd;
  }

  public long blankRows() {
    return fields.line - linesUsed;
  }

  /** Returns null at the end of the file. */
  public @Nullable Row next() throws IOException {
    for (Line line; (line = nextLine()) != null; ) {
      String bare = line.text().strip();
      boolean marked = isMarked(bare);
      if (!marked || hasShapeOfEdge(bare)) {
        List<String> cells =
            marked ? separator.splitIgnoringQuotes(bare) : separator.split(line.text());
        return cells == null
            ? joinLines(line)
            : new Row(text.source.name(), line.number(), line.text(), cells, marked);
      }
      commentRows++;
    }
    return null;
  }

  /** A quoted name may hold line ends. */
  private Row joinLines(Line first) throws IOException {
    StringBuilder joined = new StringBuilder(first.text());
    long quotes = first.text().chars().filter(c -> c == '"').count();
    for (Line line;
        quotes % 2 == 1 && joined.length() < Text.LONGEST_LINE && (line = nextLine()) != null; ) {
      joined.append('\n').append(line.text());
      quotes += line.text().chars().filter(c -> c == '"').count();
    }
    List<String> cells = separator.split(joined.toString());
    Row row =
        new Row(
            text.source.name(),
            first.number(),
            first.text(),
            cells == null ? List.of() : cells,
            false);
    if (cells == null) {
      throw row.error("a quoted name is not closed properly");
    }
    return row;
  }

  /** Whether the line starts with a # or % that need not be part of a name. */
  private boolean isMarked(String line) {
    if (!line.startsWith("#") && !line.startsWith("%")) {
      return (line.startsWith("\"#") || line.startsWith("\"%"))
          && QUOTED_COMMENT.matcher(line).matches();
    }
    return switch (hashLines) {
      case DETECT -> !TAG_AS_NAME.matcher(line).lookingAt();
      case COMMENTS -> true;
      case EDGES -> !TAG.matcher(line).lookingAt();
    };
  }

  private boolean hasShapeOfEdge(String line) {
    int width = separator.splitIgnoringQuotes(line).size();
    return hashLines == HashLines.DETECT
        && TAG.matcher(line).lookingAt()
        && (separator.isBlank() ? width == firstWidth : width >= 2);
  }

  private @Nullable Line nextLine() throws IOException {
    return linesAhead.isEmpty() ? read() : linesAhead.remove();
  }

  private @Nullable Line read() throws IOException {
    while (!atEnd) {
      if (!fields.nextLine()) {
        atEnd = !nextChunk();
        continue;
      }
      String line = fields.wholeLine();
      if (line.indexOf('\uFFFD') >= 0) {
        requireUtf8();
      }
      if (Character.isLetterOrDigit(line.charAt(0)) || !BLANK.matcher(line).matches()) {
        linesUsed++;
        return new Line(fields.line, line);
      }
    }
    return null;
  }

  private void requireUtf8() throws MatrixFormatException {
    int length = fields.lineEnd - fields.lineStart;
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(fields.buffer, fields.lineStart, length));
    } catch (CharacterCodingException _) {
      throw fields.error("the file is not UTF-8 text; save it as that");
    }
  }
}
