package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.io.NodePositions;
import org.sparsetune.solver.NearNullSpace;
import picocli.CommandLine.Option;

/** The option that names the positions of a solid's nodes. */
final class Coordinates {
  @Option(
      names = "--coordinates",
      paramLabel = "FILE",
      description =
          "A solid's nodes, each a row of 2 or 3 numbers. Multigrid converges faster with them.")
  @Nullable Path file;

  /** Returns the rigid motions, or null if the option was not given. */
  @Nullable NearNullSpace read() throws IOException {
    return rigidMotions(positions());
  }

  @Nullable NodePositions positions() throws IOException {
    return file == null ? null : MatrixFiles.readCoordinates(file);
  }

  static @Nullable NearNullSpace rigidMotions(@Nullable NodePositions nodes) {
    return nodes == null ? null : NearNullSpace.ofCoordinates(nodes.dimensions(), nodes.values());
  }
}
