package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Schedule;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.Profile;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.Survey;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.io.Generators;

/** Measures matrices for training: their inputs, their profile and the speed of every recipe. */
final class Observer {
  private static final int SIZES = 20;
  private static final double SMALLEST_SCALE = 5e-5;
  private static final double LARGE_NONZEROS = 32e6;
  private static final int PROFILES = 3;
  private static final int ROUNDS = 5;
  private static final int BATCHES = 6;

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
    try (CsrMatrix loaded = subject.load().call();
        Csr matrix = Internals.copyOf(new Problem(loaded))) {
      return new Observation(subject.name(), subject.collection(), measure(matrix));
    }
  }

  private static Map<String, Double> measure(Csr matrix) {
    Settings settings = Internals.settings(Options.defaults());
    Kernels kernels = settings.kernels();
    Survey survey = Survey.of(matrix, settings);
    Map<String, Double> numbers = new LinkedHashMap<>();
    numbers.put("threads", (double) survey.target().threads());
    for (Feature feature : Formats.features()) {
      numbers.put(feature.label(), survey.sample().get(feature));
    }
    int repeats = matrix.nonzeros() > 10_000_000 ? 1 : PROFILES;
    List<Profile> profiles =
        Stream.generate(() -> Profile.measure(matrix, survey.target(), kernels))
            .limit(repeats)
            .toList();
    numbers.put("noxmiss", median(profiles, Profile::noxmiss));
    numbers.put("inflate", median(profiles, Profile::inflate));
    numbers.put("balance", median(profiles, Profile::balance));
    Trial trial = new Trial(matrix, kernels.precision());

    Map<Format, Double> seconds = new LinkedHashMap<>();
    for (Format format : Formats.ALL) {
      Stream.of("gain:", "bytes:", "gathered:")
          .forEach(kind -> numbers.put(kind + format.label(), 0.0));
    }
    // Recipes take turns, and the two kinds of worker each have a block of their own.
    for (int pass = 0; pass < (repeats == 1 ? 1 : 2); pass++) {
      for (boolean onWorkers : new boolean[] {false, true}) {
        Map<Format, EncodedMatrix> built = new LinkedHashMap<>();
        for (Format format : Formats.ALL) {
          Recipe recipe = survey.recipe(format);
          if ((recipe.schedule() == Schedule.WORK_STEALING) == onWorkers
              && format.isPlausible(survey.sample())) {
            EncodedMatrix encoded = EncodedMatrix.encode(matrix, recipe, kernels);
            built.put(format, encoded);
            numbers.put("bytes:" + format.label(), (double) encoded.bytes() / matrix.nonzeros());
            numbers.put("gathered:" + format.label(), encoded.tasks().gatheredShare());
          }
        }
        long start = System.nanoTime();
        for (int round = 0; round < ROUNDS || System.nanoTime() - start < 100_000_000; round++) {
          built.forEach(
              (format, encoded) ->
                  seconds.merge(format, trial.seconds(encoded, BATCHES), Math::min));
        }
        built.values().forEach(EncodedMatrix::close);
      }
    }
    double plain = requireNonNull(seconds.get(CsrFormat.BASELINE));
    seconds.forEach((format, time) -> numbers.put("gain:" + format.label(), plain / time));
    return numbers;
  }

  private static double median(List<Profile> profiles, ToDoubleFunction<Profile> ratio) {
    return profiles.stream().mapToDouble(ratio).sorted().toArray()[profiles.size() / 2];
  }
}
