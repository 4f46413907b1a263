package org.sparsetune.io.internal.bytes;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.sparsetune.io.MatrixFormatException;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** The bytes of a file, through gzip, bzip2 or xz where it is packed. */
public final class Packing {
  /** Deflate packs no tighter. */
  static final int BEST_DEFLATE_RATIO = 1040;

  private static final int BUFFER_BYTES = 1 << 16;

  /** The tightest preset of xz needs 65 MiB to unpack. */
  private static final int XZ_LIMIT_KIB = 128 << 10;

  private static final List<String> SUFFIXES = List.of("gz", "bz2", "xz", "zip");

  private Packing() {}

  public static Source open(Path file, DoubleConsumer progress) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "is a folder, not a file");
    }
    long size = Files.isRegularFile(file) ? Files.size(file) : Source.UNKNOWN;
    InputStream raw = Files.newInputStream(file);
    try {
      return unpack(reporting(new Source(file.toString(), raw, size), progress));
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  static Source reporting(Source source, DoubleConsumer progress) {
    return new Source(
        source.name(), new Reporting(source.bytes(), source.size(), progress), source.size());
  }

  /** Returns the source itself if it is not packed. */
  static Source unpack(Source source) throws IOException {
    String start = source.start();
    InputStream unpacked;
    try {
      if (start.startsWith("\037\213")) {
        unpacked = new GZIPInputStream(source.bytes(), BUFFER_BYTES);
      } else if (start.startsWith("BZh") && start.startsWith("1AY&SY", 4)) {
        unpacked =
            new BZip2CompressorInputStream(
                new BufferedInputStream(source.bytes(), BUFFER_BYTES), true);
      } else if (start.startsWith("\3757zXZ\0")) {
        unpacked =
            new XZInputStream(new BufferedInputStream(source.bytes(), BUFFER_BYTES), XZ_LIMIT_KIB);
      } else {
        return source;
      }
    } catch (IOException e) {
      throw damaged(source.name(), e);
    }
    return new Source(source.name(), new Unpacked(unpacked, source.name()), Source.UNKNOWN);
  }

  public static MatrixFormatException damaged(String name, Exception cause) {
    return cause instanceof MatrixFormatException known
        ? known
        : new MatrixFormatException(name + ": the packed data is damaged or cut short: " + cause);
  }

  /** Returns the suffix that tells the content, in lower case: "csv" for "a.CSV.gz". */
  public static String suffix(String name) {
    String last = lastSuffix(name);
    return SUFFIXES.contains(last) ? lastSuffix(withoutLastSuffix(name)) : last;
  }

  private static String lastSuffix(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  private static String withoutLastSuffix(String name) {
    return name.substring(0, name.lastIndexOf('.'));
  }

  /** Writes a file whole or not at all, packed as its name says. */
  public static void write(Path file, WholeFile.Content content) throws IOException {
    WholeFile.write(
        file,
        bytes -> {
          try (OutputStream packed =
              new BufferedOutputStream(
                  packing(file, new BufferedOutputStream(bytes, BUFFER_BYTES)), BUFFER_BYTES)) {
            content.writeTo(packed);
          }
        });
  }

  private static OutputStream packing(Path file, OutputStream bytes) throws IOException {
    String name = String.valueOf(file.getFileName());
    return switch (lastSuffix(name)) {
      case "gz" -> new GZIPOutputStream(bytes, BUFFER_BYTES);
      case "bz2" -> new BZip2CompressorOutputStream(bytes);
      case "xz" -> new XZOutputStream(bytes, new LZMA2Options(1));
      case "zip" -> {
        ZipOutputStream zip = new ZipOutputStream(bytes);
        zip.putNextEntry(new ZipEntry(withoutLastSuffix(name)));
        yield zip;
      }
      default -> bytes;
    };
  }

  /** Puts the file's name to the failures of a decoder. */
  static class Unpacked extends ProxyInputStream {
    private final String name;

    Unpacked(InputStream bytes, String name) {
      super(bytes);
      this.name = name;
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
      throw damaged(name, e);
    }

    /** See {@link Reporting#available}. */
    @Override
    public int available() {
      return 1;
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
