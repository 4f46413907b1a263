package org.sparsetune.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;

class GeneratorsTest {
  private static double[][] dense(String name) {
    return MatrixFilesTest.dense(Generators.generate(name));
  }

  @Test
  void poissonHasSevenPointsLessTheFaces() {
    CsrMatrix matrix = Generators.generate("gen:poisson3d:10");
    assertThat(matrix.nonzeros()).isEqualTo(7 * 1000 - 6 * 100);
    assertThat(matrix.get(555, 555)).isEqualTo(6);
    assertThat(matrix.get(555, 455)).isEqualTo(-1);
  }

  @Test
  void nasCgClassSIsThePublishedMatrix() {
    CsrMatrix matrix = Generators.generate("gen:nascg:S");
    assertThat(matrix.nonzeros()).isEqualTo(78_148);
    assertThat(matrix.get(0, 0)).isCloseTo(-8.827405531242738, within(1e-13));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gen:stencil27:4", "gen:mesh3:4"})
  void meshesAreSymmetricAndDiagonallyDominant(String name) {
    double[][] a = dense(name);
    for (int i = 0; i < a.length; i++) {
      int row = i;
      assertThat(a[i]).containsExactly(Stream.of(a).mapToDouble(other -> other[row]).toArray());
      assertThat(2 * a[i][i]).isGreaterThan(Arrays.stream(a[i]).map(Math::abs).sum());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"gen:band:90", "gen:random:90", "gen:rmat:6", "gen:circuit:90", "gen:mesh3:3"})
  void theSeedAloneDecides(String name) {
    assertThat(dense(name + ":5"))
        .isDeepEqualTo(dense(name + ":5"))
        .isNotEqualTo(dense(name + ":6"));
  }

  @ParameterizedTest
  @CsvSource({
    "gen:cube:3, no generator",
    "gen:band, no generator",
    "gen:rmat:99, 1..26",
    "gen:band:x, whole number"
  })
  void refusesBadNames(String name, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Generators.generate(name))
        .withMessageContaining(message);
  }
}
