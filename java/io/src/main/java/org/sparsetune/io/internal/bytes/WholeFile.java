package org.sparsetune.io.internal.bytes;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a file whole or not at all: a failure or a signal leaves the folder as it was. */
public final class WholeFile {
  private static final String DRAFT_PREFIX = ".sparsetune-" + UUID.randomUUID() + "-";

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
    Path draft = createDraft(target);
    try {
      try (OutputStream bytes = Files.newOutputStream(draft, StandardOpenOption.WRITE)) {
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
    } catch (IOException | RuntimeException | Error e) {
      // Only on failure: after the move, the name may belong to another thread's draft.
      Files.deleteIfExists(draft);
      throw e;
    }
  }

  /**
   * Creates an empty file beside the target, which the JVM deletes if it ends first, as on SIGTERM
   * or Ctrl-C. That happens after the program's own shutdown hooks, so they can still finish a
   * write. The JVM never forgets such a name, so each draft takes the first one that is free.
   */
  private static Path createDraft(Path target) throws IOException {
    for (int number = 0; ; number++) {
      Path draft = target.resolveSibling(DRAFT_PREFIX + number + ".part");
      if (draft.getFileSystem().equals(FileSystems.getDefault())) {
        draft.toFile().deleteOnExit();
      }
      try {
        return Files.createFile(draft);
      } catch (FileAlreadyExistsException _) {
        // Another thread is writing to this folder.
      }
    }
  }
}
