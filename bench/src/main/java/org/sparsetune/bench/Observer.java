package org.sparsetune.bench;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.KernelChoice;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Machine;
import org.sparsetune.internal.tune.MachineProbe;
import org.sparsetune.internal.tune.Profile;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.Survey;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.io.Generators;

/** Measures matrices for training: their features, their profile and the times of every format. */
final class Observer {
  private static final int SIZES = 9;
  private static final double LEAST_NONZEROS = 15e3;

  /** As CSR, that is 16 times the largest cache that tuning counts on. */
  private static final double MOST_NONZEROS = 44e6;

  private static final double LARGE_NONZEROS = 32e6;
  private static final int ROUNDS = 3;
  private static final long LEAST_NANOS = 40_000_000;
  private static final long TURN_NANOS = 1_000_000;

  /** A matrix to measure, and where it comes from. */
  record Subject(String name, String collection, Callable<CsrMatrix> load) {}

  private final Machine machine;

  /** Lets the JIT compiler settle, and then probes the machine. */
  Observer() throws Exception {
    for (Subject subject : generated(2e5, 1)) {
      try (CsrMatrix loaded = subject.load().call();
          Csr matrix = Internals.copyOf(new Problem(loaded))) {
        time(
            Survey.of(matrix, Internals.settings(Options.defaults())),
            Formats.ALL,
            new HashMap<>());
      }
    }
    awaitQuiet();
    machine = MachineProbe.measure();
  }

  /** Returns each family at sizes from L1 to far beyond the cache, each with another seed. */
  static List<Subject> generated() {
    List<Subject> subjects = new ArrayList<>();
    double factor = Math.pow(MOST_NONZEROS / LEAST_NONZEROS, 1.0 / SIZES);
    for (int i = 0; i < SIZES; i++) {
      // Each family has sizes of its own, so that together they leave no gaps.
      for (int family = 0, count = generated(1, 1).size(); family < count; family++) {
        double nonzeros = LEAST_NONZEROS * Math.pow(factor, i + (family + 1) * Sample.OFFSET % 1);
        subjects.add(generated(nonzeros, 100L + i).get(family));
      }
    }
    return subjects;
  }

  private static List<Subject> generated(double nonzeros, long seed) {
    List<Subject> subjects = new ArrayList<>();
    for (String sized : Suites.large(nonzeros / LARGE_NONZEROS)) {
      String name = sized + ":" + seed;
      subjects.add(new Subject(name, name.split(":", -1)[1], () -> Generators.generate(name)));
    }
    for (Synthetic family : Synthetic.values()) {
      subjects.add(subject(family, nonzeros, seed, () -> family.make((long) nonzeros, seed)));
    }
    for (SyntheticMesh family : SyntheticMesh.values()) {
      subjects.add(subject(family, nonzeros, seed, () -> family.make((long) nonzeros, seed)));
    }
    return subjects;
  }

  private static Subject subject(
      Enum<?> family, double nonzeros, long seed, Callable<CsrMatrix> make) {
    String label = family.name().toLowerCase(Locale.ROOT);
    return new Subject("gen:" + label + ":" + (long) nonzeros + ":" + seed, label, make);
  }

  /** Measures on all threads, with the published method, and perhaps again on one, without. */
  List<Observation> observe(Subject subject, boolean alsoAlone) throws Exception {
    try (CsrMatrix loaded = subject.load().call();
        Csr matrix = Internals.copyOf(new Problem(loaded))) {
      List<Observation> observations = new ArrayList<>();
      observations.add(
          new Observation(
              subject.name(), subject.collection(), measure(matrix, Options.defaults(), true)));
      if (alsoAlone) {
        observations.add(
            new Observation(
                subject.name(),
                subject.collection(),
                measure(matrix, Options.defaults().threads(1), false)));
      }
      return observations;
    }
  }

  private Map<String, Double> measure(Csr matrix, Options options, boolean published)
      throws InterruptedException {
    Settings settings = Internals.settings(options);
    Survey survey = Survey.of(matrix, settings);
    Map<String, Double> numbers = new LinkedHashMap<>();
    numbers.put("threads", (double) survey.target().threads());
    machine.values().forEach((quantity, value) -> numbers.put(quantity.label(), value));
    numbers.put("reported_cache_bytes", (double) Caches.current().lastLevelBytes());
    Formats.features()
        .forEach(feature -> numbers.put(feature.label(), survey.sample().get(feature)));
    awaitQuiet();
    Profile profile =
        published
            ? Profile.measure(matrix, survey.target(), settings.kernels())
            : new Profile(0, 0, 0);
    numbers.put("noxmiss", profile.noxmiss());
    numbers.put("inflate", profile.inflate());
    numbers.put("balance", profile.balance());
    for (Format format : Formats.ALL) {
      numbers.put("multiply:" + format.label(), 0.0);
      numbers.put("encode:" + format.label(), 0.0);
    }
    // OpenMP's workers spin for long, so its formats come last and have turns of their own.
    List<Format> suitable =
        Formats.ALL.stream()
            .filter(f -> f.isPlausible(survey.sample()) && survey.allows(f))
            .toList();
    time(survey, suitable.stream().filter(Format::isCandidate).toList(), numbers);
    time(
        survey,
        suitable.stream()
            .filter(f -> published ? !f.isCandidate() : f == CsrFormat.BASELINE)
            .toList(),
        numbers);
    return numbers;
  }

  /** Formats take turns, so that all meet the same noise. Those with one recipe share a timing. */
  private static void time(Survey survey, List<Format> formats, Map<String, Double> numbers)
      throws InterruptedException {
    Kernels kernels = KernelChoice.of(Kernels.Kind.NATIVE).kernels();
    Map<Recipe, EncodedMatrix> built = new LinkedHashMap<>();
    Map<Recipe, Double> encoding = new HashMap<>();
    for (Recipe recipe : formats.stream().map(survey::recipe).distinct().toList()) {
      long start = System.nanoTime();
      built.put(recipe, EncodedMatrix.encode(survey.matrix(), recipe, kernels));
      encoding.put(recipe, (System.nanoTime() - start) * 1e-9);
    }
    awaitQuiet();
    Trial trial = new Trial(survey.matrix(), kernels.precision());
    Map<Recipe, Double> multiply = new HashMap<>();
    long start = System.nanoTime();
    for (int round = 0; round < ROUNDS || System.nanoTime() - start < LEAST_NANOS; round++) {
      built.forEach(
          (recipe, encoded) -> {
            long turn = System.nanoTime();
            do {
              multiply.merge(
                  recipe,
                  trial.seconds(encoded, survey.matrix().nonzeros() > 4e6 ? 1 : 4),
                  Math::min);
            } while (System.nanoTime() - turn < TURN_NANOS);
          });
    }
    built.values().forEach(EncodedMatrix::close);
    for (Format format : formats) {
      numbers.put("multiply:" + format.label(), multiply.get(survey.recipe(format)));
      numbers.put("encode:" + format.label(), encoding.get(survey.recipe(format)));
    }
  }

  private static void awaitQuiet() throws InterruptedException {
    com.sun.management.OperatingSystemMXBean system =
        ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class);
    for (long before = -1, i = 0; i < 50 && before != system.getProcessCpuTime(); i++) {
      before = system.getProcessCpuTime();
      Thread.sleep(15);
    }
  }
}
