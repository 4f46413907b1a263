package org.sparsetune.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.sparsetune.io.internal.bytes.Source;

/** A text file, in chunks of whole lines. */
public final class Text {
  /** A thousand times the limit of Matrix Market. */
  public static final int LONGEST_LINE = 1 << 20;

  public final Source source;
  private final InputStream bytes;

  /** The start of a line that the last chunk did not end. */
  private byte[] carried = {};

  private boolean afterCarriageReturn;

  /** How many bytes, after any byte order mark, come before the last chunk. */
  public long chunkStart;

  private int chunkLength;

  public Text(Source source) throws IOException {
    this.source = source;
    bytes = asUtf8(source.bytes());
  }

  /** Drops a byte order mark. Windows PowerShell saves text as UTF-16 with one. */
  static InputStream asUtf8(InputStream raw) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(raw)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return !marked.hasBOM() || marked.hasBOM(ByteOrderMark.UTF_8)
        ? marked
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(marked, Charset.forName(marked.getBOMCharsetName())))
            .setCharset(UTF_8)
            .get();
  }

  public Fields newFields() {
    // UTF-16 can grow by half.
    long size =
        source.size() == Source.UNKNOWN ? LONGEST_LINE : Math.min(LONGEST_LINE, source.size());
    return new Fields(source.name(), (int) Math.min(LONGEST_LINE, 2 * size + 1));
  }

  /** Moves to the next line that has a field, and returns false at the end of the file. */
  public boolean nextLine(Fields fields) throws IOException {
    while (!fields.nextLine()) {
      if (!fill(fields)) {
        return false;
      }
    }
    return true;
  }

  /** Puts the next chunk into {@code fields}, or returns false at the end of the file. */
  public boolean fill(Fields fields) throws IOException {
    byte[] buffer = fields.buffer;
    int room = fields.capacity();
    System.arraycopy(carried, 0, buffer, 0, carried.length);
    int filled = carried.length + bytes.readNBytes(buffer, carried.length, room - carried.length);
    int end = filled;
    while (filled == room && end > 0 && !Fields.isLineEnd(buffer[end - 1])) {
      end--;
    }
    boolean tooLong = end == 0 && filled > 0;
    carried = Arrays.copyOfRange(buffer, tooLong ? filled : end, filled);
    boolean splitsCrLf = afterCarriageReturn && end > 0 && buffer[0] == '\n';
    afterCarriageReturn = end > 0 && buffer[end - 1] == '\r';
    chunkStart += chunkLength;
    chunkLength = end;
    fields.hold(splitsCrLf ? 1 : 0, end, tooLong);
    return filled > 0;
  }
}
