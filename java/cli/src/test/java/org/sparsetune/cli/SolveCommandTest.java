package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.io.MatrixFiles;

class SolveCommandTest {
  @TempDir Path folder;

  private Path matrix(String lines) throws IOException {
    return Files.writeString(
        folder.resolve("a.mtx"),
        "%%MatrixMarket matrix coordinate real general\n" + lines.replace('/', '\n'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "cg", "bicgstab", "gmres", "lsqr", "direct"})
  void aPenaltyRowGivesTheRightSolution(String method) throws IOException {
    Path a = matrix("3 3 7/1 1 1e30/1 2 -1/2 1 -1/2 2 2/2 3 -1/3 2 -1/3 3 1");
    Path x = folder.resolve("x.mtx");
    assertThat(Outcome.inProcess("solve", a, "--method", method, "--out", x).status()).isZero();
    assertThat(MatrixFiles.readVector(x)).containsExactly(new double[] {1, 1, 1}, within(1e-7));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      direct | b.csv | wind,snow/5,4/4,1
      auto   | b.csv | node,wind,snow/1,5,4/2,4,1
      direct | b.csv | ,wind,snow/top,5,4/foot,4,1
      cg     | b.txt | 5 4/4 1
      direct | b.mtx | %%MatrixMarket matrix array real general/2 2/5/4/4/1
      """)
  void eachColumnOfBIsALoadCase(String method, String name, String lines) throws IOException {
    Path b = Files.writeString(folder.resolve(name), lines.replace('/', '\n'));
    Path x = folder.resolve("x.mtx");
    Path a = matrix("2 2 4/1 1 4/1 2 1/2 1 1/2 2 3");
    JsonObject json =
        Outcome.inProcess("solve", a, "--method", method, "--rhs", b, "--out", x, "--json").json();
    assertThat(json.getAsJsonArray("cases")).hasSize(2);
    assertThat(MatrixFiles.readVectors(x).getFirst())
        .containsExactly(new double[] {1, 1}, within(1e-7));
    assertThat(MatrixFiles.readVectors(x).getLast())
        .containsExactly(new double[] {1, 0}, within(1e-7));
  }

  @Test
  void decimalCommasAreNotTakenForTwoLoadCases() throws IOException {
    Path b = Files.writeString(folder.resolve("b.csv"), "5,25\n4,5\n");
    Outcome outcome = Outcome.inProcess("solve", matrix("2 2 2/1 1 4/2 2 3"), "--rhs", b);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("comma");
  }

  @Test
  void theDirectMethodReportsItsFactorsAndTheCaseWithNoSolution() throws IOException {
    Path a = matrix("2 2 4/1 1 1/1 2 -1/2 1 -1/2 2 1");
    Path b = Files.writeString(folder.resolve("b.txt"), "3 3\n-3 0\n");
    Path page = folder.resolve("page.html");
    Outcome outcome =
        Outcome.inProcess("solve", a, "--method", "direct", "--rhs", b, "--report", page, "--json");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.json().get("outcome").getAsString()).isEqualTo("SINGULAR");
    assertThat(outcome.json().getAsJsonObject("factors").get("kind").getAsString())
        .isEqualTo("LDLT");
    assertThat(page).content().contains("which is number 2", "free to move");
    assertThat(Outcome.inProcess("solve", a, "--method", "direct", "--damping", 1).err())
        .contains("takes no");
  }

  @Test
  void aMatrixThatIsSymmetricButForRoundingGetsCg() throws IOException {
    Path a = matrix("2 2 4/1 1 4/1 2 1/2 1 " + Math.nextUp(1.0) + "/2 2 3");
    assertThat(
            Outcome.inProcess("solve", a, "--preconditioner", "jacobi", "--json")
                .json()
                .get("method")
                .getAsString())
        .isEqualTo("cg");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "x,y\r\n", "id,x,y\n", "\uFEFF,x,y\n"})
  void coordinatesGiveEachCoarseNodeThreeModes(String header) throws IOException {
    StringBuilder points = new StringBuilder(header);
    for (int node = 0; node < 500; node++) {
      points
          .append(header.contains(",x") ? node + "," : "")
          .append(node % 5 + "," + node / 5 + "\n");
    }
    Path file = Files.writeString(folder.resolve("nodes.csv"), points);
    Path page = folder.resolve("page.html");
    Outcome outcome =
        Outcome.inProcess(
            "solve",
            "gen:poisson3d:10",
            "--coordinates",
            file,
            "--preconditioner",
            "amg",
            "--report",
            page,
            "--json");
    JsonObject coarse = outcome.json().getAsJsonArray("levels").get(1).getAsJsonObject();
    assertThat(coarse.get("rows").getAsInt() % 3).isZero();
    assertThat(Outcome.inProcess("solve", "gen:poisson3d:10", "--coordinates", file).err())
        .contains("2 unknowns a node and 3 near-null vectors");
    assertThat(outcome.json().get("preconditioner").getAsString()).isEqualTo("amg");
    assertThat(page).content().contains("Visits a cycle");
    Outcome wrong = Outcome.inProcess("solve", "gen:poisson3d:9", "--coordinates", file);
    assertThat(wrong.status()).isEqualTo(2);
    assertThat(wrong.err()).contains("500 nodes", "729 rows");
  }

  @Test
  void theFilesOwnRightHandSideIsUsedUnlessAnotherIsGiven() throws IOException {
    String lines =
        "t/4 1 1 1 1/RUA 2 2 2 0/(3I2) (2I2) (2F4.1) (2F4.1)/F 1 0/ 1 2 3/ 1 2/ 2.0 4.0/ 6.0 8.0/";
    Path a = Files.writeString(folder.resolve("a.rua"), lines.replace('/', '\n'));
    Path x = folder.resolve("x.mtx");
    assertThat(Outcome.inProcess("solve", a, "--out", x).err()).contains("in the matrix's file");
    assertThat(MatrixFiles.readVector(x)).containsExactly(new double[] {3, 2}, within(1e-7));
    Path b = Files.writeString(folder.resolve("b.txt"), "2\n20\n");
    Outcome.inProcess("solve", a, "--rhs", b, "--out", x);
    assertThat(MatrixFiles.readVector(x)).containsExactly(new double[] {1, 5}, within(1e-7));
  }

  @Test
  void aZeroRightHandSideIsSolvedByZero() throws IOException {
    Outcome outcome =
        Outcome.inProcess("solve", matrix("2 2 4/1 1 1/1 2 -1/2 1 -1/2 2 1"), "--json");
    assertThat(outcome.json().get("outcome").getAsString()).isEqualTo("ZERO_RIGHT_HAND_SIDE");
  }

  @Test
  void anAbsoluteToleranceEndsTheSolveEarly() {
    JsonObject json =
        Outcome.inProcess("solve", "gen:poisson3d:9", "--method", "cg", "--atol", 0.1, "--json")
            .json();
    assertThat(json.get("converged").getAsBoolean()).isTrue();
    assertThat(json.get("residual").getAsDouble()).isBetween(1e-5, 1e-2);
    Outcome negative = Outcome.inProcess("solve", "gen:poisson3d:9", "--atol=-1");
    assertThat(negative.status()).isEqualTo(2);
    assertThat(negative.err()).contains("absolute tolerance");
  }

  @Test
  void theSolutionDoesNotReplaceTheRightHandSide() throws IOException {
    Path b = folder.resolve("b.mtx");
    MatrixFiles.writeVector(b, new double[] {6});
    Outcome outcome =
        Outcome.inProcess("solve", matrix("1 1 1/1 1 2"), "--rhs", b, "--out", folder + "/./b.mtx");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("is also an input");
    assertThat(MatrixFiles.readVector(b)).containsExactly(6);
  }
}
