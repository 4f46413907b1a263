package org.sparsetune.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;

/**
 * A run of {@code bc}, of the GAP benchmark suite.
 *
 * @param sources those that it picked
 * @param seconds its own figure, which leaves out reading and building the graph
 */
record Gap(List<Integer> sources, double seconds) {
  static Gap run(Path program, CsrMatrix graph, int count)
      throws IOException, InterruptedException {
    Path edges = Files.createTempFile("graph", ".el");
    try {
      Problem arrays = new Problem(graph);
      try (Writer text = Files.newBufferedWriter(edges)) {
        for (int row = 0; row < arrays.rows; row++) {
          for (int k = arrays.rowPtr[row]; k < arrays.rowPtr[row + 1]; k++) {
            text.write(row + " " + arrays.colIdx[k] + "\n");
          }
        }
      }
      String log =
          Processes.output(
              List.of(
                  program.toString(),
                  "-f",
                  edges.toString(),
                  "-i",
                  String.valueOf(count),
                  "-n",
                  "1",
                  "-l"));
      return new Gap(
          figures(log, "Source").map(Integer::valueOf).distinct().toList(),
          figures(log, "Trial Time").mapToDouble(Double::parseDouble).findFirst().orElseThrow());
    } finally {
      Files.delete(edges);
    }
  }

  private static Stream<String> figures(String log, String label) {
    return Pattern.compile("(?m)^" + label + ":\\s+(\\S+)")
        .matcher(log)
        .results()
        .map(line -> line.group(1));
  }
}
