package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.io.MatrixFiles;

class CommandsTest {
  @TempDir Path folder;

  @Test
  void tuneReportsThePlanAndBothTimes() {
    JsonObject json =
        Outcome.inProcess("tune", "gen:poisson3d:10", "--json", "--threads", 2).json();
    assertThat(json.keySet()).contains("rows", "cols", "bottleneck", "recipe", "backend", "isa");
    assertThat(json.get("nonzeros").getAsLong()).isEqualTo(6400);
    assertThat(Stream.of("tuneSeconds", "multiplySeconds", "baselineSeconds"))
        .allMatch(key -> json.get(key).getAsDouble() > 0);
  }

  @Test
  void multiplyWritesTheProduct() throws IOException {
    Path x = folder.resolve("x.mtx");
    Path y = folder.resolve("y.mtx");
    MatrixFiles.writeVector(x, new double[] {1, 0, 0, 0, 0, 0, 0, 0});
    assertThat(Outcome.inProcess("multiply", "gen:poisson3d:2", "--x", x, "--out", y).status())
        .isZero();
    assertThat(MatrixFiles.readVector(y)).containsExactly(6, -1, -1, 0, -1, 0, 0, 0);
    assertThat(Outcome.inProcess("multiply", "gen:poisson3d:3", "--x", x, "--out", y).err())
        .contains("x has 8 entries");
  }

  @ParameterizedTest
  @CsvSource({
    "2 2 3/1 1 4/2 1 1/2 2 3, symmetric, direct",
    "2 2 3/1 1 1/2 1 3/2 2 -2, symmetric, direct",
    "2 2 3/1 1 4/2 1 1/2 2 3, general, direct",
    "3 2 3/1 1 4/2 2 1/3 2 3, general, lsqr"
  })
  void solvePicksAMethodThatSuits(String lines, String symmetry, String method) throws IOException {
    Path matrix =
        Files.writeString(
            folder.resolve("a.mtx"),
            "%%MatrixMarket matrix coordinate real " + symmetry + "\n" + lines.replace('/', '\n'));
    JsonObject json =
        Outcome.inProcess("solve", matrix, "--out", folder.resolve("x.mtx"), "--json").json();
    assertThat(json.get("method").getAsString()).isEqualTo(method);
    assertThat(json.get("converged").getAsBoolean()).isTrue();
    assertThat(MatrixFiles.readVector(folder.resolve("x.mtx")))
        .containsExactly(new double[] {1, 1}, within(1e-7));
  }

  @Test
  void anUnfinishedSolveEndsWithStatusOneAndSparesAnOldSolution() throws IOException {
    Path old = Files.writeString(folder.resolve("x.mtx"), "old");
    Outcome outcome =
        Outcome.inProcess(
            "solve",
            "gen:poisson3d:9",
            "--method",
            "cg",
            "--max-iterations",
            2,
            "--out",
            old,
            "--json");
    assertThat(outcome.status()).isOne();
    assertThat(outcome.json().get("iterations").getAsInt()).isEqualTo(2);
    assertThat(old).hasContent("old");
  }

  @Test
  void nasCgVerifiesInDoublePrecisionOnly() {
    JsonObject official = Outcome.inProcess("nas-cg", "s", "--json").json();
    assertThat(official.get("zeta").getAsDouble()).isCloseTo(8.5971775078648, within(1e-10));
    assertThat(official.get("verified").getAsBoolean()).isTrue();
    Outcome single = Outcome.inProcess("nas-cg", "S", "--f32");
    assertThat(single.status()).isOne();
    assertThat(single.out()).contains("8.5971", "unverified");
  }

  @Test
  void probeMeasuresTheMachine() {
    JsonObject json = Outcome.inProcess("probe", "--json").json();
    assertThat(json.get("cores").getAsInt()).isEqualTo(Runtime.getRuntime().availableProcessors());
    assertThat(json.get("bytesPerSecond").getAsDouble()).isPositive();
    assertThat(json.get("latencyNanos").getAsDouble()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "tune missing.mtx, no such file",
    "tune gen:cube:3, no generator",
    "tune gen:band:9 --threads 0, threads must be",
    "tune, MATRIX",
    "spin, spin"
  })
  void badInputEndsWithStatusTwoAndNoStackTrace(String args, String message) {
    Outcome outcome = Outcome.inProcess((Object[]) args.split(" ", -1));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(message).doesNotContain("\tat ");
  }

  @Test
  void aNewcomersTablesAreSolvedWithoutProgress() throws IOException {
    Path a = Files.writeString(folder.resolve("a.csv"), "row,col,value\n0,0,2\n1,1,4\n");
    Path b = Files.writeString(folder.resolve("b.txt"), "2\n2\n");
    Path x = folder.resolve("x.csv");
    assertThat(Outcome.inProcess("solve", a, "--rhs", b, "--out", x).out())
        .startsWith("read as a table of row, column and value, counted from 0: 2 x 2");
    assertThat(Files.readAllLines(x).stream().mapToDouble(Double::parseDouble).toArray())
        .containsExactly(new double[] {1, 0.5}, within(1e-9));

    Path pandas = Files.writeString(folder.resolve("p.csv"), "0\n1.0\n1.0\n");
    assertThat(Outcome.inProcess("multiply", a, "--x", pandas, "--out", x).err())
        .contains("pandas' header")
        .doesNotContain("reading");
    assertThat(x).hasContent("2.0\n4.0");
    assertThat(Outcome.inProcess("solve", a, "--out", folder.resolve("x.xlsx")).err())
        .contains("not written");
    assertThat(Outcome.inProcess("solve", a, "--rhs", a + "#value", "--out", a).err())
        .contains("would be lost");
  }

  @Test
  void convertSettlesATablesDoubts() throws IOException {
    Path table = Files.writeString(folder.resolve("t.csv"), "row,col,mass,stiffness\n1,1,2,3\n");
    Path out = folder.resolve("k.txt");
    assertThat(Outcome.inProcess("tune", table).err()).contains("--weight", "convert");
    Outcome.inProcess("convert", table, "--weight", "stiffness", "--out", out);
    assertThat(out).hasContent("1 1 3.0");
  }

  @Test
  void helpDescribesACommand() {
    assertThat(Outcome.inProcess("help", "solve").out()).contains("--rhs");
  }

  @Test
  void solveTakesDampingAndMinres() throws IOException {
    Path a = Files.writeString(folder.resolve("a.csv"), "row,col,value\n0,0,1\n1,1,-2\n");
    Path x = folder.resolve("x.txt");
    Outcome.inProcess("solve", a, "--damping", 1, "--out", x);
    assertThat(MatrixFiles.readVector(x)).containsExactly(new double[] {0.5, 0.8}, within(1e-8));
    assertThat(Outcome.inProcess("solve", a, "--method", "minres").out())
        .contains("minres with saddle: CONVERGED");
    assertThat(Outcome.inProcess("solve", a, "--method", "cg", "--damping", 1).err())
        .contains("only least squares");
  }
}
