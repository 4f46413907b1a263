package org.sparsetune.io.internal.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFormatException;

/** Finds the file that is meant in a tar or ZIP archive. */
public final class Archive {
  /** What a member's name may be like, the likeliest first. */
  private static final List<String> WANTED =
      List.of(
          "(.*/)?([^/]+)/\\2\\.(mtx|rb)", // the SuiteSparse collection
          ".*\\.(mtx|rb|hb|[rip][usrz]a)(\\.(gz|bz2|xz))?",
          "(.*/)?out\\.[^/]*|.*\\.edges", // KONECT and the Network Repository
          "(?!(.*/)?(readme|licen[cs]e)[^/]*$).*");

  /** The collection's right-hand sides. */
  private static final String SIDES = "(.*/)?([^/]+)/\\2_b\\.mtx";

  /** macOS adds such files. */
  private static final String HIDDEN = "(.*/)?\\.[^/]*";

  private static final int LONGEST_NAME = 1024;
  private static final int MOST_NAMES = 10_000;

  private Archive() {}

  public static boolean isZip(String start) {
    return start.startsWith("PK\3\4") || start.startsWith("PK\5\6");
  }

  public static boolean isTar(String start) {
    return start.startsWith("ustar\0", 257) || start.startsWith("ustar  \0", 257);
  }

  /** A sparse matrix of SciPy goes to the reader as the whole archive. */
  public static <T> T readZip(
      Source archive, Path file, DoubleConsumer progress, IOFunction<Source, T> reader)
      throws IOException {
    if (archive.size() == Source.UNKNOWN) {
      throw archive.error("a ZIP or .npz file cannot be read packed again, or from a pipe");
    }
    try (ZipFile zip = new ZipFile(file.toFile(), ISO_8859_1)) {
      if (zip.getEntry("format.npy") != null) {
        return reader.apply(archive);
      }
      List<String> names =
          zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
      OtherFormats.refuseDocument(archive, names);
      ZipEntry entry = zip.getEntry(choose(archive, names));
      return readMember(
          Packing.reporting(openMember(zip, entry, archive.size()), progress), reader);
    } catch (ZipException | EOFException e) {
      throw Packing.damaged(archive.name(), e);
    }
  }

  /** Returns a member's bytes, which at their end check their checksum. The JDK does not. */
  public static Source openMember(ZipFile zip, ZipEntry entry, long archiveBytes)
      throws IOException {
    String name = label(zip.getName(), entry.getName());
    CheckedInputStream summed = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
    InputStream checked =
        new Packing.Unpacked(summed, name) {
          @Override
          protected void afterRead(int count) throws IOException {
            if (count < 0 && summed.getChecksum().getValue() != entry.getCrc()) {
              throw new MatrixFormatException(
                  name + ": the data is damaged: its checksum is wrong");
            }
          }
        };
    return new Source(
        name, checked, Math.clamp(entry.getSize(), 0, Packing.BEST_DEFLATE_RATIO * archiveBytes));
  }

  /**
   * The collection's archives are read in one pass, and others in two.
   *
   * @param sides reads the collection's member of right-hand sides, if there is one
   */
  public static <T> T readTar(
      Source archive,
      IOSupplier<Source> again,
      IOFunction<Source, T> reader,
      IOConsumer<Source> sides)
      throws IOException {
    List<String> names = new ArrayList<>();
    Predicate<String> isMain = name -> archive.part().isEmpty() && matches(name, WANTED.getFirst());
    Optional<T> result = readTarMember(archive, isMain, names, reader, sides);
    if (result.isPresent()) {
      return result.get();
    }
    String chosen = choose(archive, names);
    try (Source reopened = again.get()) {
      return readTarMember(reopened, chosen::equals, names, reader, _ -> {})
          .orElseThrow(
              () -> archive.error("the archive could not be read a second time; unpack it first"));
    }
  }

  private static <T> Optional<T> readTarMember(
      Source archive,
      Predicate<String> wanted,
      List<String> passed,
      IOFunction<Source, T> reader,
      IOConsumer<Source> sides)
      throws IOException {
    TarArchiveInputStream tar = new TarArchiveInputStream(archive.bytes(), UTF_8.name());
    Optional<T> result = Optional.empty();
    for (TarArchiveEntry entry; (entry = next(tar, archive)) != null; ) {
      String name = entry.getName();
      if (!entry.isFile() || entry.isSparse() || name.length() > LONGEST_NAME) {
        continue;
      }
      String label = label(archive.name(), name);
      Source member = new Source(label, new Packing.Unpacked(tar, label), entry.getSize());
      if (result.isEmpty() && wanted.test(name)) {
        result = Optional.of(readMember(member, reader));
        continue;
      }
      if (archive.part().isEmpty() && matches(name, SIDES)) {
        sides.accept(member);
      }
      if (result.isEmpty() && passed.add(name) && passed.size() > MOST_NAMES) {
        throw archive.error(
            "the archive has over " + MOST_NAMES + " files; unpack the one that you want");
      }
    }
    archive.verify();
    return result;
  }

  private static @Nullable TarArchiveEntry next(TarArchiveInputStream tar, Source archive)
      throws IOException {
    try {
      return tar.getNextEntry();
    } catch (IOException | RuntimeException e) {
      throw Packing.damaged(archive.name(), e);
    }
  }

  private static <T> T readMember(Source member, IOFunction<Source, T> reader) throws IOException {
    Source content = Packing.unpack(member);
    if (isZip(content.start()) || isTar(content.start())) {
      throw content.error(
          "an archive or .npz file within an archive is not read; unpack the outer one");
    }
    T result = reader.apply(content);
    content.verify();
    return result;
  }

  private static String choose(Source archive, List<String> names) throws MatrixFormatException {
    List<String> shown = names.stream().filter(name -> !matches(name, HIDDEN)).toList();
    String picked = "(.*/)?" + Pattern.quote(archive.part());
    List<String> wanted = archive.part().isEmpty() ? WANTED : List.of(picked, picked + "\\.[^/]*");
    return archive.choose(
        "archive",
        shown,
        wanted.stream().<Predicate<String>>map(each -> name -> matches(name, each)).toList());
  }

  private static boolean matches(String name, String pattern) {
    return name.length() <= LONGEST_NAME && name.matches("(?is)" + pattern);
  }

  private static String label(String archive, String member) {
    return archive + " member " + member.replaceAll("\\p{C}", "?");
  }
}
