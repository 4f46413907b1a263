package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** A temporary folder for the peers whose sources are in this jar. */
final class PeerPrograms implements AutoCloseable {
  final Path folder;

  PeerPrograms() throws IOException {
    folder = Files.createTempDirectory("peers");
  }

  /** Returns the path of the copy. */
  String extract(String name) throws IOException {
    try (InputStream source = requireNonNull(PeerPrograms.class.getResourceAsStream(name))) {
      Files.copy(source, folder.resolve(name));
    }
    return folder.resolve(name).toString();
  }

  /** Compiles NAME.c for this machine, and returns the program's path. */
  String compile(String name, String... moreFlags) throws IOException, InterruptedException {
    String program = folder.resolve(name).toString();
    List<String> command = new ArrayList<>(List.of("cc", "-O3", "-march=native", "-fopenmp"));
    command.addAll(List.of(extract(name + ".c"), "-o", program));
    command.addAll(List.of(moreFlags));
    Processes.output(command);
    return program;
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }
}
