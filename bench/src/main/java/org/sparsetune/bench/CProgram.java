package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * An executable in a temporary file, built for this CPU with OpenMP and without fused operations.
 */
record CProgram(Path executable) implements AutoCloseable {
  static CProgram compile(List<String> flags, String... sources)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("cc", "-march=native", "-fopenmp", "-ffp-contract=off"));
    command.addAll(flags);
    List<Path> scratch = new ArrayList<>();
    try {
      for (String source : sources) {
        scratch.add(Files.writeString(Files.createTempFile("kernel", ".c"), source));
        command.add(scratch.getLast().toString());
      }
      scratch.add(Files.createTempFile("kernel", ""));
      command.addAll(List.of("-o", scratch.getLast().toString(), "-lm"));
      Processes.output(command);
      return new CProgram(scratch.removeLast());
    } finally {
      for (Path file : scratch) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** Runs it with some settings such as {@code OMP_NUM_THREADS=2}, and returns what it printed. */
  String run(List<String> environment, String... arguments)
      throws IOException, InterruptedException {
    return Processes.output(
        Stream.of(List.of("env"), environment, List.of(executable.toString()), List.of(arguments))
            .flatMap(List::stream)
            .toList());
  }

  @Override
  public void close() throws IOException {
    Files.delete(executable);
  }
}
