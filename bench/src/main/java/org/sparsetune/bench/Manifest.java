package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code MANIFEST.tsv} of a folder of matrices: a header line, then one line for each. */
final class Manifest {
  private Manifest() {}

  /** Without a manifest, each Matrix Market file of the folder gets a line with its name alone. */
  static List<Map<String, String>> read(Path folder) throws IOException {
    if (Files.exists(folder.resolve("MANIFEST.tsv"))) {
      return table(folder.resolve("MANIFEST.tsv"));
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches(".*\\.mtx(\\.gz)?"))
          .sorted()
          .map(name -> Map.of("file", name))
          .toList();
    }
  }

  static List<Map<String, String>> table(Path file) throws IOException {
    List<String[]> lines =
        Files.readAllLines(file).stream()
            .filter(line -> !line.isBlank())
            .map(line -> line.split("\t", -1))
            .toList();
    String[] header = lines.getFirst();
    List<Map<String, String>> rows = new ArrayList<>();
    for (String[] line : lines.subList(1, lines.size())) {
      Map<String, String> row = new LinkedHashMap<>();
      for (int i = 0; i < Math.min(header.length, line.length); i++) {
        row.put(header[i], line[i]);
      }
      rows.add(row);
    }
    return rows;
  }

  static Path file(Path folder, Map<String, String> row) {
    return folder.resolve(row.getOrDefault("file", row.get("name") + ".mtx.gz"));
  }
}
