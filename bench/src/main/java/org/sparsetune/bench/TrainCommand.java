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
import org.sparsetune.internal.tune.Bayes;
import org.sparsetune.internal.tune.Model;
import org.sparsetune.internal.tune.Tree;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "train",
    description = "Measures recipes, and trains and scores the feature selector.")
final class TrainCommand implements Callable<Integer> {
  private static final int LEAST_COLLECTIONS = 8;

  /** One matrix in so many is also measured on one thread. */
  private static final int ALONE_EVERY = 3;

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

  @Option(names = "--every", paramLabel = "N", description = "Take every N-th of those.")
  private int every = 1;

  @Option(
      names = "--meshes",
      paramLabel = "FOLDER",
      description = "More matrices to measure, as .npz files. It may be repeated.")
  private List<Path> meshes = List.of();

  @Option(
      names = "--generated-every",
      paramLabel = "N",
      description = "Take every N-th of the generated matrices.")
  private int generatedEvery = 1;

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
    List<Observation> labelled = all.stream().filter(Observation::isLabelled).toList();
    if (out != null) {
      Tree tree =
          new Tree(
              TreeLearner.rules(
                  labelled, new Validation(new TreeLearner()).searchInputs(labelled)));
      Bayes bayes =
          BayesLearner.train(labelled, new Validation(new BayesLearner()).searchInputs(labelled));
      Files.writeString(out, new Model(tree, bayes, CostFit.train(all), List.of()).toString());
    }
    new CostReport(all).print();
    SelectionReport report = new SelectionReport(labelled);
    report.print();
    if (plot != null) {
      report.plot(plot);
    }
    return 0;
  }

  private void measure(Path file) throws Exception {
    List<Observer.Subject> subjects = new ArrayList<>();
    List<Observer.Subject> generated = Observer.generated();
    for (int i = 0; i < generated.size(); i += generatedEvery) {
      subjects.add(generated.get(i));
    }
    for (Path systems : meshes) {
      for (Suites.Member member : Suites.inFolder("Meshes", systems)) {
        subjects.add(new Observer.Subject(member.name(), member.name(), member::load));
      }
    }
    List<Map<String, String>> rows = folder == null ? List.of() : Manifest.read(folder);
    for (int i = 0; folder != null && i < rows.size(); i += every) {
      Suites.Member member =
          new Suites.Member("Real", Manifest.file(folder, rows.get(i)).toString());
      subjects.add(
          new Observer.Subject(
              member.name(), rows.get(i).getOrDefault("source_repo", member.name()), member::load));
    }
    try (PrintWriter lines =
        new PrintWriter(Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW), true)) {
      Observer observer = new Observer();
      boolean first = true;
      for (int i = 0; i < subjects.size(); i++) {
        System.err.printf("%d of %d: %s%n", i + 1, subjects.size(), subjects.get(i).name());
        for (Observation observation : observer.observe(subjects.get(i), i % ALONE_EVERY == 0)) {
          lines.println(
              first ? observation.header() + "\n" + observation.line() : observation.line());
          first = false;
        }
      }
    }
  }
}
