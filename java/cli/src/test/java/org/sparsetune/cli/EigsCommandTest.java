package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;

class EigsCommandTest {
  @TempDir Path folder;

  private Path matrix(String name, String lines) throws IOException {
    return Files.writeString(
        folder.resolve(name),
        "%%MatrixMarket matrix coordinate real general\n" + lines.replace('/', '\n'));
  }

  private static double[] values(JsonObject result) {
    assertThat(result.get("converged").getAsBoolean()).isTrue();
    return new Gson().fromJson(result.get("values"), double[].class);
  }

  private static void assertRefused(Outcome outcome, String... words) {
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(words);
  }

  @Test
  void findsBothEndsOfACube() {
    double first = 2 * Math.cos(Math.PI / 11);
    double second = 2 * first + 2 * Math.cos(2 * Math.PI / 11);
    assertThat(
            values(Outcome.inProcess("eigs", "gen:poisson3d:10", "--smallest", 4, "--json").json()))
        .containsExactly(
            new double[] {6 - 3 * first, 6 - second, 6 - second, 6 - second}, within(1e-10));
    assertThat(
            values(Outcome.inProcess("eigs", "gen:poisson3d:10", "--largest", 2, "--json").json()))
        .containsExactly(new double[] {6 + second, 6 + 3 * first}, within(1e-10));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mtx", "csv", "tsv", "txt", "npy", "npz", "mat"})
  void writesEachVectorAsAColumnOfUnitMass(String suffix) throws IOException {
    Path a = matrix("k.mtx", "3 3 3/1 1 100/2 2 8/3 3 16");
    Path m = matrix("m.mtx", "3 3 3/1 1 1/2 2 4/3 3 16");
    Path out = folder.resolve("modes." + suffix);
    assertThat(
            values(
                Outcome.inProcess("eigs", a, "--mass", m, "--smallest", 2, "--out", out, "--json")
                    .json()))
        .containsExactly(new double[] {1, 2}, within(1e-12));
    CsrMatrix modes = MatrixFiles.readDense(out);
    assertThat(new int[] {modes.rows(), modes.cols()}).containsExactly(3, 2);
    assertThat(new double[] {modes.get(2, 0), modes.get(1, 1), modes.get(1, 0)})
        .containsExactly(new double[] {0.25, 0.5, 0}, within(1e-12));
  }

  @Test
  void aSearchThatFailsSaysSoAndKeepsAnOlderFile() throws IOException {
    Path out = Files.writeString(folder.resolve("modes.csv"), "old");
    Outcome outcome =
        Outcome.inProcess(
            "eigs", "gen:poisson3d:10", "--largest", 2, "--max-iterations", 1, "--out", out);
    assertThat(outcome.status()).isOne();
    assertThat(outcome.out()).contains("not converged");
    assertThat(out).hasContent("old");
  }

  @Test
  void refusesBadInput() throws IOException {
    Path skew = matrix("skew.mtx", "2 2 4/1 1 3/1 2 1/2 1 2/2 2 3");
    Path indefinite = matrix("indefinite.mtx", "2 2 4/1 1 1/1 2 2/2 1 2/2 2 1");
    Path nodes = Files.writeString(folder.resolve("nodes.csv"), "0,0\n1,0\n0,1\n");
    assertRefused(Outcome.inProcess("eigs", indefinite), "--smallest");
    assertRefused(
        Outcome.inProcess("eigs", indefinite, "--smallest", 1, "--largest", 1), "exclusive");
    assertRefused(Outcome.inProcess("eigs", indefinite, "--smallest", 0), "at least 1");
    assertRefused(Outcome.inProcess("eigs", indefinite, "--largest", 3), "3 values", "2 x 2");
    assertRefused(Outcome.inProcess("eigs", skew, "--largest", 1), "not symmetric", "row 0");
    assertRefused(
        Outcome.inProcess("eigs", indefinite, "--largest", 1, "--mass", indefinite),
        "the mass is not positive definite");
    assertRefused(
        Outcome.inProcess("eigs", indefinite, "--largest", 1, "--mass", skew, "--out", skew),
        "also an input");
    assertRefused(
        Outcome.inProcess("eigs", indefinite, "--smallest", 1, "--coordinates", nodes), "3 nodes");
  }
}
