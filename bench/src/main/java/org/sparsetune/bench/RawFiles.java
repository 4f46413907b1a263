package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Arrays as plain bytes in a temporary folder, for a peer in another process. */
final class RawFiles implements AutoCloseable {
  final Path folder;

  RawFiles() throws IOException {
    folder = Files.createTempDirectory("sparsetune-bench");
  }

  /** Writes the values, columns and row pointers to the name with 0, 1 and 2 after it. */
  void write(String name, Problem matrix) throws IOException {
    write(name + 0, MemorySegment.ofArray(matrix.values));
    write(name + 1, MemorySegment.ofArray(matrix.colIdx));
    write(name + 2, MemorySegment.ofArray(matrix.rowPtr));
  }

  void write(String name, MemorySegment array) throws IOException {
    Files.write(folder.resolve(name), array.toArray(JAVA_BYTE));
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
