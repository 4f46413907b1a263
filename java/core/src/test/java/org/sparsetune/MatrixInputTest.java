package org.sparsetune;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MatrixInputTest {
  private static double[][] dense(CsrMatrix matrix) {
    return IntStream.range(0, matrix.rows())
        .mapToObj(
            i -> IntStream.range(0, matrix.cols()).mapToDouble(j -> matrix.get(i, j)).toArray())
        .toArray(double[][]::new);
  }

  enum Form {
    TRIPLETS,
    CSR,
    CSC,
    OF,
    BUILDER
  }

  @Property(tries = 300, seed = "1")
  void everyFormTakesValuesInTheCallersOrder(
      @ForAll long seed, @ForAll Form form, @ForAll boolean oneBased, @ForAll boolean triangle) {
    SplittableRandom random = new SplittableRandom(seed);
    boolean plain = form == Form.OF || form == Form.BUILDER;
    boolean mirrored = triangle && !plain;
    int base = oneBased && !plain ? 1 : 0;
    int rows = 6;
    int cols = mirrored ? 6 : 9;
    List<int[]> places = new ArrayList<>();
    for (int k = random.nextInt(40); k > 0; k--) {
      int row = random.nextInt(rows);
      places.add(new int[] {row, random.nextInt(mirrored ? row + 1 : cols)});
    }
    int major = form == Form.CSC ? 1 : 0;
    if (form != Form.TRIPLETS && form != Form.BUILDER) {
      places.sort(Comparator.comparingInt(place -> place[major]));
    }
    IntFunction<int[]> indices =
        axis -> places.stream().mapToInt(place -> place[axis] + base).toArray();
    int[] pointers =
        IntStream.rangeClosed(0, major == 0 ? rows : cols)
            .map(line -> base + (int) places.stream().filter(place -> place[major] < line).count())
            .toArray();
    Function<double[], double[][]> sum =
        values -> {
          double[][] dense = new double[rows][cols];
          for (int k = 0; k < values.length; k++) {
            int[] place = places.get(k);
            dense[place[0]][place[1]] += values[k];
            if (mirrored) {
              dense[place[1]][place[0]] = dense[place[0]][place[1]];
            }
          }
          return dense;
        };
    double[] first = random.doubles(places.size()).toArray();
    MatrixInput input =
        base == 1 ? CsrMatrix.input(rows, cols).oneBased() : CsrMatrix.input(rows, cols);
    input = mirrored ? input.symmetricTriangle() : input;
    CsrMatrix matrix =
        switch (form) {
          case TRIPLETS -> input.triplets(indices.apply(0), indices.apply(1), first);
          case CSR -> input.csr(pointers, indices.apply(1), first);
          case CSC -> input.csc(pointers, indices.apply(0), first);
          case OF -> CsrMatrix.of(rows, cols, pointers, indices.apply(1), first);
          case BUILDER -> {
            CsrMatrix.Builder builder = CsrMatrix.builder(rows, cols);
            for (int k = 0; k < first.length; k++) {
              builder.add(places.get(k)[0], places.get(k)[1], first[k]);
              if (k % 7 == 6) {
                builder.build();
              }
            }
            yield builder.build();
          }
        };
    double[] second = random.doubles(places.size()).toArray();
    assertThat(dense(matrix.withValues(second))).isDeepEqualTo(sum.apply(second));
    assertThat(dense(matrix)).isDeepEqualTo(sum.apply(first));
    assertThat(dense(matrix.transpose().transpose())).isDeepEqualTo(sum.apply(first));
    assertThat(matrix.isSymmetric()).isEqualTo(mirrored);
  }

  @Test
  void readsSegmentsOffTheHeap() {
    try (Arena arena = Arena.ofConfined()) {
      CsrMatrix matrix =
          CsrMatrix.input(2, 2)
              .oneBased()
              .symmetricTriangle()
              .csr(
                  arena.allocateFrom(JAVA_INT, 1, 3, 4),
                  arena.allocateFrom(JAVA_INT, 1, 2, 2),
                  arena.allocateFrom(JAVA_DOUBLE, 4, 1, 3));
      assertThat(dense(matrix)).isDeepEqualTo(new double[][] {{4, 1}, {1, 3}});
      assertThat(matrix.diagonal()).containsExactly(4, 3);
    }
  }

  @Test
  void namesWhatIsWrong() {
    MatrixInput input = CsrMatrix.input(2, 2);
    int[] both = {0, 1};
    double[] values = {1, 2};
    assertThatThrownBy(() -> input.oneBased().triplets(both, both, values))
        .hasMessageContainingAll("(0, 0) at position 0", "start at 1");
    assertThatThrownBy(() -> input.symmetricTriangle().triplets(both, new int[] {1, 0}, values))
        .hasMessageContaining("other triangle");
    assertThatThrownBy(() -> input.triplets(both, both, new double[3]))
        .hasMessageContaining("values has 3");
    assertThatThrownBy(() -> input.csc(new int[] {0, 2, 1}, both, values))
        .hasMessageContaining("colPtr[2] is 1");
    assertThatThrownBy(() -> input.triplets(both, both, values).withValues(new double[3]))
        .hasMessage("values has 3 entries, but the matrix was made from 2");
  }
}
