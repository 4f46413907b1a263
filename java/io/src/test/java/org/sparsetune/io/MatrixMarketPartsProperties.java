package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.sparsetune.CsrMatrix;

class MatrixMarketPartsProperties {
  @Example
  void aSymmetricFileThatListsBothTrianglesIsNotCut() throws IOException {
    byte[] file =
        "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n".getBytes(UTF_8);
    assertThat(MatrixMarketParts.open("a", file.length, _ -> new ByteArrayInputStream(file)))
        .isEmpty();
  }

  @Property(tries = 200, seed = "1")
  void anyCutGivesEachEntryOnce(
      @ForAll @IntRange(min = 1, max = 70) int count, @ForAll @IntRange(max = 2) int ending)
      throws IOException {
    byte[] file =
        Samples.MATRIX_MARKET
            .strip()
            .replace("\n", List.of("\n", "\r\n", "\r").get(ending))
            .getBytes(UTF_8);
    MatrixMarketParts parts =
        MatrixMarketParts.open(
                "a", file.length, at -> new ByteArrayInputStream(file, (int) at, file.length))
            .orElseThrow();
    CsrMatrix.Builder builder = CsrMatrix.builder(parts.rows(), parts.cols());
    long lines = 0;
    for (int part = 0; part < count; part++) {
      lines += parts.read(part, count, builder::addAll);
    }
    assertThat(lines).isEqualTo(4);
    assertThat(MatrixFilesTest.dense(builder.build())).isDeepEqualTo(Samples.DENSE);
  }
}
