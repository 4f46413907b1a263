package org.sparsetune.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Arrays as plain bytes in a temporary folder, for a peer in another process. */
final class RawFiles implements AutoCloseable {
  final Path folder;

  RawFiles() throws IOException {
    folder = Files.createTempDirectory("sparsetune-bench");
  }

  /** Writes the values, columns, row pointers and shape to the name with 0 to 3 after it. */
  void write(String name, Problem matrix) throws IOException {
    write(name + 0, MemorySegment.ofArray(matrix.values));
    write(name + 1, MemorySegment.ofArray(matrix.colIdx));
    write(name + 2, MemorySegment.ofArray(matrix.rowPtr));
    write(name + 3, MemorySegment.ofArray(new int[] {matrix.rows, matrix.cols}));
  }

  void write(String name, MemorySegment array) throws IOException {
    Files.write(folder.resolve(name), array.toArray(JAVA_BYTE));
  }

  /** Reads a matrix back from its folder and name. */
  static Problem read(Path name) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int[] shape = map(name, 3, arena).toArray(JAVA_INT);
      return new Problem(
          shape[0],
          shape[1],
          map(name, 2, arena).toArray(JAVA_INT),
          map(name, 1, arena).toArray(JAVA_INT),
          map(name, 0, arena).toArray(JAVA_DOUBLE));
    }
  }

  private static MemorySegment map(Path name, int part, Arena arena) throws IOException {
    try (FileChannel file = FileChannel.open(Path.of(name.toString() + part))) {
      return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
    }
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
