package org.sparsetune.cli.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.cli.Main;
import org.sparsetune.io.MatrixFiles;

@Timeout(180)
class SparkSolveCommandTest {
  @TempDir Path folder;

  private static String run(int status, String... args) {
    StringWriter printed = new StringWriter();
    assertThat(
            Main.run(
                new SparkSolveCommand(), args, new PrintWriter(printed), new PrintWriter(printed)))
        .as(() -> printed.toString())
        .isEqualTo(status);
    return printed.toString();
  }

  @ParameterizedTest
  @CsvSource({"symmetric, 2 2, cg", "general, 2 2, bicgstab", "general, 3 2, lsqr"})
  void picksAMethodAndWritesTheSolution(String symmetry, String shape, String method)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.mtx"),
            "%%MatrixMarket matrix coordinate real "
                + symmetry
                + "\n"
                + shape
                + " 3\n1 1 4\n2 1 1\n2 2 3\n");
    Path x = folder.resolve("x.mtx");
    assertThat(run(0, file.toString(), "--json", "--out", x.toString()))
        .contains("\"converged\":true", "\"method\":\"" + method, "local[2]");
    assertThat(MatrixFiles.readVector(x)).containsExactly(new double[] {1, 1}, within(1e-7));
  }

  @ParameterizedTest
  @CsvSource({
    "gen:poisson3d:16, auto, amg, CONVERGED",
    "gen:poisson3d:6, jacobi, jacobi, CONVERGED",
    "gen:stencil27:8, auto, jacobi, the diagonal outweighs"
  })
  void usesMultigridWhereItSuits(String matrix, String asked, String used, String message) {
    assertThat(run(0, matrix, "--preconditioner", asked))
        .contains("with " + used + ": CONVERGED", message);
  }

  @Test
  void takesBFromAHarwellBoeingFile() throws IOException {
    String text =
        "%-72s%-8s\n".formatted("diag(2, 4)", "KEY")
            + "%14d%14d%14d%14d%14d\n".formatted(4, 1, 1, 1, 1)
            + "%-14s%14d%14d%14d%14d\n".formatted("RUA", 2, 2, 2, 0)
            + "%-16s%-16s%-20s%-20s\n".formatted("(3I2)", "(2I2)", "(2F5.1)", "(2F5.1)")
            + "%-14s%14d%14d\n".formatted("F", 1, 0)
            + " 1 2 3\n 1 2\n  2.0  4.0\n  6.0 20.0\n";
    Path x = folder.resolve("x.mtx");
    run(0, Files.writeString(folder.resolve("a.rua"), text).toString(), "--out", x.toString());
    assertThat(MatrixFiles.readVector(x)).containsExactly(new double[] {3, 5}, within(1e-7));
  }

  @Test
  void refusesWhatItCannotDo() {
    assertThat(run(2, folder.resolve("missing.mtx").toString())).contains("missing.mtx");
    assertThat(run(2, "gen:poisson3d:3", "--preconditioner", "ilu0"))
        .contains("use jacobi or none");
  }
}
