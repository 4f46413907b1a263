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
  void findsValuesNearAShiftAndInABand() throws IOException {
    Path a = matrix("a.mtx", "5 5 5/1 1 -4/2 2 -1/3 3 2/4 4 2/5 5 9");
    assertThat(values(Outcome.inProcess("eigs", a, "--near", -1, "--count", 1, "--json").json()))
        .containsExactly(new double[] {-1}, within(1e-12));
    assertThat(values(Outcome.inProcess("eigs", a, "--near", 0, "--json").json())).hasSize(5);
    JsonObject band = Outcome.inProcess("eigs", a, "--between", -1, 2, "--json").json();
    assertThat(values(band)).containsExactly(new double[] {-1, 2, 2}, within(1e-12));
    assertThat(band.get("provedComplete").getAsBoolean()).isTrue();
    Outcome empty =
        Outcome.inProcess("eigs", a, "--between", 3, 4, "--out", folder.resolve("x.csv"));
    assertThat(empty.status()).isZero();
    assertThat(empty.err()).contains("no vectors");
    assertRefused(Outcome.inProcess("eigs", a, "--between", 4, 3), "4.0 and 3.0");
    assertRefused(Outcome.inProcess("eigs", a, "--smallest", 1, "--count", 2), "--near");
  }

  @Test
  void findsBucklingLoadsAndHermitianValues() throws IOException {
    Path k = matrix("k.mtx", "3 3 3/1 1 6/2 2 6/3 3 6");
    Path g = matrix("g.mtx", "3 3 2/1 1 -6/2 2 2");
    assertThat(
            values(Outcome.inProcess("eigs", k, "--buckling", g, "--smallest", 1, "--json").json()))
        .containsExactly(new double[] {3}, within(1e-12));
    Path c =
        Files.writeString(
            folder.resolve("c.mtx"),
            "%%MatrixMarket matrix coordinate complex hermitian\n2 2 3\n1 1 2 0\n2 1 0 1\n2 2 2 0\n");
    Path out = folder.resolve("z.npy");
    assertThat(values(Outcome.inProcess("eigs", c, "--largest", 1, "--out", out, "--json").json()))
        .containsExactly(new double[] {3}, within(1e-12));
    assertThat(MatrixFiles.readComplexVector(out)).hasSize(4);
  }

  @Test
  void svdFindsSingularValuesAndPrincipalComponents() throws IOException {
    Path a = matrix("a.mtx", "3 2 4/1 1 1/2 1 1/3 1 1/3 2 3");
    Path out = folder.resolve("v.csv");
    JsonObject centred =
        Outcome.inProcess("svd", a, "--largest", 1, "--subtract-means", "--out", out, "--json")
            .json();
    assertThat(values(centred)).containsExactly(new double[] {Math.sqrt(6)}, within(1e-12));
    assertThat(centred.get("explainedVariance").getAsDouble()).isCloseTo(3, within(1e-12));
    assertThat(MatrixFiles.readVector(out)).containsExactly(new double[] {0, 1}, within(1e-12));
    JsonObject plain = Outcome.inProcess("svd", a, "--largest", 1, "--json").json();
    assertThat(values(plain)[0]).isCloseTo(Math.sqrt(6 + Math.sqrt(18)), within(1e-12));
    assertThat(plain.keySet()).contains("method", "residuals", "iterations", "seconds", "outcome");
    assertRefused(Outcome.inProcess("svd", a, "--largest", 3), "3 x 2");
    assertRefused(
        Outcome.inProcess("svd", a, "--largest", 1, "--out", out, "--left", out), "another output");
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
