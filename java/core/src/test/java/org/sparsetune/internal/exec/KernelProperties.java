package org.sparsetune.internal.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.Example;
import org.sparsetune.Examples;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.Encoder;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.csr.CsrStrategy;
import org.sparsetune.internal.format.csr.InPlaceStrategy;
import org.sparsetune.internal.format.renumbered.RenumberedFormat;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.IndexCode;
import org.sparsetune.internal.format.tile.PackedTile;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Schedule;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.TileStore;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.format.tile.ValueMap;
import org.sparsetune.internal.format.twophase.TwoPhaseFormat;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.NativeLibrary;

/**
 * Every recipe on every back end, with caches and tasks shrunk so that small matrices reach all
 * paths.
 */
@SuppressWarnings("EnumOrdinal") // seeds pick among all of an enum's values, in any order
class KernelProperties {
  private static final List<Kernels> BACK_ENDS = backEnds();
  private static final Caches TINY = new Caches(512, 4096, 16_384, 2, 64, true);

  /** The sanitized and the emulated kernels take part when {@code ./test} has built them. */
  private static List<Kernels> backEnds() {
    List<Kernels> backEnds = new ArrayList<>();
    Stream.of(Kernels.Kind.SCALAR, Kernels.Kind.VECTOR)
        .forEach(kind -> backEnds.add(KernelChoice.of(kind).kernels()));
    NativeLibrary.ISA.orThrow("NATIVE");
    Isa.supported().forEach(isa -> backEnds.add(new NativeKernels(isa, Precision.DOUBLE)));
    ReplayKernels.Route.built().forEach(route -> backEnds.addAll(route.start()));
    System.out.println("kernels under test: " + backEnds.stream().map(Kernels::isa).toList());
    return backEnds;
  }

  /** The properties pass without a route, so this shows each missing one as skipped. */
  @ParameterizedTest
  @EnumSource
  void eachRouteTakesPart(ReplayKernels.Route route) {
    assumeTrue(ReplayKernels.Route.built().contains(route), "KERNEL_ROUTES does not name it");
    assertThat(BACK_ENDS).anyMatch(kernels -> kernels.isa().endsWith(route.name()));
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

  static Target target(Kernels kernels, long seed, boolean ordered) {
    SplittableRandom random = new SplittableRandom(seed);
    return new Target(
        random.nextInt(1, 5),
        random.nextBoolean() ? TINY : Caches.current(),
        kernels.names(),
        kernels.kind() == Kernels.Kind.NATIVE,
        kernels.precision(),
        random.nextBoolean() ? 256 : Target.TASK_ENTRIES,
        Target.Residence.values()[random.nextInt(3)],
        random.nextBoolean(),
        ordered);
  }

  private static Recipe mixOfRemedies(SplittableRandom random, Target target) {
    // The Java kernel reads plain columns only.
    IndexCode code =
        target.inC()
            ? IndexCode.values()[random.nextInt(1, IndexCode.values().length)]
            : IndexCode.I32;
    CsrStrategy csr = new CsrStrategy(code, 5 * random.nextInt(3), random.nextBoolean(), false);
    return new Recipe(csr, Schedule.values()[random.nextInt(Schedule.values().length)], target);
  }

  /**
   * Returns the recipe of every format that the back end runs, whether it suits the matrix or not.
   */
  static List<Recipe> recipes(AnyCsr matrix, Kernels kernels, long seed) {
    Target target = target(kernels, seed, false);
    Sample sample = new Sample(matrix, target.threads());
    SplittableRandom random = new SplittableRandom(seed);
    List<Recipe> recipes =
        new ArrayList<>(
            List.of(
                mixOfRemedies(random, target),
                mixOfRemedies(random, target),
                new Recipe(new InPlaceStrategy(), target)));
    Formats.ALL.forEach(format -> recipes.add(format.recipe(sample, target)));
    recipes.removeIf(recipe -> !target.runs(recipe.strategy().needs()));
    return recipes;
  }

  private static void forEachRecipe(
      List<Kernels> backEnds, Example example, long seed, BiConsumer<EncodedMatrix, String> check) {
    forEachRecipe(backEnds, example.storage(), example.toString(), seed, check);
  }

  static void forEachRecipe(
      List<Kernels> backEnds,
      AnyCsr matrix,
      String name,
      long seed,
      BiConsumer<EncodedMatrix, String> check) {
    for (Kernels kernels : backEnds) {
      for (Recipe recipe : recipes(matrix, kernels, seed)) {
        try (EncodedMatrix encoded = EncodedMatrix.encode(matrix, recipe, kernels)) {
          check.accept(encoded, name + " on " + kernels.isa() + " by " + recipe);
        }
      }
    }
  }

  static double[] product(EncodedMatrix encoded, double[] x, int rows) {
    double[] y = new double[rows];
    Arrays.fill(y, Double.NaN);
    try (Multiplication product = encoded.begin()) {
      product.of(x, y).scaleAndAdd(1, 0);
    }
    return y;
  }

  /** Takes NaN as equal to NaN, and 0.0 as equal to -0.0. */
  static void assertSame(double[] actual, double[] expected, String what) {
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
        BACK_ENDS,
        example,
        seed,
        (encoded, what) -> {
          assertSame(product(encoded, wild, example.rows()), expectedWild, what);
          assertSame(product(encoded, x, example.rows()), expected, what);
        });
  }

  /** Most twins differ a little, and a few by more than a correction holds, or are missing. */
  @Property(tries = 40, seed = "8")
  void nearlySymmetricMatricesKeepEveryValue(
      @ForAll boolean blocks, @ForAll boolean single, @ForAll("seeds") long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Example example =
        Examples.make(
                blocks ? Examples.Shape.BLOCKS : Examples.Shape.STENCIL,
                Examples.Values.FLOATS,
                seed)
            .squared()
            .map(value -> value + (random.nextInt(99) == 0 ? 1021 : random.nextInt(-2, 3)));
    double[] x = Examples.wholeVector(example.cols(), seed);
    double[] expected = example.times(x);
    forEachRecipe(
        in(single ? Precision.FLOAT : Precision.DOUBLE),
        example,
        seed,
        (encoded, what) -> assertSame(product(encoded, x, example.rows()), expected, what));
  }

  /** A product with a unit vector shows each stored value, with no rounding to hide an error. */
  @ParameterizedTest
  @ValueSource(strings = {"MIRRORED_ROWS", "MIRRORED_BLOCKS_3"})
  void twinsThatDifferByRoundingAreStoredOnce(String name) {
    int side = 150;
    SplittableRandom random = new SplittableRandom(1);
    double[][] dense = new double[side][side];
    for (int i = 0; i < side; i++) {
      for (int j = 0; j <= i; j++) {
        dense[i][j] = random.nextGaussian();
        dense[j][i] = dense[i][j] + random.nextInt(-9, 10) * Math.ulp(dense[i][j]);
      }
    }
    Csr matrix = Example.of(dense).storage();
    Kernels kernels = KernelChoice.of(Kernels.Kind.NATIVE).kernels();
    Target target = target(kernels, 1, false).divided(1, Target.TASK_ENTRIES);
    Format format = Formats.ALL.stream().filter(f -> f.name().equals(name)).findAny().orElseThrow();
    Recipe recipe = format.recipe(new Sample(matrix, 1), target);
    try (EncodedMatrix encoded = EncodedMatrix.encode(matrix, recipe, kernels)) {
      assertThat(encoded.bytes()).isLessThan(7L * side * side);
      for (int j = 0; j < side; j++) {
        int column = j;
        double[] unit = new double[side];
        unit[column] = 1;
        assertThat(product(encoded, unit, side))
            .isEqualTo(Arrays.stream(dense).mapToDouble(row -> row[column]).toArray());
      }
    }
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
        BACK_ENDS,
        example,
        seed,
        (encoded, what) -> {
          double[] y = before.clone();
          try (Multiplication product = encoded.begin()) {
            product.of(x, y).from(3, 9).scaleAndAdd(-2, 0.5);
          }
          assertSame(y, expected, what);
        });
  }

  @Property(tries = 20, seed = "7")
  void everyEpilogueInBothPrecisions(
      @ForAll("exact") Example any, @ForAll("seeds") long seed, @ForAll boolean single) {
    Example example = any.squared().map(value -> value % 8);
    int side = example.rows();
    double[] x = Examples.wholeVector(side, seed);
    double[] b = Examples.wholeVector(side, seed + 1);
    double[] d = Examples.wholeVector(side, seed + 2);
    double[] sums = example.times(x);
    double[] relaxed =
        IntStream.range(0, side).mapToDouble(i -> x[i] + d[i] * (b[i] - sums[i])).toArray();
    double dot = IntStream.range(0, side).mapToDouble(i -> x[i] * sums[i]).sum();
    forEachRecipe(
        in(single ? Precision.FLOAT : Precision.DOUBLE),
        example,
        seed,
        (encoded, what) -> {
          double[] y = new double[side];
          try (Multiplication product = encoded.begin()) {
            assertThat(product.of(x, y).dot()).as(what).isCloseTo(dot, within(0.0));
            product.b().wrap(b);
            product.d().wrap(d);
            product.relax();
          }
          assertSame(y, relaxed, what);
        });
  }

  static List<Kernels> in(Precision precision) {
    return BACK_ENDS.stream().map(kernels -> kernels.in(precision)).toList();
  }

  @Property(tries = 25, seed = "3")
  void realProductsAreRoundedOnlyAndRepeat(
      @ForAll("real") Example example, @ForAll("seeds") long seed) {
    double[] x = Examples.realVector(example.cols(), seed);
    Set<Integer> checked = new HashSet<>();
    forEachRecipe(
        BACK_ENDS,
        example,
        seed,
        (encoded, what) -> {
          double[] y = product(encoded, x, example.rows());
          assertThat(product(encoded, x, example.rows())).as(what).isEqualTo(y);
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
    Csr matrix = example.storage();
    for (Kernels kernels : BACK_ENDS) {
      Target target = target(kernels, seed, true);
      for (Format format :
          List.of(
              SliceFormat.DIRECT,
              TwoPhaseFormat.TWO_PHASE_IN_ORDER,
              new RenumberedFormat(SliceFormat.DIRECT))) {
        Recipe recipe = format.recipe(new Sample(matrix, 1), target);
        try (EncodedMatrix encoded = EncodedMatrix.encode(matrix, recipe, kernels)) {
          assertThat(product(encoded, x, example.rows()))
              .as("%s on %s", recipe, kernels.isa())
              .isEqualTo(example.times(x));
        }
      }
    }
  }

  @Property(tries = 60, seed = "5")
  void updatersTakeNewValuesOrRefuseThem(
      @ForAll("exact") Example example, @ForAll("seeds") long seed) {
    Csr matrix = example.storage();
    double[] x = Examples.wholeVector(example.cols(), seed);
    SplittableRandom random = new SplittableRandom(seed);
    Example negated = example.map(value -> -value);
    Example scrambled = example.map(_ -> random.nextInt(99));
    for (Kernels kernels :
        List.of(JavaKernels.SCALAR, KernelChoice.of(Kernels.Kind.NATIVE).kernels())) {
      List<Recipe> recipes = recipes(matrix, kernels, seed);
      recipes.removeIf(recipe -> recipe.strategy().isInPlace());
      for (Recipe recipe : recipes) {
        ValueMap map = new ValueMap(matrix.nonzeros());
        ValueUpdater updater;
        try (EncodedMatrix first = EncodedMatrix.encode(matrix, recipe, kernels, "A", map)) {
          updater = new ValueUpdater(first, map);
        }
        assertSame(
            product(updater.encode(negated.storage()), x, example.rows()),
            negated.times(x),
            recipe.toString());
        EncodedMatrix filled = updater.encode(scrambled.storage());
        if (filled == null) {
          assertThat(recipe.strategy().mirrored() || recipe.target().fewValues()).isTrue();
        } else {
          assertSame(product(filled, x, example.rows()), scrambled.times(x), recipe.toString());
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
    float[] x = Examples.floats(wide);
    double[] expected = Arrays.stream(example.times(wide)).map(sum -> 2 * sum).toArray();
    forEachRecipe(
        in(Precision.FLOAT),
        example,
        seed,
        (encoded, what) -> {
          float[] y = new float[example.rows()];
          try (Multiplication product = encoded.begin()) {
            product.of(x, y).scaleAndAdd(1, 0);
            product.scaleAndAdd(1, 1);
          }
          assertSame(Examples.doubles(y), expected, what);
        });
  }

  /**
   * Guards the properties above: they prove nothing of a kernel that their examples never reach.
   */
  @Test
  void theExamplesReachEveryLayoutAndValueCode() {
    Set<String> reached = ConcurrentHashMap.newKeySet();
    Set<ValueCode> codes = ConcurrentHashMap.newKeySet();
    TileStore recorder =
        (_, tiles, values) -> {
          for (Tile tile : tiles) {
            reached.add(tile.layout().kernel());
            codes.add(new PackedTile(tile, values, Precision.DOUBLE).valueCode());
          }
        };
    Kernels kernels = new NativeKernels(Isa.PORTABLE, Precision.DOUBLE);
    for (int seed = 0; seed < 60; seed++) {
      Csr matrix =
          Examples.make(
                  Examples.Shape.values()[seed % 10], Examples.Values.values()[seed / 10], seed)
              .storage();
      recipes(matrix, kernels, seed)
          .forEach(recipe -> Encoder.encode(matrix, recipe, recorder, null));
    }
    assertThat(reached).isEqualTo(kernels.names());
    assertThat(codes).contains(ValueCode.values());
  }
}
