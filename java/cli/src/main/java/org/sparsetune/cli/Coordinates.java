package org.sparsetune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.NearNullSpace;
import picocli.CommandLine.Option;

/** The option that names the positions of a solid's nodes. */
final class Coordinates {
  private static final int MOST_DIMENSIONS = 3;

  @Option(
      names = "--coordinates",
      paramLabel = "FILE",
      description =
          "A solid's nodes, each a row of 2 or 3 numbers. Multigrid converges faster with them.")
  @Nullable Path file;

  /** Returns the rigid motions, or null if the option was not given. */
  @Nullable NearNullSpace read() throws IOException {
    return file == null ? null : read(file);
  }

  /** Takes a row for each node, or if there are more than three columns a column for each. */
  private static NearNullSpace read(Path file) throws IOException {
    try (CsrMatrix table = MatrixFiles.readDense(file)) {
      boolean byRows = table.cols() <= MOST_DIMENSIONS;
      int dimensions = byRows ? table.cols() : table.rows();
      if (dimensions < 1 || dimensions > MOST_DIMENSIONS) {
        throw new IllegalArgumentException(
            "%s has %d x %d numbers, but a node has 1 to 3 coordinates"
                .formatted(file, table.rows(), table.cols()));
      }
      double[] flat = new double[Math.multiplyExact(table.rows(), table.cols())];
      Arrays.setAll(
          flat,
          k ->
              byRows
                  ? table.get(k / dimensions, k % dimensions)
                  : table.get(k % dimensions, k / dimensions));
      return NearNullSpace.ofCoordinates(dimensions, flat);
    }
  }
}
