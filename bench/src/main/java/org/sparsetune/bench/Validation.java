package org.sparsetune.bench;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.MatrixFeature;

/** Chooses a learner's inputs, and scores it on matrices whose relatives it never saw. */
record Validation(Learner learner) {
  private static final int INNER_FOLDS = 6;

  /** Where the search starts, since no input alone beats naming the commonest class. */
  private static final List<MatrixFeature> START =
      List.of(
          MatrixFeature.L1_SCATTER,
          MatrixFeature.SIZE_OVER_LAST_LEVEL,
          MatrixFeature.ROW_MEAN,
          MatrixFeature.SHARE_SKEW);

  private static final double CLEAR_GAIN = 0.015;

  /** Adds or drops the input that helps most in cross-validation, until none clearly does. */
  List<MatrixFeature> searchInputs(List<Observation> data) {
    List<List<Observation>> folds = folds(data, INNER_FOLDS);
    List<List<Observation>> rests = folds.stream().map(fold -> unrelated(data, fold)).toList();
    ToLongFunction<List<MatrixFeature>> score =
        inputs ->
            IntStream.range(0, folds.size())
                .mapToLong(f -> countRight(rests.get(f), folds.get(f), inputs))
                .sum();
    List<MatrixFeature> chosen = START;
    for (boolean improved = true; improved; ) {
      List<MatrixFeature> base = chosen;
      double bar = (double) score.applyAsLong(base) + CLEAR_GAIN * data.size();
      improved = false;
      for (MatrixFeature toggled : MatrixFeature.forClassifiers()) {
        List<MatrixFeature> inputs =
            MatrixFeature.forClassifiers().stream()
                .filter(input -> base.contains(input) != (input == toggled))
                .toList();
        double right = inputs.isEmpty() ? 0 : (double) score.applyAsLong(inputs);
        if (right > bar) {
          bar = right;
          chosen = inputs;
          improved = true;
        }
      }
    }
    return chosen;
  }

  private long countRight(
      List<Observation> training, List<Observation> held, List<MatrixFeature> inputs) {
    Function<Observation, BottleneckClass> classifier = learner.fit(training, inputs);
    return held.stream().filter(o -> classifier.apply(o) == o.label()).count();
  }

  /** Deals whole collections into folds. */
  static List<List<Observation>> folds(List<Observation> data, int count) {
    List<String> collections = data.stream().map(Observation::collection).distinct().toList();
    return List.copyOf(
        data.stream()
            .collect(Collectors.groupingBy(o -> collections.indexOf(o.collection()) % count))
            .values());
  }

  static List<Observation> unrelated(List<Observation> data, List<Observation> held) {
    return data.stream().filter(o -> held.stream().noneMatch(o::isRelatedTo)).toList();
  }

  static Collection<List<Observation>> collections(List<Observation> data) {
    return data.stream().collect(Collectors.groupingBy(Observation::collection)).values();
  }

  /** Leaves out one collection at a time, from the search for inputs too, and classifies it. */
  Map<Observation, BottleneckClass> heldOutClasses(List<Observation> data) {
    Map<Observation, BottleneckClass> classes = new ConcurrentHashMap<>();
    collections(data).parallelStream()
        .forEach(
            held -> {
              List<Observation> training = unrelated(data, held);
              Function<Observation, BottleneckClass> classifier =
                  learner.fit(training, searchInputs(training));
              held.forEach(observation -> classes.put(observation, classifier.apply(observation)));
            });
    return classes;
  }
}
