package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedInputStream;
import org.sparsetune.io.internal.bytes.Source;
import org.sparsetune.io.internal.entries.Shape;
import org.sparsetune.io.internal.market.EntryLines;
import org.sparsetune.io.internal.market.Header;
import org.sparsetune.io.internal.text.Fields;
import org.sparsetune.io.internal.text.Text;

/**
 * An uncompressed Matrix Market file in coordinate form, of which several machines can each read a
 * part.
 */
public final class MatrixMarketParts {
  /** Opens the file at a byte position. */
  @FunctionalInterface
  public interface Opener {
    InputStream openAt(long position) throws IOException;
  }

  /** Takes the first {@code count} entries of arrays that are then reused. Indices start at 0. */
  @FunctionalInterface
  public interface Entries {
    void accept(int[] rows, int[] columns, double[] values, int count);
  }

  private static final Pattern SPLITTABLE =
      Pattern.compile("(?i)(\uFEFF?)\\s*+%%?MatrixMarket\\s++matrix\\s++coordinate\\s");

  private final String name;
  private final long size;
  private final Opener opener;
  private final Header header;
  private final long bodyStart;

  /** The triangle that a symmetric file starts in. */
  private final int triangle;

  private MatrixMarketParts(
      String name, long size, Opener opener, Header header, long bodyStart, int triangle) {
    this.triangle = triangle;
    this.name = name;
    this.size = size;
    this.opener = opener;
    this.header = header;
    this.bodyStart = bodyStart;
  }

  /**
   * Reads the header of a file of {@code size} bytes, or returns nothing if it has any other form.
   */
  public static Optional<MatrixMarketParts> open(String name, long size, Opener opener)
      throws IOException {
    try (Source source = new Source(name, opener.openAt(0), size)) {
      Matcher start = SPLITTABLE.matcher(new String(source.start().getBytes(ISO_8859_1), UTF_8));
      if (!start.lookingAt()) {
        return Optional.empty();
      }
      Text text = new Text(source);
      Fields fields = text.newFields();
      text.nextLine(fields);
      Header header = Header.read(text, fields, false);
      Optional<String> objection = header.shape().contradiction(size);
      if (objection.isPresent()) {
        throw fields.error(objection.get());
      }
      long bodyStart = start.group(1).getBytes(UTF_8).length + text.chunkStart + fields.next;
      EntryLines first = new EntryLines(header, fields);
      if (header.shape().mirror() != Shape.Mirror.NONE) {
        first.parse();
      }
      // An entry that is listed in both triangles counts once, which no part could tell.
      return Integer.bitCount(first.batch.triangles) == 2
          ? Optional.empty()
          : Optional.of(
              new MatrixMarketParts(
                  name, size, opener, header, Math.min(size, bodyStart), first.batch.triangles));
    }
  }

  public int rows() {
    return header.shape().rows();
  }

  public int cols() {
    return header.shape().cols();
  }

  /**
   * Reads one of {@code parts} equal parts, mirroring as the header says, and returns its number of
   * entry lines.
   */
  public long read(int part, int parts, Entries entries) throws IOException {
    long each = Math.ceilDiv(size - bodyStart, parts);
    long from = lineStartFrom(bodyStart + each * part);
    long to = lineStartFrom(bodyStart + each * (part + 1));
    try {
      return read(from, to, 0, entries);
    } catch (MatrixFormatException e) {
      // Counting the lines before is slow, and only the message needs them.
      read(from, to, linesBefore(from), (_, _, _, _) -> {});
      throw e;
    }
  }

  /** Throws unless the parts together had as many entry lines as the header announces. */
  public void checkCount(long lines) throws MatrixFormatException {
    if (lines != header.shape().entries()) {
      throw new MatrixFormatException(name + ": " + header.wrongCount(lines));
    }
  }

  private Source slice(long from, long to) throws IOException {
    return new Source(
        name,
        BoundedInputStream.builder()
            .setInputStream(opener.openAt(from))
            .setMaxCount(to - from)
            .get(),
        to - from);
  }

  private long read(long from, long to, long linesBefore, Entries entries) throws IOException {
    if (from == to) {
      return 0;
    }
    try (Source source = slice(from, to)) {
      Text text = new Text(source);
      EntryLines lines = new EntryLines(header, text.newFields());
      lines.fields.line = linesBefore;
      long count = 0;
      while (text.fill(lines.fields)) {
        lines.parse();
        if (Integer.bitCount(triangle | lines.batch.triangles) == 2) {
          throw source.error(
              "this symmetric file lists entries in both triangles, so it cannot be read in parts; rewrite it with sparsetune convert");
        }
        count += lines.count;
        entries.accept(lines.batch.rows, lines.batch.columns, lines.batch.values, lines.batch.size);
      }
      return count;
    }
  }

  private long linesBefore(long position) throws IOException {
    try (BufferedReader text =
        new BufferedReader(new InputStreamReader(slice(0, position).bytes(), ISO_8859_1))) {
      return text.lines().count();
    }
  }

  private long lineStartFrom(long position) throws IOException {
    if (position >= size) {
      return size;
    }
    try (InputStream bytes = new BufferedInputStream(opener.openAt(position - 1))) {
      long start = position;
      for (int b = bytes.read(); b >= 0; b = bytes.read(), start++) {
        if (Fields.isLineEnd((byte) b)) {
          return b == '\r' && bytes.read() == '\n' ? start + 1 : start;
        }
      }
      return size;
    }
  }
}
