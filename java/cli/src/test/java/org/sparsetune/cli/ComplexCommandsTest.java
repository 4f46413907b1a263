package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.io.MatrixFiles;

class ComplexCommandsTest {
  private static final String BANNER = "%%MatrixMarket matrix ";

  @TempDir Path folder;

  /** [4, 1 - 2i; 1 + 2i, 3], which takes (1, i) to (6 + i, 1 + 5i). */
  private Path matrix;

  private Path b;
  private Path out;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @BeforeEach
  void writeFiles() throws IOException {
    matrix =
        write("a.mtx", BANNER + "coordinate complex hermitian\n2 2 3\n1 1 4 0\n2 1 1 2\n2 2 3 0\n");
    b = write("b.mtx", BANNER + "array complex general\n2 1\n6 1\n1 5\n");
    out = folder.resolve("out.npy");
  }

  private void assertWrites(Outcome outcome, double... expected) throws IOException {
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(MatrixFiles.readComplexVector(out)).containsExactly(expected, within(1e-7));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--json",
        "--method direct",
        "--method cg",
        "--method minres",
        "--method bicgstab --preconditioner jacobi",
        "--method gmres",
        "--method lsqr",
        "--preconditioner ilu0"
      })
  void eachMethodSolves(String options) throws IOException {
    Stream<Object> words = Stream.of("solve", matrix, "--rhs", b, "--out", out);
    assertWrites(
        Outcome.inProcess(Stream.concat(words, Stream.of(options.split(" "))).toArray()),
        1,
        0,
        0,
        1);
  }

  @Test
  void realAndComplexOperandsMix() throws IOException {
    assertWrites(Outcome.inProcess("solve", matrix, "--out", out), 1, 0, 1, 0);
    Path ones = write("ones.csv", "1\n1\n");
    assertWrites(Outcome.inProcess("multiply", matrix, "--x", ones, "--out", out), 5, -2, 4, 2);
    Path real = write("real.mtx", BANNER + "coordinate real general\n2 2 2\n1 1 2\n2 2 4\n");
    assertWrites(Outcome.inProcess("multiply", real, "--x", b, "--out", out), 12, 2, 4, 20);
    assertWrites(Outcome.inProcess("solve", real, "--rhs", b, "--out", out), 3, 0.5, 0.25, 1.25);
  }

  @Test
  void tuneAndConvertKeepTheImaginaryParts() throws IOException {
    Path page = folder.resolve("page.html");
    assertThat(Outcome.inProcess("tune", matrix, "--report", page).out())
        .contains("2 x 2, 4 complex nonzeros");
    assertThat(Files.readString(page)).contains("Candidates");
    Path converted = folder.resolve("a.npz");
    assertThat(Outcome.inProcess("convert", matrix, "--out", converted).status()).isZero();
    assertThat(MatrixFiles.readComplex(converted).get(0, 1)).containsExactly(1, -2);
  }

  @Test
  void whatCannotBeComplexIsRefused() throws IOException {
    assertThat(Outcome.inProcess("solve", matrix, "--out", folder.resolve("x.csv")).err())
        .contains("complex values are not written to .csv files");
    assertThat(Outcome.inProcess("solve", matrix, "--preconditioner", "amg").err())
        .contains("a complex matrix takes no --preconditioner amg");
    Path three = write("three.mtx", BANNER + "array complex general\n3 1\n1 1\n1 1\n1 1\n");
    assertThat(Outcome.inProcess("solve", matrix, "--rhs", three).err())
        .contains("has 3 entries, but the matrix has 2 rows");
  }
}
