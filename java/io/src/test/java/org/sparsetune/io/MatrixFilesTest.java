package org.sparsetune.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.internal.bytes.WholeFile;

class MatrixFilesTest {
  private static final String S =
      "%%MatrixMarket matrix coordinate real general\n2 2 4\n1 1 4\n1 2 1\n2 1 1\n2 2 3\n";

  @TempDir Path folder;

  static double[][] dense(CsrMatrix matrix) {
    double[][] dense = new double[matrix.rows()][matrix.cols()];
    for (int i = 0; i < dense.length; i++) {
      int row = i;
      Arrays.setAll(dense[i], j -> matrix.get(row, j));
    }
    return dense;
  }

  private double[][] read(String text) throws IOException {
    return dense(MatrixFiles.read(Files.writeString(folder.resolve("a.mtx"), text)));
  }

  static Stream<String> spellingsOfS() {
    return Stream.of(
        S,
        S.replace("\n", "\r\n"),
        S.replace("\n", "\r"),
        "\uFEFF" + S,
        S.toUpperCase(Locale.ROOT),
        S.replace(" ", "\t"),
        S.replace("\n", " \n\n"),
        S.strip(),
        S.replace("real", "float"),
        S.replace("real", "unsigned-integer"),
        S.replace("general", "symmetric"),
        S.replace("general\n", "general\n% note\n").replace("2 2 3", "2, 2, .3D+1 % last"),
        S.replace("1 1 4", "1.0 1 4."),
        "%%MatrixMarket matrix coordinate integer symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n",
        "%%MatrixMarket matrix coordinate real general\n2 2 5\n2 2 3\n1 1 1\n1 2 1\n2 1 1\n1 1 3\n",
        "%%MatrixMarket matrix array real general\n2 2\n4\n1\n1\n3\n",
        "%%MatrixMarket matrix array real symmetric\n2 2\n4\n1\n3\n");
  }

  @ParameterizedTest
  @MethodSource("spellingsOfS")
  void readsFilesAsPeopleSaveThem(String text) throws IOException {
    assertThat(read(text)).isDeepEqualTo(new double[][] {{4, 1}, {1, 3}});
  }

  @Test
  void expandsSkewAndPatternFiles() throws IOException {
    assertThat(read("%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 3\n"))
        .isDeepEqualTo(new double[][] {{0, -3}, {3, 0}});
    assertThat(read("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n"))
        .isDeepEqualTo(new double[][] {{0, 1}});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 2 4 | 2 2 3 | announces 3 entries, but the file has 4",
        "2 2 4 | 2 2 5 | announces 5 entries, but the file has 4",
        "2 2 4 | 2 2 | line 2: expected the size line to give rows, columns and entries",
        "2 1 1 | 12 1 1 | line 5: row '12' is outside 1..2",
        "2 1 1 | 2 0 1 | line 5: column '0' is outside 1..2",
        "2 1 1 | 2 1 one | line 5: value 'one' is not a number",
        "2 1 1 | 2 1 1,5 | decimals need a point",
        "real | pattern | line 3: expected row and column, but found 3 fields; the banner says pattern",
        "general | skew-symmetric | lists both (1, 2) and (2, 1)",
        "real | complex | the values are complex",
        "%%MatrixMarket | rows | starts with 'rows'"
      })
  void namesFileLineAndCause(String good, String bad, String message) {
    assertThatThrownBy(() -> read(S.replace(good, bad)))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContainingAll("a.mtx", message);
  }

  @Property(tries = 30, seed = "1")
  void vectorsReadBackBitForBit(@ForAll long[] bits, @ForAll boolean packed) throws IOException {
    double[] vector = Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
    Path file = Files.createTempFile("vector", packed ? ".mtx.gz" : ".mtx");
    try {
      MatrixFiles.writeVector(file, vector);
      assertThat(MatrixFiles.readVector(file)).isEqualTo(vector);
    } finally {
      Files.delete(file);
    }
  }

  @Property(tries = 400, seed = "1")
  void matricesReadBackWithTheirShapeAndStoredZeros(
      @ForAll @IntRange(max = 4) int rows, @ForAll @IntRange(max = 4) int cols, @ForAll long seed)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    double[] values = {0, -0.0, 1, 2, 0.5, Double.NaN, 1e300};
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, cols);
    for (int left = rows * cols == 0 ? 0 : random.nextInt(6); left > 0; left--) {
      builder.add(
          random.nextInt(rows), random.nextInt(cols), values[random.nextInt(values.length)]);
    }
    Path file =
        Files.createTempFile(
            "matrix", List.of(".csv", ".tsv", ".txt", ".mat").get(random.nextInt(4)));
    try (CsrMatrix written = builder.finish(1)) {
      MatrixFiles.write(file, written);
      try (CsrMatrix read = MatrixFiles.read(file)) {
        assertThat(read.cols()).isEqualTo(cols);
        assertThat(read.nonzeros()).isEqualTo(written.nonzeros());
        assertThat(Arrays.deepToString(dense(read))).isEqualTo(Arrays.deepToString(dense(written)));
      }
    } finally {
      Files.delete(file);
    }
  }

  @Test
  void reportsGzipThatIsCutShort() throws IOException {
    Path file = folder.resolve("x.mtx.gz");
    MatrixFiles.writeVector(file, new SplittableRandom(1).doubles(1000).toArray());
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 2000));
    assertThatThrownBy(() -> MatrixFiles.read(file)).hasMessageContaining("cut short");
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("y.mtx"), "old");
    assertThatThrownBy(
            () ->
                WholeFile.write(
                    file,
                    bytes -> {
                      bytes.write(1);
                      throw new IOException("disk full");
                    }))
        .hasMessage("disk full");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("y.mtx");
  }
}
