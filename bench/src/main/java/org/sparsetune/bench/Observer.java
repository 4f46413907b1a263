package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.matrix.Storages;
import org.sparsetune.internal.select.Candidate;
import org.sparsetune.internal.select.Input;
import org.sparsetune.internal.select.Profile;
import org.sparsetune.internal.select.Survey;
import org.sparsetune.internal.select.Trial;
import org.sparsetune.io.Generators;

/** Measures matrices for training: their inputs, their profile and the speed of every recipe. */
final class Observer {
  private static final int SIZES = 20;
  private static final double SMALLEST_SCALE = 5e-5;
  private static final double LARGE_NONZEROS = 32e6;
  private static final int PROFILES = 3;
  private static final int ROUNDS = 5;
  private static final int BATCHES = 6;

  private final Engine engine = Engines.choose(Backend.NATIVE).engine();

  /** A matrix to measure, and where it comes from. */
  record Subject(String name, String collection, Callable<CsrMatrix> load) {}

  /** Returns each family at sizes from L1 to the Large suite's, each with another seed. */
  static List<Subject> generated() {
    List<Subject> subjects = new ArrayList<>();
    for (int i = 0; i < SIZES; i++) {
      double scale = 0.9 * Math.pow(SMALLEST_SCALE, 1 - i / (SIZES - 1.0));
      long seed = 100L + i;
      for (String sized : Suites.large(scale)) {
        String name = sized + ":" + seed;
        subjects.add(new Subject(name, name.split(":", -1)[1], () -> Generators.generate(name)));
      }
      long nonzeros = Math.round(scale * LARGE_NONZEROS);
      for (Synthetic family : Synthetic.values()) {
        String label = family.name().toLowerCase(Locale.ROOT);
        subjects.add(
            new Subject(
                "gen:" + label + ":" + nonzeros + ":" + seed,
                label,
                () -> family.make(nonzeros, seed)));
      }
    }
    return subjects;
  }

  Observation observe(Subject subject) throws Exception {
    CsrStorage matrix = Storages.of(subject.load().call());
    Survey survey = new Survey(matrix, Options.defaults(), engine);
    Map<String, Double> numbers = new LinkedHashMap<>();
    numbers.put("threads", (double) survey.target().threads());
    for (Input input : Input.values()) {
      numbers.put(input.label(), survey.applyAsDouble(input));
    }
    int repeats = matrix.nonzeros() > 10_000_000 ? 1 : PROFILES;
    List<Profile> profiles =
        Stream.generate(() -> Profile.measure(matrix, survey.target(), engine))
            .limit(repeats)
            .toList();
    numbers.put("noxmiss", median(profiles, Profile::noxmiss));
    numbers.put("inflate", median(profiles, Profile::inflate));
    numbers.put("balance", median(profiles, Profile::balance));
    Trial trial = new Trial(matrix, engine);

    Map<Candidate, Double> seconds = new EnumMap<>(Candidate.class);
    for (Candidate candidate : Candidate.values()) {
      Stream.of("gain:", "bytes:", "gathered:")
          .forEach(kind -> numbers.put(kind + candidate.label(), 0.0));
    }
    // Recipes take turns, and the two kinds of worker each have a block of their own.
    for (int pass = 0; pass < (repeats == 1 ? 1 : 2); pass++) {
      for (boolean onCrew : new boolean[] {false, true}) {
        Map<Candidate, Executable> built = new EnumMap<>(Candidate.class);
        for (Candidate candidate : Candidate.values()) {
          Recipe recipe = candidate.recipe(survey, survey.target());
          if ((recipe.schedule() == Schedule.CREW) == onCrew && candidate.isPlausible(survey)) {
            Executable executable = new Executable(matrix, recipe, engine);
            built.put(candidate, executable);
            numbers.put(
                "bytes:" + candidate.label(), (double) executable.bytes() / matrix.nonzeros());
            numbers.put("gathered:" + candidate.label(), executable.gatheredShare());
          }
        }
        long start = System.nanoTime();
        for (int round = 0; round < ROUNDS || System.nanoTime() - start < 100_000_000; round++) {
          built.forEach(
              (candidate, executable) ->
                  seconds.merge(candidate, trial.seconds(executable, BATCHES), Math::min));
        }
        built.values().forEach(Executable::close);
      }
    }
    double plain = requireNonNull(seconds.get(Candidate.BASELINE));
    seconds.forEach((candidate, time) -> numbers.put("gain:" + candidate.label(), plain / time));
    return new Observation(subject.name(), subject.collection(), numbers);
  }

  private static double median(List<Profile> profiles, ToDoubleFunction<Profile> ratio) {
    return profiles.stream().mapToDouble(ratio).sorted().toArray()[profiles.size() / 2];
  }
}
