package org.sparsetune.io.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a file so that a failure never leaves half of it in place of a good one. */
public final class WholeFile {
  public interface Content {
    void writeTo(OutputStream bytes) throws IOException;
  }

  private WholeFile() {}

  public static void write(Path file, Content content) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      // A device or a pipe must be written to, not replaced.
      try (OutputStream bytes = Files.newOutputStream(file)) {
        content.writeTo(bytes);
      }
      return;
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    if (!Files.isDirectory(requireNonNull(target.getParent()))) {
      throw new FileSystemException(file.toString(), null, "its folder does not exist");
    }
    Path draft = target.resolveSibling(".sparsetune-" + UUID.randomUUID() + ".part");
    try {
      try (OutputStream bytes = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
        if (Files.exists(target)
            && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        content.writeTo(bytes);
      }
      // Or a power cut could leave the new name on data that never reached the disk.
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
