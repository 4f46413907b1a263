package org.sparsetune.io.internal.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.List;
import java.util.function.Predicate;
import org.sparsetune.io.MatrixFormatException;

/**
 * The bytes of a file, or of a member of an archive.
 *
 * @param name for messages
 * @param size in bytes, or {@link #UNKNOWN}
 * @param part the member, variable or column that the user picked, or else empty
 */
public record Source(String name, PushbackInputStream bytes, long size, String part)
    implements Closeable {
  public static final long UNKNOWN = -1;

  /** How much of the content may be looked at to tell its format. */
  public static final int START_BYTES = 8192;

  private static final int MOST_LISTED = 8;

  public Source(String name, InputStream bytes, long size) {
    this(name, new PushbackInputStream(bytes, START_BYTES), size, "");
  }

  public Source withPart(String picked) {
    return new Source(name, bytes, size, picked);
  }

  /** Returns the first bytes, one to a character, and leaves them to be read. */
  public String start() throws IOException {
    byte[] start = bytes.readNBytes(START_BYTES);
    bytes.unread(start);
    return new String(start, ISO_8859_1);
  }

  /** Whether the name ends in one of these suffixes, before that of any packing. */
  public boolean hasSuffix(String pattern) {
    return Packing.suffix(name).matches(pattern);
  }

  /** Returns the only name that fits the first preference which any name fits. */
  public String choose(String holder, List<String> names, List<Predicate<String>> preferences)
      throws MatrixFormatException {
    List<String> found = List.of();
    for (Predicate<String> fits : preferences) {
      found = found.isEmpty() ? names.stream().filter(fits).toList() : found;
    }
    if (found.size() == 1) {
      return found.getFirst();
    }
    throw error(
        "the %s holds %s; pick one by adding #NAME to the file's name"
            .formatted(
                holder,
                (found.isEmpty() ? names : found)
                    .stream().limit(MOST_LISTED).map(Messages::printable).toList()));
  }

  /** Reads to the end, where packed data has its checksum. */
  public void verify() throws IOException {
    bytes.transferTo(OutputStream.nullOutputStream());
  }

  public MatrixFormatException error(String cause) {
    return new MatrixFormatException(name + ": " + cause);
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
