package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matrix in a tar archive: {@code Name/Name.mtx} or {@code Name/Name.rb}, as the
 * SuiteSparse collection has it, or else the only matrix file.
 */
final class Archive {
  private static final Pattern MAIN = Pattern.compile("(?i)(?:.*/)?([^/]+)/\\1\\.(mtx|rb)");

  /** macOS adds a member that starts with "._" beside each file. */
  private static final Pattern ANY =
      Pattern.compile("(?i)(?:.*/)?(?!\\._)[^/]*\\.(mtx|rb|hb|[rip][usrz]a)");

  private static final int LONGEST_NAME = 1024;
  private static final int MOST_LISTED = 8;

  private Archive() {}

  static void read(Source archive, IOSupplier<Source> again, IOConsumer<Source> reader)
      throws IOException {
    List<String> others = new ArrayList<>();
    if (readMember(archive, MAIN, others, reader)) {
      return;
    }
    if (others.size() != 1) {
      throw archive.error(
          "expected the archive to hold Name/Name.mtx, Name/Name.rb or just one matrix file, but found "
              + others);
    }
    try (Source reopened = again.get()) {
      if (!readMember(reopened, ANY, others, reader)) {
        throw archive.error("the archive could not be read a second time; unpack it first");
      }
    }
  }

  private static boolean readMember(
      Source archive, Pattern wanted, List<String> others, IOConsumer<Source> reader)
      throws IOException {
    TarArchiveInputStream tar = new TarArchiveInputStream(archive.bytes(), UTF_8.name());
    for (TarArchiveEntry entry; (entry = next(tar, archive)) != null; ) {
      String name = entry.getName();
      if (!entry.isFile() || entry.isSparse() || name.length() > LONGEST_NAME) {
        continue;
      }
      if (wanted.matcher(name).matches()) {
        String label = archive.name() + " member " + Fields.printable(name);
        reader.accept(
            new Source(label, Packing.peekable(new Packing.Unpacked(tar, label)), entry.getSize()));
        // The checksum comes at the very end.
        archive.bytes().transferTo(OutputStream.nullOutputStream());
        return true;
      }
      if (ANY.matcher(name).matches() && others.size() < MOST_LISTED) {
        others.add(Fields.printable(name));
      }
    }
    return false;
  }

  private static @Nullable TarArchiveEntry next(TarArchiveInputStream tar, Source archive)
      throws IOException {
    try {
      return tar.getNextEntry();
    } catch (IOException | RuntimeException e) {
      throw Packing.damaged(archive.name(), e);
    }
  }
}
