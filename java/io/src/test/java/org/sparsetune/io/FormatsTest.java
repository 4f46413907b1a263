package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sparsetune.io.Samples.npy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.sparsetune.CsrMatrix;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.MatlabType;
import us.hebi.matlab.mat.types.Matrix;

@Timeout(60)
class FormatsTest {
  @TempDir Path folder;

  private CsrMatrix read(byte[] content) throws IOException {
    return load(content).matrix();
  }

  private MatrixFile load(byte[] content) throws IOException {
    return MatrixFiles.load(Files.write(folder.resolve("a.file"), content), 1, _ -> {});
  }

  private void assertRefused(byte[] content, String message) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContainingAll("a.file", message);
  }

  static Set<String> formats() {
    return Samples.inEachFormat().keySet();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void theContentTellsTheFormat(String format) throws IOException {
    assertThat(MatrixFilesTest.dense(read(Samples.inEachFormat().get(format))))
        .isDeepEqualTo(Samples.DENSE);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aFileThatIsCutShortIsRefusedOrStillRight(String format) throws IOException {
    byte[] whole = Samples.inEachFormat().get(format);
    int refused = 0;
    // Until its third line, a Harwell-Boeing file could be a table.
    int first =
        format.startsWith("boeing")
            ? new String(whole, ISO_8859_1).toUpperCase(Locale.ROOT).indexOf("RRA")
            : 0;
    for (int length = first; length < whole.length; length += 1 + whole.length / 200) {
      try {
        assertThat(MatrixFilesTest.dense(read(Arrays.copyOf(whole, length))))
            .as("%d bytes", length)
            .isDeepEqualTo(Samples.DENSE);
      } catch (MatrixFormatException e) {
        assertThat(e).hasMessageContaining("a.file");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "RRA | CUA | line 3: the values are complex",
        "RRA | RUE | finite elements",
        "RRA | RSA | must be square",
        "(5I1) | (5Z1) | line 4: expected the Fortran formats",
        "12355 | 13255 | line 6: pointer '2' is outside 3..5",
        "12355 | 12344 | line 6: pointer '4' is outside 5..5",
        "1221 | 1231 | line 7: row '3' is outside 1..2",
        "1221 | 122 | line 7: expected 4 row fields",
        "4000 | 40x0 | line 9: value '40x0' is not a number"
      })
  void boeingErrorsNameTheLine(String good, String bad, String message) {
    assertRefused(Samples.HARWELL_BOEING.replace(good, bad).getBytes(UTF_8), message);
  }

  @ParameterizedTest
  @CsvSource({"rsa, 3", "rza, -3", "psa, 1"})
  void boeingTrianglesAreMirrored(String type, double upper) throws IOException {
    String file = "t\n3 1 1 1\n" + type + " 2 2 1 0\n(3I2) (1I2) (1F4.1)\n 1 2 2\n 2\n 3.0\n";
    assertThat(MatrixFilesTest.dense(read(file.getBytes(UTF_8))))
        .isDeepEqualTo(new double[][] {{0, upper}, {Math.abs(upper), 0}});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "FGX 1 0/ 7.0 0.0/ 5.0 5.0/ 6.0 6.0 | [[7.0, 0.0]]",
        "F X 2/ 7.0 0.0 8.0/ 9.0 | [[7.0, 0.0], [8.0, 9.0]]",
        "M 2 2/ 1 2 3/ 2 1/ 7.0 8.0 | [[0.0, 7.0], [8.0, 0.0]]"
      })
  void boeingKeepsItsRightHandSides(String sides, String expected) throws IOException {
    String text =
        "t/9 1 1 1 2/RUA 2 2 2 0/(3I2) (2I2) (2F4.1) (3F4.1)/"
            + sides.replaceFirst("/", "/ 1 2 3/ 1 2/ 3.0 4.0/");
    MatrixFile file = load(text.replace('/', '\n').getBytes(UTF_8));
    assertThat(file.matrix().diagonal()).containsExactly(3, 4);
    assertThat(Arrays.deepToString(file.rightHandSides().toArray())).isEqualTo(expected);
  }

  @Test
  void otherFilesKeepTheRightHandSideThatFits() throws IOException {
    Array a = Samples.matlabArray(Samples.DENSE);
    Array b = Samples.matlabArray(new double[] {9}, new double[] {9});
    for (byte[] content :
        List.of(
            Samples.HARWELL_BOEING.getBytes(UTF_8),
            Samples.matlab(Map.of("A", a, "b", b)),
            Samples.matlab(Map.of("Problem", Mat5.newStruct().set("A", a).set("b", b))),
            Samples.petsc(false, 1211216, 2, 1, 1, 1, 0, 0, 1.0, 1211214, 2, 9.0, 9.0))) {
      assertThat(load(content).rightHandSides()).containsExactly(new double[] {9, 9});
      assertThat(MatrixFiles.readVector(folder.resolve("a.file"))).containsExactly(9, 9);
    }
    String side = "%%MatrixMarket matrix array real general\n2 1\n9\n9\n";
    for (byte[] archive :
        List.of(
            Samples.tar("A/A.mtx", Samples.MATRIX_MARKET, "A/A_b.mtx", side),
            Samples.tar("A/A_b.mtx", side, "A/A.mtx", Samples.MATRIX_MARKET))) {
      assertThat(load(archive).rightHandSides()).containsExactly(new double[] {9, 9});
    }
    assertThat(load(Samples.inEachFormat().get("petsc")).rightHandSides()).isEmpty();
    assertThat(load(Samples.matlab(Map.of("A", a, "b", Mat5.newScalar(1)))).rightHandSides())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "Int8, -1",
    "UInt8, 255",
    "Int16, -1",
    "UInt16, 65535",
    "Int32, -1",
    "UInt32, 4294967295",
    "Int64, -1",
    "UInt64, 18446744073709551615",
    "Single, -1"
  })
  void matlabsTypesAreWidened(MatlabType type, double expected) throws IOException {
    Matrix allBitsSet = Mat5.newMatrix(1, 1, type);
    allBitsSet.setLong(0, -1);
    byte[] file =
        Samples.matlab(
            Map.of("x", allBitsSet, "note", Mat5.newString("text"), "cell", Mat5.newCell(1, 2)));
    assertThat(read(file).get(0, 0)).isEqualTo(expected);
  }

  /** MATLAB marks the bytes of a logical matrix as doubles, and SciPy as bytes. */
  @ParameterizedTest
  @CsvSource({"09", "02"})
  void aLogicalSparseMatrixLoads(String valueType) throws IOException {
    String variable =
        "0e000000 58000000 06000000 08000000 05020000 09000000" // with room for nine entries
            + "05000000 08000000 02000000 02000000 01000100 41000000"
            + "05000000 08000000 01000000 00000000"
            + "05000000 0c000000 00000000 01000000 02000000 00000000"
            + (valueType + "000200 01010000");
    byte[] file =
        HexFormat.of().parseHex("20".repeat(124) + "0001494d" + variable.replace(" ", ""));
    assertThat(MatrixFilesTest.dense(read(file))).isDeepEqualTo(new double[][] {{0, 1}, {1, 0}});
  }

  @ParameterizedTest
  @CsvSource({"<f4, -56", "<i8, -56", "|i1, -56", "|u1, 200"})
  void numPysTypesAreWidened(String type, double last) throws IOException {
    assertThat(read(Samples.csr(npy(type, "4,", 1, 1, 1, -56))).get(1, 2)).isEqualTo(last);
  }

  @Test
  void badArraysAndArchivesAreNamed() {
    assertRefused(Samples.csr(npy("<c16", "4,", new double[8])), "the values are complex");
    assertRefused(Samples.csr(npy("|O", "4,")), "pickled");
    assertRefused(Samples.csr(npy("<f8", "4000000000000,")), "room for only");
    assertRefused(
        Samples.csr(npy("<f8", "3,", 1, 2, 3)), "indices.npy: expected 3 elements, but found 4");
    assertRefused(
        Samples.compressed("csr", new double[] {0, 1, 1}, new double[] {4}, npy("<f8", "1,", 1)),
        "index 4 is outside 0..3");
    assertRefused(Samples.npz("lil", Map.of("data", npy("<f8", "0,"))), "the format is 'lil'");
    assertRefused(Samples.tar("a.mtx", "", "b.mtx", ""), "[a.mtx, b.mtx]");
    assertRefused(
        Samples.tar("A/A.mtx", Samples.MATRIX_MARKET.replace("2 3 4", "3 3 4")),
        "member A/A.mtx line 7: row '3'");
  }

  @Test
  void aChangedValueFailsTheChecksum() {
    String file = new String(Samples.csr(npy("|u1", "4,", 'w', 'x', 'y', 'z')), ISO_8859_1);
    assertRefused(file.replace("wxyz", "wxyy").getBytes(ISO_8859_1), "checksum");
  }

  @ParameterizedTest
  @CsvSource({
    "coordinate real general, 9 9 9000000000000, the file has only",
    "coordinate real general, 2000000000 2000000000 1, memory",
    "array real general, 2000000 2000000, the file has only"
  })
  void claimsThatNothingBacksAreRefused(String kind, String size, String message) {
    byte[] file = ("%%MatrixMarket matrix " + kind + "\n" + size + "\n1 1 1\n").getBytes(UTF_8);
    assertRefused(file, message);
    assertRefused(Samples.packed("gz", file), "a.file line ");
  }

  @Test
  void tellsCommentsSymmetryAndProgress() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.mtx"),
            "%%MatrixMarket matrix coordinate pattern symmetric\n% <b>\n2 2 1\n2 1\n");
    List<Double> shares = new ArrayList<>();
    MatrixFile loaded = MatrixFiles.load(file, 1, shares::add);
    assertThat(loaded.symmetric()).isTrue();
    assertThat(loaded.comments()).containsExactly(" <b>");
    assertThat(shares).endsWith(1.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "89484446 0d0a1a0a 00 | HDF5",
        "80049500 | pickle",
        "50415231 1504 | Parquet",
        "28b52ffd 00 | zstd -d",
        "d0cf11e0 00 | CSV",
        "4d41544c414220372e33 00 | -v7",
        "00010203 | neither text nor"
      })
  void otherBinaryFormatsAreRefusedByName(String hex, String message) {
    assertRefused(HexFormat.of().parseHex(hex.replace(" ", "")), message);
  }

  @Test
  void badBinaryFilesAreNamed() {
    assertRefused(Samples.zip(Map.of("xl/workbook.xml", new byte[0])), "Excel");
    assertRefused(Samples.petsc(false, 1211216, 1, 1, 1, 1, 0, 1.0, 2.0), "complex");
    assertRefused(Samples.petsc(false, 1211216, 1, 1, 1, 1, 1, 1.0), "column 1 is outside 0..0");
    assertRefused(Samples.petsc(false, 1211216, 9, 9, 2_000_000_000), "the file has only");
    assertRefused(Samples.petsc(false, 1211216, 2_000_000_000, 2_000_000_000, 1), "memory");
    assertRefused(Samples.petsc(false, 1211214, 1, 1.0), "holds no matrix");
    assertRefused(npy("<f8", "1, 1, 1", 1), "the shape [1, 1, 1]");
    assertRefused(npy("<f8", "100000, 100000", 1), "room for only");
    assertRefused(Samples.matlab(Map.of("A", Mat5.newComplex(2, 2))), "complex");
  }

  @Test
  void aNameAfterTheFilesPicksWhatItHolds() throws IOException {
    Path system =
        Files.write(
            folder.resolve("s.mat"),
            Samples.matlab(
                Map.of(
                    "K",
                    Samples.matlabArray(Samples.DENSE),
                    "M",
                    Mat5.newMatrix(3, 3),
                    "f",
                    Samples.matlabArray(new double[] {7, 8}))));
    assertThatThrownBy(() -> MatrixFiles.read(system)).hasMessageContainingAll("[K, M]", "#NAME");
    assertThat(MatrixFiles.read(folder.resolve("s.mat#M")).rows()).isEqualTo(3);
    assertThat(MatrixFiles.readVector(system)).containsExactly(7, 8);

    Files.write(
        folder.resolve("s.npz"),
        Samples.zip(Map.of("b.npy", npy("<f8", "1,", 5), "x.npy", npy("<f8", "1,", 6))));
    assertThat(MatrixFiles.readVector(folder.resolve("s.npz#x"))).containsExactly(6);
    Files.writeString(folder.resolve("s.csv"), "x,y,force\n1,2,3\n4,5,6\n");
    assertThat(MatrixFiles.readVector(folder.resolve("s.csv#force"))).containsExactly(3, 6);
    assertThatThrownBy(() -> MatrixFiles.read(folder.resolve("s.csv#force")))
        .hasMessageContaining("can pick only");
  }

  @Test
  void binaryVectorsAreRead() throws IOException {
    byte[] length = npy("<i8", "1,", 3);
    byte[] values = npy("<f8", "2,", 7, 8);
    for (byte[] content :
        List.of(
            npy("<i4", "3,", 7, 0, 8),
            Samples.petsc(false, 1211216, 1, 1, 1, 1, 0, 1.0, 1211214, 3, 7.0, 0.0, 8.0),
            Samples.npz(
                "coo", Map.of("shape", length, "data", values, "coords", npy("<i4", "1, 2", 0, 2))),
            Samples.npz(
                "csr",
                Map.of(
                    "shape",
                    length,
                    "data",
                    values,
                    "indices",
                    npy("<i4", "2,", 0, 2),
                    "indptr",
                    npy("<i4", "2,", 0, 2))))) {
      assertThat(MatrixFiles.readVector(Files.write(folder.resolve("b"), content)))
          .containsExactly(7, 0, 8);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mtx, %%MatrixMarket",
    "CSV, 'row,col'",
    "tsv, row",
    "txt, 1 1 1",
    "npz, PK",
    "mat, MATLAB",
    "petsc, ''",
    "csv.zip, PK",
    "mat.gz, ''"
  })
  void outputFollowsItsSuffixAndReadsBack(String suffix, String start) throws IOException {
    Path file = folder.resolve("out." + suffix);
    MatrixFiles.write(file, read(Samples.MATRIX_MARKET.getBytes(UTF_8)));
    assertThat(Files.readString(file, ISO_8859_1)).startsWith(start);
    assertThat(MatrixFilesTest.dense(MatrixFiles.read(file))).isDeepEqualTo(Samples.DENSE);
    assertThat(MatrixFiles.read(file).nonzeros()).isEqualTo(4);

    double[] vector = {Double.NaN, -0.0, 1e-300, Double.NEGATIVE_INFINITY, 0.1};
    MatrixFiles.writeVector(file, vector);
    assertThat(MatrixFiles.readVector(file)).isEqualTo(vector);
  }

  @Test
  void namesOfFormatsThatAreNotWrittenAreRefused() {
    assertThatThrownBy(() -> MatrixFiles.writeVector(folder.resolve("x.xlsx"), new double[1]))
        .hasMessageContaining(".csv");
    assertThatThrownBy(() -> MatrixFiles.checkMatrixName(folder.resolve("a.npy")))
        .hasMessageContaining(".npz");
    assertThat(folder).isEmptyDirectory();
  }
}
