package org.sparsetune.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "train",
    description = "Measures recipes, and trains and scores the feature selector.")
final class TrainCommand implements Callable<Integer> {
  @Option(
      names = "--measure",
      paramLabel = "FILE",
      description = "Measure this machine first, and write the results to a new file.")
  private @Nullable Path measured;

  @Option(
      names = "--real",
      paramLabel = "FOLDER",
      description = "Matrices to measure beside the generated ones.")
  private @Nullable Path folder;

  @Option(names = "--out", paramLabel = "FILE", description = "Where to write the model.")
  private @Nullable Path out;

  @Option(
      names = "--plot",
      paramLabel = "FILE",
      description = "Where to draw the comparison, as PNG.")
  private @Nullable Path plot;

  @Parameters(paramLabel = "MEASUREMENTS", description = "Earlier measurements to train on too.")
  private List<Path> earlier = List.of();

  @Override
  public Integer call() throws IOException {
    List<Observation> all = new ArrayList<>();
    for (Path file : earlier) {
      all.addAll(Observation.read(file));
    }
    if (measured != null) {
      measure(measured);
      all.addAll(Observation.read(measured));
    }
    // TRAIN
    return 0;
  }

  private void measure(Path file) throws IOException {
    Map<Suites.Member, String> collections = new LinkedHashMap<>();
    if (folder != null) {
      for (Map<String, String> row : Manifest.read(folder)) {
        Suites.Member member = new Suites.Member("Real", Manifest.file(folder, row).toString());
        collections.put(member, row.getOrDefault("source_repo", member.name()));
      }
    }
    Observer.generated()
        .forEach(name -> collections.put(new Suites.Member("Large", name), name.split(":", -1)[1]));
    Observer observer = new Observer();
    try (PrintWriter lines =
        new PrintWriter(Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW), true)) {
      // Lets the JIT compiler settle.
      for (String name : Suites.large(0.003)) {
        observer.observe(new Suites.Member("", name), "");
      }
      int done = 0;
      for (Map.Entry<Suites.Member, String> entry : collections.entrySet()) {
        System.err.printf("%d of %d: %s%n", ++done, collections.size(), entry.getKey().name());
        Observation observation = observer.observe(entry.getKey(), entry.getValue());
        lines.println(
            done == 1 ? observation.header() + "\n" + observation.line() : observation.line());
      }
    }
  }
}
