package org.sparsetune.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.Plan;
import org.sparsetune.io.Generators;

@Timeout(60)
class AnalysisTest {
  private static final String ARRAYS =
      "param N = 64;\ndouble s, A[2 * N + 9], B[2 * N + 9], M[N][N], P[N][N];\n";
  private static final String EACH = "parallel for (i = 0; i < N; i++) ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "A[i] = B[i + 3] + B[i + 7]; | 2 | B[d0] -> d0 - 5",
        "A[i] = B[N - 1 - i]; | 0 | B[d0] -> -d0 + N - 1",
        "A[i] = B[2 * i] + B[2 * i + 1]; | 0.25 | B[d0] -> 1/2 d0 - 1/4",
        "A[2 * i] = A[2 * i + 1]; | 0.25 | A[d0] -> 1/2 d0",
        "for (j = 0; j <= i; j++) P[i][j] = M[j][i]; | 0 | M[d0][d1] -> d1",
        "for (j = 0; j < 5; j++) A[i] += B[i + j]; | 2 | B[d0] -> d0 - 2"
      })
  void findsTheMapsAndTheDistance(String body, double distance, String map) {
    Localisation analysis = Localisation.of(Program.parse(ARRAYS + EACH + body));
    assertThat(analysis.groups())
        .singleElement()
        .extracting(Localisation.Group::distance)
        .isEqualTo(distance);
    assertThat(analysis.toString()).contains(map);
  }

  @Test
  void namesTheConflictAndLaysOutTheRest() {
    String text =
        ARRAYS
            + EACH
            + "for (j = 0; j < N; j++)\nP[i][j] = M[i][j] + M[j][i];\n"
            + EACH
            + "A[i] = B[i] * s;";
    for (String program : List.of(text, text.replace("param", "const"))) {
      Localisation analysis = Localisation.of(Program.parse(program));
      assertThat(analysis.localisable()).isFalse();
      assertThat(analysis.groups().getFirst().conflicts())
          .containsExactly("M[i][j] on line 4", "M[j][i] on line 4");
      assertThat(
              DataLayout.banked(analysis, new Banks(4, 64)).arrays().stream()
                  .filter(ArrayLayout::isBanked)
                  .map(ArrayLayout::name))
          .containsExactly("A", "B", "M", "P");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "A[i * i] = 0; | 4 | a subscript of A is not affine",
        "A[i / 2] = 0; | 4 | not affine",
        "A[B[i]] = 0; | 4 | not affine: it reads B",
        "A[i + 1] = A[i]; | 3 | carries a dependence: one iteration writes A[i + 1] on line 4",
        "s += A[i]; | 3 | carries a dependence",
        "for (j = 0; j < N; j++) M[i][j] = M[j][i]; | 3 | carries a dependence",
        "A[i - 1] = 0; | 4 | A[i - 1] can lie outside",
        "M[i] = 0; | 4 | takes 2 subscripts",
        "A[i] = rand(); | 4 | calling rand is not supported",
        "A[i] = 1 | 4 | expected ';'",
        "for (j = 0; j < N; j *= 2) A[i] = 0; | 4 | steps j by a constant",
        "A[99999999999 * 99999999999] = 0; | 4 | too large"
      })
  void errorsNameTheLine(String body, int line, String cause) {
    assertThatThrownBy(() -> Program.parse(ARRAYS + EACH + "\n" + body))
        .isInstanceOf(LoopException.class)
        .hasMessageContainingAll("line " + line + ":", cause);
  }

  @Test
  void theBuilderAndResavedTextGiveOneProgram() {
    Program built =
        Program.builder()
            .parameter("N", 64)
            .array("A", "N")
            .array("B", "N")
            .parallel("i", "1", "N", body -> body.assign("B[i]", "A[i - 1]"))
            .build();
    Program typed =
        Program.parse(
            "\uFEFFparam N=64; /* a\r\nnote */ double A[N],\tB[N];\r\n\r\n#pragma omp parallel for\r\nfor (int i=1; i<=N-1; ++i) B[i]=A[i-1]; // end");
    assertThat(
            DataLayout.banked(Localisation.of(built), new Banks(3, 64))
                .toC("k")
                .replaceAll("line \\d", ""))
        .isEqualTo(
            DataLayout.banked(Localisation.of(typed), new Banks(3, 64))
                .toC("k")
                .replaceAll("line \\d", ""));
  }

  @Test
  void linesTravelAlongTheRowAndThenTheColumn() {
    Mesh mesh = Mesh.of(new Banks(4, 64));
    Traffic traffic =
        mesh.simulate(
            DataLayout.plain(Program.parse("double A[32]; A[0] = A[24] + A[25];"), mesh.banks()));
    assertThat(traffic)
        .isEqualTo(
            new Traffic(
                3, 2, 1, 1, 2, List.of(new Traffic.Link(2, 0, 1), new Traffic.Link(3, 2, 1))));
  }

  @Test
  void firstTouchKeepsAStencilsReadsLocal() {
    Mesh mesh = Mesh.of(new Banks(4, 64));
    try (Plan plan = Plan.tune(Generators.generate("gen:poisson3d:32"))) {
      Traffic interleaved = mesh.simulate(plan, Mesh.Placement.INTERLEAVED);
      assertThat(interleaved.accesses()).isEqualTo(plan.matrix().nonzeros());
      assertThat((double) interleaved.remoteAccesses() / interleaved.accesses())
          .isCloseTo(0.75, within(0.01));
      // Each of three borders is read across from both sides: a plane of 1,024 entries each way.
      assertThat(mesh.simulate(plan, Mesh.Placement.FIRST_TOUCH).remoteAccesses())
          .isCloseTo(6 * 1024, within(1500L));
    }
  }
}
