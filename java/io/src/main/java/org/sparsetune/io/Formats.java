package org.sparsetune.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;

/** Tells a file's format from its first bytes, and hands it to that format's reader. */
final class Formats {
  private Formats() {}

  static void read(Path file, int threads, DoubleConsumer progress, Sink sink) throws IOException {
    try (Source source = Packing.open(file, progress)) {
      read(source, file, threads, progress, sink);
    }
  }

  static boolean isZip(Source source) throws IOException {
    byte[] start = Packing.peek(source.bytes());
    return ZipArchiveInputStream.matches(start, start.length);
  }

  static boolean isTar(Source source) throws IOException {
    byte[] start = Packing.peek(source.bytes());
    return TarArchiveInputStream.matches(start, start.length);
  }

  static void read(Source source, Path file, int threads, DoubleConsumer progress, Sink sink)
      throws IOException {
    if (isZip(source)) {
      if (source.size() == Source.UNKNOWN) {
        throw source.error("an .npz file cannot be read packed again, or from a pipe");
      }
      Npz.read(file, progress, sink);
    } else if (isTar(source)) {
      Archive.read(
          source, () -> Packing.open(file, progress), member -> readText(member, threads, sink));
    } else {
      readText(source, threads, sink);
    }
  }

  private static void readText(Source source, int threads, Sink sink) throws IOException {
    Text text = new Text(source);
    Fields fields = text.newFields();
    if (!text.nextLine(fields)) {
      throw source.error("the file is empty");
    }
    if (Header.isBanner(fields)) {
      MatrixMarket.read(text, fields, threads, sink);
    } else {
      HarwellBoeing.read(text, fields, sink);
    }
  }
}
