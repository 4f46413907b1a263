package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sparsetune.io.Samples.npy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.ComplexMatrix;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Matrix;

class ComplexFilesTest {
  /** The 2 x 4 matrix of every sample, row by row. One entry has no real part. */
  private static final double[] ENTRIES = {1, -2, 0, 0, 0, 3, 0, 0, 0, 0, 4, 5, 6, 0, 0, 0};

  private static final String MARKET =
      "%%MatrixMarket matrix coordinate complex general\n2 4 4\n1 1 1 -2\n2 2 4 5\n1 3 0 3\n2 3 6 0\n";

  @TempDir Path folder;

  static Map<String, byte[]> inEachFormat() {
    Matrix dense = Mat5.newComplex(2, 4);
    for (int k = 0; k < 8; k++) {
      dense.setDouble(k / 4, k % 4, ENTRIES[2 * k]);
      dense.setImaginaryDouble(k / 4, k % 4, ENTRIES[2 * k + 1]);
    }
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put("complex market", MARKET.getBytes(UTF_8));
    files.put(
        "complex market array",
        "%%MatrixMarket matrix array COMPLEX general\r\n2 4\r\n1 -2\r\n0 0\n0 0\n4\t5\n0 3\n6 0\n0 0\n0 0"
            .getBytes(UTF_8));
    files.put(
        "complex boeing",
        "t\n3 1 1 1\nCRA 2 4 4 0\n(5I2) (4I2) (8F4.0)\n 1 2 3 5 5\n 1 2 1 2\n  1. -2.  4.  5.  0.  3.  6.  0.\n"
            .getBytes(UTF_8));
    files.put("complex128", npy("<c16", "2, 4", ENTRIES));
    files.put("complex csr", Samples.csr(npy(">c8", "4,", 0, 3, 1, -2, 4, 5, 6, 0)));
    files.put(
        "complex dia",
        Samples.npz(
            "dia",
            Map.of(
                "offsets",
                npy("<i4", "3,", 0, 1, 2),
                "data",
                npy("<c16", "3, 3", 1, -2, 4, 5, 9, 9, 9, 9, 0, 0, 6, 0, 9, 9, 9, 9, 0, 3))));
    files.put("complex matlab", Samples.matlab(Map.of("A", dense)));
    return files;
  }

  static Set<String> formats() {
    return inEachFormat().keySet();
  }

  private Path file(byte[] content) throws IOException {
    return Files.write(folder.resolve("a.file"), content);
  }

  private Path file(String text) throws IOException {
    return file(text.getBytes(UTF_8));
  }

  private static double[] entries(ComplexMatrix a) {
    return IntStream.range(0, 2 * a.rows() * a.cols())
        .mapToDouble(k -> a.get(k / 2 / a.cols(), k / 2 % a.cols())[k % 2] + 0.0)
        .toArray();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void onlyTheComplexReaderTakesComplexFiles(String format) throws IOException {
    Path file = file(inEachFormat().get(format));
    assertThat(entries(MatrixFiles.readComplex(file))).containsExactly(ENTRIES);
    assertThat(MatrixFiles.readComplexVectors(file).get(2)).containsExactly(0, 3, 6, 0);
    assertThatThrownBy(() -> MatrixFiles.read(file)).hasMessageContaining("readComplex");
    assertThatThrownBy(() -> MatrixFiles.readVectors(file)).hasMessageContaining("readComplex");
    assertThatThrownBy(() -> GraphFile.read(file, EdgeListOptions.defaults(), 1, _ -> {}))
        .hasMessageContaining("complex");
  }

  @ParameterizedTest
  @CsvSource({
    "coordinate, symmetric, 2 2 2/1 1 7 0/2 1 3 4, 7, 3, 4",
    "coordinate, hermitian, 2 2 2/1 1 7 0/2 1 3 4, 7, 3, -4",
    "coordinate, hermitian, 2 2 2/1 1 7 0/1 2 3 -4, 7, 3, -4",
    "coordinate, hermitian, 2 2 3/1 1 7 0/2 1 3 4/1 2 3 -4, 7, 3, -4",
    "coordinate, skew-symmetric, 2 2 1/2 1 3 4, 0, -3, -4",
    "array, symmetric, 2 2/7 0/3 4/0 0, 7, 3, 4",
    "array, hermitian, 2 2/7 0/3 4/0 0, 7, 3, -4",
    "array, skew-symmetric, 2 2/3 4, 0, -3, -4"
  })
  void twinsFollowTheBanner(
      String format, String symmetry, String body, double corner, double re, double im)
      throws IOException {
    String text = "%%MatrixMarket matrix " + format + " complex " + symmetry + "/" + body;
    assertThat(entries(MatrixFiles.readComplex(file(text.replace('/', '\n')))))
        .containsExactly(corner, 0, re, im, 3, 4, 0, 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 2 4 5 | 2 2 4 | line 4: expected row, column, real part and imaginary part",
        "2 2 4 5 | 2 2 4 5i | line 4: imaginary part '5i' is not a number",
        "complex | real | the banner must say complex"
      })
  void mistakesAreNamed(String good, String bad, String message) {
    assertThatThrownBy(() -> MatrixFiles.readComplex(file(MARKET.replace(good, bad))))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContaining(message);
  }

  @Test
  void realFilesReadAsComplex() throws IOException {
    assertThat(MatrixFiles.readComplex(file(Samples.MATRIX_MARKET)).get(0, 2))
        .containsExactly(2.5, 0);
    assertThat(MatrixFiles.readComplexVector(file("b\n1.5\n2\n"))).containsExactly(1.5, 0, 2, 0);
    assertThat(MatrixFiles.readComplexVector(file(Samples.HARWELL_BOEING)))
        .containsExactly(9, 0, 9, 0);
  }

  @Test
  void aComplexMatrixComesWithItsRightHandSide() throws IOException {
    String b = "%%MatrixMarket matrix array complex general\n2 1\n1 2\n3 4\n";
    Path archive = file(Samples.tar("A/A_b.mtx", b, "A/A.mtx", MARKET));
    assertThat(sideOf(archive)).containsExactly(1, 2, 3, 4);
    Matrix real = Samples.matlabArray(new double[] {1}, new double[] {3});
    assertThat(sideOf(file(Samples.matlab(Map.of("A", Mat5.newComplex(2, 2), "b", real)))))
        .containsExactly(1, 0, 3, 0);
  }

  private static double[] sideOf(Path file) throws IOException {
    AnyMatrixFile read = MatrixFiles.loadAny(file, EdgeListOptions.defaults(), 1, _ -> {});
    return read.asComplex().rightHandSides().getFirst();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mtx", "mtx.gz", "npz", "mat"})
  void whatIsWrittenReadsBack(String suffix) throws IOException {
    Random random = new Random(1);
    int count = 40_001;
    ComplexMatrix a =
        ComplexMatrix.ofTriplets(
            150,
            200,
            random.ints(count, 0, 150).toArray(),
            random.ints(count, 0, 200).toArray(),
            random.doubles(2L * count).toArray());
    Path file = folder.resolve("a." + suffix);
    MatrixFiles.write(file, a);
    assertThat(entries(MatrixFiles.readComplex(file))).isEqualTo(entries(a));

    double[][] vectors = {{1, -0.0, 3e-300, 4, 0, 0}, {5, 6, 7, 8, 9, 10}};
    MatrixFiles.writeComplexVectors(file, vectors);
    assertThat(MatrixFiles.readComplexVectors(file)).containsExactly(vectors);
    MatrixFiles.writeComplexVector(file, vectors[0]);
    assertThat(MatrixFiles.readComplexVector(file)).isEqualTo(vectors[0]);
  }

  @Test
  void formatsWithoutComplexValuesAreRefused() {
    assertThatThrownBy(() -> MatrixFiles.writeComplexVector(folder.resolve("x.csv"), new double[2]))
        .hasMessageContaining("complex values are not written to .csv files");
    assertThatThrownBy(() -> MatrixFiles.writeComplexVector(folder.resolve("x.npy"), new double[3]))
        .hasMessageContaining("two doubles for each entry");
  }
}
