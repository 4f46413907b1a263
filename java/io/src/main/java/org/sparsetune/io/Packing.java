package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PushbackInputStream;
import java.io.Writer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.internal.WholeFile;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** The bytes of a file, through gzip, bzip2 or xz where it is packed. */
final class Packing {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int SIGNATURE_BYTES = 512;

  /** The tightest preset of xz needs 65 MiB to unpack. */
  private static final int XZ_LIMIT_KIB = 128 << 10;

  interface Content {
    void writeTo(Writer text) throws IOException;
  }

  private Packing() {}

  /** Returns the unpacked bytes, in a stream that {@link #peek} works on. */
  static Source open(Path file, DoubleConsumer progress) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "is a folder, not a file");
    }
    long size = Files.isRegularFile(file) ? Files.size(file) : Source.UNKNOWN;
    InputStream raw = Files.newInputStream(file);
    try {
      PushbackInputStream bytes = peekable(new Reporting(raw, size, progress));
      InputStream unpacked = unpack(bytes, file);
      return unpacked == null
          ? new Source(file.toString(), bytes, size)
          : new Source(
              file.toString(), peekable(new Unpacked(unpacked, file.toString())), Source.UNKNOWN);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  private static @Nullable InputStream unpack(PushbackInputStream bytes, Path file)
      throws IOException {
    byte[] start = peek(bytes);
    InputStream buffered = new BufferedInputStream(bytes, BUFFER_BYTES);
    try {
      if (GzipCompressorInputStream.matches(start, start.length)) {
        return new GZIPInputStream(buffered, BUFFER_BYTES);
      }
      if (BZip2CompressorInputStream.matches(start, start.length)) {
        return new BZip2CompressorInputStream(buffered, true);
      }
      return XZUtils.matches(start, start.length)
          ? new XZInputStream(buffered, XZ_LIMIT_KIB)
          : null;
    } catch (IOException e) {
      throw damaged(file.toString(), e);
    }
  }

  static PushbackInputStream peekable(InputStream bytes) {
    return new PushbackInputStream(bytes, SIGNATURE_BYTES);
  }

  /** Returns the first bytes, and leaves them to be read. */
  static byte[] peek(PushbackInputStream bytes) throws IOException {
    byte[] start = bytes.readNBytes(SIGNATURE_BYTES);
    bytes.unread(start);
    return start;
  }

  static MatrixFormatException damaged(String name, Exception cause) {
    return cause instanceof MatrixFormatException known
        ? known
        : new MatrixFormatException(name + ": the packed data is damaged or cut short: " + cause);
  }

  static void write(Path file, Content content) throws IOException {
    String name = file.toString().toLowerCase(Locale.ROOT);
    WholeFile.write(
        file,
        bytes -> {
          OutputStream buffered = new BufferedOutputStream(bytes, BUFFER_BYTES);
          OutputStream packed =
              switch (name.substring(name.lastIndexOf('.') + 1)) {
                case "gz" -> new GZIPOutputStream(buffered, BUFFER_BYTES);
                case "bz2" -> new BZip2CompressorOutputStream(buffered);
                case "xz" -> new XZOutputStream(buffered, new LZMA2Options(1));
                default -> buffered;
              };
          try (Writer text = new OutputStreamWriter(packed, UTF_8)) {
            content.writeTo(text);
          }
        });
  }

  /** Puts the file's name to the failures of a decoder. */
  static final class Unpacked extends ProxyInputStream {
    private final String name;

    Unpacked(InputStream bytes, String name) {
      super(bytes);
      this.name = name;
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
      throw damaged(name, e);
    }
  }

  private static final class Reporting extends ProxyInputStream {
    private final long size;
    private final DoubleConsumer progress;
    private long done;

    Reporting(InputStream bytes, long size, DoubleConsumer progress) {
      super(bytes);
      this.size = size;
      this.progress = progress;
    }

    /** A pipe cannot tell, and gzip reads a further member only if some bytes are promised. */
    @Override
    public int available() {
      return 1;
    }

    @Override
    protected void afterRead(int count) {
      if (count > 0 && size > 0) {
        done += count;
        progress.accept(Math.min(1, (double) done / size));
      }
    }
  }
}
