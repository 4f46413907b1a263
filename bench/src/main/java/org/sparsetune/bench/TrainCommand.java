package org.sparsetune.bench;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.tune.Model;
import org.sparsetune.io.Generators;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "train",
    description = "Measures recipes, and trains and scores the feature selector.")
final class TrainCommand implements Callable<Integer> {
  private static final int LEAST_COLLECTIONS = 8;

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
  public Integer call() throws Exception {
    List<Observation> all = new ArrayList<>();
    for (Path file : earlier) {
      all.addAll(Observation.read(file));
    }
    if (measured != null) {
      measure(measured);
      all.addAll(Observation.read(measured));
    }
    if (Validation.collections(all).size() < LEAST_COLLECTIONS) {
      System.err.println(
          "too few matrices: give --measure NEW_FILE, or files such as bench/measurements/*");
      return 2;
    }
    if (out != null) {
      List<MatrixFeature> inputs = new Validation(new TreeLearner()).searchInputs(all);
      Files.writeString(
          out, new Model(TreeLearner.rules(all, inputs), GainFit.weights(all)).toString());
    }
    SelectionReport report = new SelectionReport(all);
    report.print();
    if (plot != null) {
      report.plot(plot);
    }
    return 0;
  }

  private void measure(Path file) throws Exception {
    List<Observer.Subject> subjects = new ArrayList<>(Observer.generated());
    if (folder != null) {
      for (Map<String, String> row : Manifest.read(folder)) {
        Suites.Member member = new Suites.Member("Real", Manifest.file(folder, row).toString());
        subjects.add(
            new Observer.Subject(
                member.name(), row.getOrDefault("source_repo", member.name()), member::load));
      }
    }
    Observer observer = new Observer();
    try (PrintWriter lines =
        new PrintWriter(Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW), true)) {
      // Lets the JIT compiler settle.
      for (String name : Suites.large(0.003)) {
        observer.observe(new Observer.Subject(name, "", () -> Generators.generate(name)));
      }
      int done = 0;
      for (Observer.Subject subject : subjects) {
        System.err.printf("%d of %d: %s%n", ++done, subjects.size(), subject.name());
        Observation observation = observer.observe(subject);
        lines.println(
            done == 1 ? observation.header() + "\n" + observation.line() : observation.line());
      }
    }
  }
}
