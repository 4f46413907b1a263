package org.sparsetune.layout;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ModelTest {
  private static final Mesh MESH = Mesh.of(new Banks(16, 64));
  private static final String MV =
      "parallel for (i = 0; i < N; i++) for (j = 0; j < N; j++) y[i] += A[i][j] * x[j];";
  private static final String GEMM =
      """
      param NI = 1000, NJ = 1100, NK = 1200;
      double A[NI][NK], B[NK][NJ], C[NI][NJ];
      for (i = 0; i < NI; i++) for (k = 0; k < NK; k++) for (j = 0; j < NJ; j++) C[i][j] += A[i][k] * B[k][j];
      """;

  private static DataLayout banked(String text) {
    return DataLayout.banked(Localisation.of(Program.parse(text)), MESH.banks());
  }

  private static long remoteLines(String text) {
    return MESH.simulate(banked(text)).remoteLines();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (i = 0; i < N; i++) for (k = 0; k < N; k++) for (j = 0; j < N; j++) C[i][j] += A[i][k] * B[k][j];",
        "for (i = 0; i < N; i++) for (j = 0; j <= i; j++) for (k = 0; k < N; k++) C[i][j] += B[k][i] * B[k][j];",
        "for (i = 1; i < 19; i++) for (j = 0; j < 3000; j++) V[i][j] = U[i - 1][j] + U[i + 1][j] + U[i][j];",
        "for (i = 0; i < 16; i++) for (j = 0; j < 2990; j++) for (u = 0; u < 4; u++) for (v = 0; v < 3; v++) V[i][j] += U[i + u][j + v];",
        "for (k = 0; k < N; k++) for (i = k + 1; i < N; i++) for (j = k + 1; j < N; j++) A[i][j] -= A[i][k] * A[k][j];"
      })
  void estimatesWhatATraceCounts(String nest) {
    Program program =
        Program.parse(
            "param N = 84; double A[N][N], B[N][N], C[N][N]; float U[20][3000], V[20][3000];"
                + nest);
    Mesh mesh = Mesh.of(new Banks(4, 64));
    for (DataLayout layout :
        List.of(
            DataLayout.plain(program, mesh.banks()),
            DataLayout.banked(Localisation.of(program), mesh.banks(), 0))) {
      Traffic counted = Trace.of(layout, mesh);
      Traffic estimated = mesh.simulate(layout);
      assertThat(estimated.remoteLines()).isEqualTo(counted.remoteLines());
      assertThat(estimated.accesses()).isCloseTo(counted.accesses(), withinPercentage(2));
      assertThat(estimated.remoteAccesses())
          .isCloseTo(counted.remoteAccesses(), withinPercentage(15));
      assertThat(estimated.hops()).isCloseTo(counted.hops(), withinPercentage(20));
    }
  }

  @Test
  void aLightLoopDoesNotCostTheHeavyOneItsLayout() {
    String arrays = "param N = 512; double A[N][N], B[N][N], x[N], y[N];\n";
    assertThat(remoteLines(arrays + "parallel for (i = 0; i < N; i++) x[i] = 1;" + MV))
        .isEqualTo(remoteLines(arrays + MV))
        .isEqualTo(960);
    String stencil =
        "parallel for (i = 1; i < N - 1; i++) for (j = 0; j < N; j++) B[i][j] = A[i - 1][j] + A[i + 1][j];";
    String withBoundary = arrays + "parallel for (j = 0; j < N; j++) A[0][j] = A[1][j];" + stencil;
    assertThat(remoteLines(withBoundary)).isEqualTo(remoteLines(arrays + stencil) + 60);
    assertThat(Localisation.of(Program.parse(withBoundary)).localisable()).isTrue();
  }

  @Test
  void countsGemmAtARealSizeWithAndWithoutCopies() {
    Localisation analysis = Localisation.of(Program.parse(GEMM));
    Traffic shared = MESH.simulate(DataLayout.banked(analysis, MESH.banks(), 0));
    assertThat(shared.accesses()).isEqualTo(4L * 1000 * 1100 * 1200);
    assertThat(shared.remoteLines()).isEqualTo(15L * 1200 * 1100 / 8);
    assertThat(remoteLines(GEMM)).isZero();
  }

  @Test
  void samplesTheRowsOfAHugeGrid() {
    long n = 3200;
    String text =
        "param N = 3200; double A[N][N][N], B[N][N][N]; for (i = 1; i < N - 1; i++) for (j = 0; j < N; j++) for (k = 0; k < N; k++) B[i][j][k] = A[i - 1][j][k] + A[i + 1][j][k];";
    assertThat(remoteLines(text)).isCloseTo(30 * n * n / 8, withinPercentage(5));
  }

  @Test
  void takesALoopOfManyStatements() {
    String statements =
        IntStream.range(0, 150)
            .mapToObj(k -> "B[i][%s] = A[i + %s][%1$s] + A[i][0];".formatted(k, k % 3))
            .collect(joining("\n"));
    Localisation analysis =
        Localisation.of(
            Program.parse(
                "param N = 4000; double A[N + 2][150], B[N][150]; parallel for (i = 0; i < N; i++) {"
                    + statements
                    + "}"));
    assertThat(analysis.groups().getFirst().distance()).isOne();
  }

  @Test
  void cyclesFollowHopsAndContention() {
    // One read of a line two hops away and one local write, and the barrier after them.
    Mesh mesh = Mesh.of(new Banks(4, 64));
    DataLayout single =
        DataLayout.plain(Program.parse("double A[32]; A[0] = A[24];"), mesh.banks());
    assertThat(mesh.cycles(single)).isEqualTo(2 + 2 * 10 + 2 * 2 * 5 + 2 * 2 * 5);
    // With rows of 128 doubles, a column lies in one bank, which takes 4 cycles for each line.
    String column =
        "double A[16384][%s], y[16384]; parallel for (i = 0; i < 16384; i++) y[i] = A[i][0];";
    double hot = MESH.cycles(DataLayout.plain(Program.parse(column.formatted(128)), MESH.banks()));
    assertThat(hot)
        .isGreaterThan(4 * 16384)
        .isGreaterThan(
            1.2
                * MESH.cycles(
                    DataLayout.plain(Program.parse(column.formatted(136)), MESH.banks())));
  }

  @Test
  void theGainGrowsWithTheMesh() throws IOException {
    List<Prediction> predictions =
        Prediction.of(
            Localisation.of(Program.read(Path.of("examples/jacobi2d.loop"), Map.of("N", 256L))),
            64,
            0);
    assertThat(predictions).extracting(Prediction::cores).containsExactly(4, 8, 16, 32, 64);
    assertThat(predictions.stream().map(Prediction::speedUp))
        .isSorted()
        .allMatch(speedUp -> speedUp > 1);
  }

  @Test
  void settingAnElementReachesEveryCopy() {
    DataLayout layout =
        banked(
            "float B[100][100], C[100]; for (i = 0; i < 100; i++) for (k = 0; k < 100; k++) for (j = 0; j < 100; j++) C[i] += B[k][j];");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = layout.allocate(arena);
      layout.array("B").set(memory, 1.5, 99, 7);
      assertThat(layout.array("B").get(memory, 99, 7)).isEqualTo(1.5);
      float[] all = memory.toArray(ValueLayout.JAVA_FLOAT);
      assertThat(
              IntStream.range(0, all.length)
                  .filter(at -> all[at] != 0)
                  .map(at -> MESH.banks().of(at / 2))
                  .boxed())
          .hasSize(17)
          .containsAll(IntStream.range(0, 16).boxed().toList());
    }
  }
}
