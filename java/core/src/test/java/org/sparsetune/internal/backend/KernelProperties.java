package org.sparsetune.internal.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.sparsetune.Backend;
import org.sparsetune.Example;
import org.sparsetune.Examples;
import org.sparsetune.Options;
import org.sparsetune.internal.encode.CsrStrategy;
import org.sparsetune.internal.encode.DirectStrategy;
import org.sparsetune.internal.encode.Encoding;
import org.sparsetune.internal.encode.InPlaceStrategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.format.Task;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.library.Isa;
import org.sparsetune.internal.library.NativeLibrary;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.select.Candidate;
import org.sparsetune.internal.select.Survey;

/**
 * Every recipe on every back end, with caches and tasks shrunk so that small matrices reach all
 * paths.
 */
class KernelProperties {
  private static final List<Engine> ENGINES = engines();
  private static final Caches TINY = new Caches(512, 4096, 16_384, 64, true);

  /** The sanitized and the emulated kernels take part when {@code ./test} has built them. */
  private static List<Engine> engines() {
    List<Engine> engines = new ArrayList<>();
    Stream.of(Backend.SCALAR, Backend.VECTOR).forEach(b -> engines.add(Engines.choose(b).engine()));
    NativeLibrary.ISA.orThrow(Backend.NATIVE);
    Isa.supported().forEach(isa -> engines.add(new NativeEngine(isa)));
    String sanitized = System.getProperty("replay.sanitized");
    if (sanitized != null) {
      Process process = ReplayEngine.start(sanitized);
      Isa.supported()
          .forEach(isa -> engines.add(new ReplayEngine("sanitized " + isa, isa, process)));
    }
    String neon = System.getProperty("replay.neon");
    if (neon != null) {
      Process process = ReplayEngine.start("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", neon);
      engines.add(new ReplayEngine("emulated NEON", Isa.NEON, process));
    }
    System.out.println("kernels under test: " + engines.stream().map(Engine::isa).toList());
    return engines;
  }

  @Provide
  Arbitrary<Example> exact() {
    return Examples.exact();
  }

  @Provide
  Arbitrary<Example> real() {
    return Examples.real();
  }

  @Provide
  Arbitrary<Long> seeds() {
    return Examples.seeds();
  }

  private static Target target(Engine engine, long seed, boolean ordered) {
    SplittableRandom random = new SplittableRandom(seed);
    return new Target(
        random.nextInt(1, 5),
        random.nextBoolean() ? TINY : Caches.current(),
        engine.layouts(),
        random.nextBoolean() ? 256 : Target.TASK_ENTRIES,
        Target.Residence.values()[random.nextInt(3)],
        random.nextBoolean(),
        ordered);
  }

  private static Recipe mixOfRemedies(SplittableRandom random, Target target) {
    IndexCode code = IndexCode.values()[random.nextInt(1, IndexCode.values().length)];
    CsrStrategy csr = new CsrStrategy(code, 5 * random.nextInt(3), random.nextBoolean(), false);
    return new Recipe(csr, Schedule.values()[random.nextInt(Schedule.values().length)], target);
  }

  private static void forEachRecipe(
      List<Engine> engines, Example example, long seed, BiConsumer<Executable, String> check) {
    CsrStorage matrix = example.storage();
    for (Engine engine : engines) {
      Target target = target(engine, seed, false);
      Survey survey = new Survey(matrix, Options.defaults(), engine);
      SplittableRandom random = new SplittableRandom(seed);
      List<Recipe> recipes =
          new ArrayList<>(
              List.of(
                  mixOfRemedies(random, target),
                  mixOfRemedies(random, target),
                  new Recipe(new InPlaceStrategy(), Schedule.CREW, target)));
      Stream.of(Candidate.values())
          .forEach(candidate -> recipes.add(candidate.recipe(survey, target)));
      recipes.removeIf(recipe -> !engine.layouts().contains(recipe.strategy().needs()));
      for (Recipe recipe : recipes) {
        try (Executable executable = new Executable(matrix, recipe, engine)) {
          check.accept(executable, example + " on " + engine.isa() + " by " + recipe);
        }
      }
    }
  }

  private static double[] product(Executable executable, double[] x, int rows) {
    double[] y = new double[rows];
    Arrays.fill(y, Double.NaN);
    executable.multiply(1, x, 0, 0, y, 0);
    return y;
  }

  /** Takes NaN as equal to NaN, and 0.0 as equal to -0.0. */
  private static void assertSame(double[] actual, double[] expected, String what) {
    for (int i = 0; i < expected.length; i++) {
      if (Double.compare(actual[i] + 0.0, expected[i] + 0.0) != 0) {
        throw new AssertionError(
            "row %d is %s, not %s: %s".formatted(i, actual[i], expected[i], what));
      }
    }
  }

  @Property(tries = 200, seed = "1")
  void productsAreExactAndOnlyStoredColumnsSpreadNan(
      @ForAll("exact") Example example, @ForAll("seeds") long seed) {
    double[] x = Examples.wholeVector(example.cols(), seed);
    double[] wild = x.clone();
    double[] poisons = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    new SplittableRandom(seed)
        .ints(x.length == 0 ? 0 : 1 + x.length / 40, 0, Math.max(1, x.length))
        .forEach(j -> wild[j] = poisons[j % 3]);
    double[] expected = example.times(x);
    double[] expectedWild = example.times(wild);
    forEachRecipe(
        ENGINES,
        example,
        seed,
        (executable, what) -> {
          assertSame(product(executable, wild, example.rows()), expectedWild, what);
          assertSame(product(executable, x, example.rows()), expected, what);
        });
  }

  @Property(tries = 50, seed = "2")
  void scalingTouchesOnlyItsOwnRangeOfY(
      @ForAll("exact") Example example, @ForAll("seeds") long seed) {
    double[] x = Examples.wholeVector(example.cols() + 3, seed);
    double[] before = Examples.wholeVector(example.rows() + 18, seed + 1);
    double[] plain = example.times(Arrays.copyOfRange(x, 3, x.length));
    double[] expected = before.clone();
    for (int i = 0; i < plain.length; i++) {
      expected[9 + i] = -2 * plain[i] + 0.5 * before[9 + i];
    }
    forEachRecipe(
        ENGINES,
        example,
        seed,
        (executable, what) -> {
          double[] y = before.clone();
          executable.multiply(-2, x, 3, 0.5, y, 9);
          assertSame(y, expected, what);
        });
  }

  @Property(tries = 25, seed = "3")
  void realProductsAreRoundedOnlyAndRepeat(
      @ForAll("real") Example example, @ForAll("seeds") long seed) {
    double[] x = Examples.realVector(example.cols(), seed);
    Set<Integer> checked = new HashSet<>();
    forEachRecipe(
        ENGINES,
        example,
        seed,
        (executable, what) -> {
          double[] y = product(executable, x, example.rows());
          assertThat(product(executable, x, example.rows())).as(what).isEqualTo(y);
          if (checked.add(Arrays.hashCode(y))) {
            example.assertRounded(x, y);
          }
        });
  }

  @Property(tries = 200, seed = "4")
  void orderedTargetsGiveTheBitsOfTheTextbookLoop(
      @ForAll Examples.Shape shape, @ForAll Examples.Values values, @ForAll("seeds") long seed) {
    Example example = Examples.make(shape, values, seed);
    double[] x = Examples.realVector(example.cols(), seed);
    CsrStorage matrix = example.storage();
    for (Engine engine : ENGINES) {
      Recipe recipe = new Recipe(new DirectStrategy(), Schedule.CREW, target(engine, seed, true));
      try (Executable executable = new Executable(matrix, recipe, engine)) {
        assertThat(product(executable, x, example.rows()))
            .as("%s on %s", recipe, engine.isa())
            .isEqualTo(example.times(x));
      }
    }
  }

  @Property(tries = 60, seed = "5")
  void templatesTakeNewValuesOrRefuseThem(
      @ForAll("exact") Example example, @ForAll("seeds") long seed) {
    CsrStorage matrix = example.storage();
    double[] x = Examples.wholeVector(example.cols(), seed);
    SplittableRandom random = new SplittableRandom(seed);
    Example negated = example.map(value -> -value);
    Example scrambled = example.map(_ -> random.nextInt(99));
    for (Engine engine : List.of(JavaEngine.SCALAR, Engines.choose(Backend.NATIVE).engine())) {
      Survey survey = new Survey(matrix, Options.defaults(), engine);
      for (Candidate candidate : Candidate.values()) {
        Recipe recipe = candidate.recipe(survey, target(engine, seed, false));
        if (engine.layouts().contains(recipe.strategy().needs())) {
          Template template = new Template(matrix, recipe, engine);
          assertSame(
              product(template.fill(negated.values()), x, example.rows()),
              negated.times(x),
              recipe.toString());
          Executable filled = template.fill(scrambled.values());
          if (filled == null) {
            assertThat(recipe.strategy().mirrored() || recipe.target().fewValues()).isTrue();
          } else {
            assertSame(product(filled, x, example.rows()), scrambled.times(x), recipe.toString());
          }
        }
      }
    }
  }

  @Property(tries = 50, seed = "6")
  void singlePrecisionKernels(
      @ForAll Examples.Shape shape,
      @ForAll @IntRange(max = 3) int values,
      @ForAll("seeds") long seed) {
    // Sums of these small numbers are exact in floats too.
    Example example =
        Examples.make(shape, Examples.Values.values()[values], seed).map(value -> value % 64);
    double[] wide = Examples.wholeVector(example.cols(), seed);
    new SplittableRandom(seed)
        .ints(wide.length / 50, 0, wide.length + 1)
        .filter(j -> j < wide.length)
        .forEach(j -> wide[j] = Double.POSITIVE_INFINITY);
    float[] x = new float[wide.length];
    IntStream.range(0, x.length).forEach(j -> x[j] = (float) wide[j]);
    double[] expected = Arrays.stream(example.times(wide)).map(sum -> 2 * sum).toArray();
    forEachRecipe(
        ENGINES.stream().map(Engine::forFloats).distinct().toList(),
        example,
        seed,
        (executable, what) -> {
          float[] y = new float[example.rows()];
          executable.multiply(1, x, 0, y);
          executable.multiply(1, x, 1, y);
          assertSame(IntStream.range(0, y.length).mapToDouble(i -> y[i]).toArray(), expected, what);
        });
  }

  /**
   * Guards the properties above: they prove nothing of a kernel that their examples never reach.
   */
  @Test
  void theExamplesReachEveryLayoutAndValueCode() {
    Set<Layout> layouts = EnumSet.noneOf(Layout.class);
    Set<NativeTile.ValueCode> codes = EnumSet.noneOf(NativeTile.ValueCode.class);
    for (int seed = 0; seed < 60; seed++) {
      CsrStorage matrix =
          Examples.make(
                  Examples.Shape.values()[seed % 10], Examples.Values.values()[seed / 10], seed)
              .storage();
      Engine engine = new NativeEngine(Isa.PORTABLE);
      Survey survey = new Survey(matrix, Options.defaults(), engine);
      for (Candidate candidate : Candidate.values()) {
        Recipe recipe = candidate.recipe(survey, target(engine, seed, false));
        Encoding encoding = new Encoding(matrix, recipe.strategy(), recipe.target());
        List<Task> tasks = new ArrayList<>();
        IntStream.range(0, encoding.taskCount()).forEach(t -> tasks.add(encoding.encode(t, 0)));
        tasks.addAll(encoding.packTasks());
        for (NativeTile tile :
            tasks.stream().flatMap(t -> Stream.of(NativeTile.of(t, Isa.PORTABLE))).toList()) {
          layouts.add(tile.tile.layout());
          codes.add(tile.valueCode);
        }
      }
    }
    assertThat(layouts).containsAll(EnumSet.complementOf(EnumSet.of(Layout.IN_PLACE)));
    assertThat(codes).contains(NativeTile.ValueCode.values());
  }
}
