package org.sparsetune.internal.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.sparsetune.internal.exec.KernelProperties.assertSame;
import static org.sparsetune.internal.exec.KernelProperties.product;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.sparsetune.ComplexExample;
import org.sparsetune.DenseComplex.Kind;
import org.sparsetune.Examples;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.format.Encoder;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.PackedTile;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.format.tile.Tile;
import org.sparsetune.internal.format.tile.TileStore;
import org.sparsetune.internal.format.tile.ValueCode;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.runtime.Isa;

/** Every recipe on every back end, as in {@link KernelProperties}, with complex values. */
@SuppressWarnings("EnumOrdinal") // seeds pick among all of an enum's values, in any order
class ComplexKernelProperties {
  private static final List<Kernels> BACK_ENDS = KernelProperties.in(Precision.COMPLEX);

  private static ComplexExample exact(Examples.Shape shape, Kind kind, long seed) {
    ComplexExample a =
        ComplexExample.of(
            Examples.make(shape, Examples.Values.FLOATS, seed).map(value -> value % 64), kind);
    // Tiles without imaginary parts are stored as real.
    return seed % 4 == 0 ? new ComplexExample(a.real(), a.imaginary().map(_ -> 0)) : a;
  }

  @Property(tries = 30, seed = "1")
  void productsAreExactAndOnlyStoredColumnsSpreadNan(
      @ForAll Examples.Shape shape, @ForAll Kind kind, @ForAll long seed) {
    ComplexExample a = exact(shape, kind, seed);
    double[] x = Examples.wholeVector(2 * a.cols(), seed);
    double[] wild = x.clone();
    new SplittableRandom(seed)
        .ints(Math.ceilDiv(x.length, 80), 0, Math.max(1, x.length))
        .forEach(j -> wild[j] = j % 3 == 0 ? Double.NaN : Double.POSITIVE_INFINITY);
    double[] expected = a.times(x);
    double[] expectedWild = a.times(wild);
    double[] tripled = Arrays.stream(expected).map(sum -> 3 * sum).toArray();
    double dot =
        a.rows() == a.cols()
            ? IntStream.range(0, x.length).mapToDouble(i -> x[i] * expected[i]).sum()
            : 0;
    KernelProperties.forEachRecipe(
        BACK_ENDS,
        a.storage(),
        a.toString(),
        seed,
        (encoded, what) -> {
          assertSame(product(encoded, wild, expected.length), expectedWild, what);
          double[] y = product(encoded, x, expected.length);
          assertSame(y, expected, what);
          try (Multiplication product = encoded.begin()) {
            product.of(x, y).scaleAndAdd(4, -1);
            assertSame(y, tripled, what);
            if (a.rows() == a.cols()) {
              assertThat(product.dot()).as(what).isCloseTo(dot, within(0.0));
            }
          }
        });
  }

  @Property(tries = 15, seed = "2")
  void orderedTargetsGiveTheBitsOfTheTextbookLoop(@ForAll Examples.Shape shape, @ForAll long seed) {
    ComplexExample a =
        ComplexExample.of(Examples.make(shape, Examples.Values.REAL, seed), Kind.GENERAL);
    double[] x = Examples.realVector(2 * a.cols(), seed);
    double[] expected = a.times(x);
    ComplexCsr matrix = a.storage();
    for (Kernels kernels : BACK_ENDS) {
      Target target = KernelProperties.target(kernels, seed, true);
      for (Format format : Formats.ALL) {
        Recipe recipe = format.recipe(new Sample(matrix, 1), target);
        if (format.isAllowed(matrix.real(), target) && target.runs(recipe.strategy().needs())) {
          try (EncodedMatrix encoded = EncodedMatrix.encode(matrix, recipe, kernels)) {
            assertThat(product(encoded, x, expected.length))
                .as("%s on %s", recipe, kernels.isa())
                .isEqualTo(expected);
          }
        }
      }
    }
  }

  /** Guards the properties above, which prove nothing of a kernel that they never reach. */
  @Test
  void theExamplesReachEveryLayoutAndCode() {
    Set<String> reached = ConcurrentHashMap.newKeySet();
    Set<String> conjugated = ConcurrentHashMap.newKeySet();
    Set<ValueCode> codes = ConcurrentHashMap.newKeySet();
    TileStore recorder =
        (_, tiles, values) -> {
          for (Tile tile : tiles) {
            codes.add(new PackedTile(tile, values, Precision.COMPLEX).valueCode());
            (tile.has(Tile.CONJUGATE) ? conjugated : reached).add(tile.layout().kernel());
          }
        };
    Kernels kernels = new NativeKernels(Isa.PORTABLE, Precision.COMPLEX);
    for (int seed = 0; seed < 30; seed++) {
      ComplexCsr matrix =
          exact(Examples.Shape.values()[seed % 10], Kind.values()[seed / 10], seed).storage();
      KernelProperties.recipes(matrix, kernels, seed)
          .forEach(recipe -> Encoder.encode(matrix, recipe, recorder, null));
    }
    assertThat(reached).isEqualTo(kernels.names());
    assertThat(codes).containsExactlyInAnyOrder(ValueCode.PLAIN, ValueCode.NARROW);
    assertThat(conjugated).containsExactlyInAnyOrder("mirrored_rows", "mirrored_diagonals");
  }
}
