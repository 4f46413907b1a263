package org.sparsetune.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class ExamplesTest {
  static List<String> kernels() {
    return List.of("sum", "mv", "demosaic", "convolve", "life", "jacobi1d", "jacobi2d", "skeleton");
  }

  private static Program read(String kernel, long size) throws IOException {
    return Program.read(Path.of("examples", kernel + ".loop"), Map.of("N", size));
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void bothFormsGiveTheSameBitsOnEvenAndUnevenSizes(String kernel) throws Exception {
    long scale = List.of("sum", "jacobi1d").contains(kernel) ? 32 : 1;
    Localisation even = Localisation.of(read(kernel, 128 * scale));
    assertThat(even.localisable()).isTrue();
    Compiled.assertSameBits(
        DataLayout.banked(even, new Banks(16, 64)).toC("k", 8),
        16,
        "-O3",
        "-DSPARSETUNE_OWN_BANKS=1");
    Compiled.assertSameBits(
        DataLayout.banked(Localisation.of(read(kernel, 109 * scale + 2)), new Banks(6, 256))
            .toC("k", 4),
        4,
        "-O2");
  }

  @ParameterizedTest
  @CsvSource({"4096", "65536", "1000003"})
  void jacobiOnFourTilesReadsThePublishedSixRemoteLines(long size) throws IOException {
    Program program = read("jacobi1d", size);
    Mesh mesh = Mesh.of(new Banks(4, 64));
    Localisation analysis = Localisation.of(program);
    assertThat(analysis.groups().getFirst().distance()).isOne();
    assertThat(mesh.simulate(DataLayout.banked(analysis, mesh.banks())).remoteLines()).isEqualTo(6);
    // Three quarters of the lines of two arrays.
    assertThat(mesh.simulate(DataLayout.plain(program, mesh.banks())).remoteLines())
        .isCloseTo(size * 3 / 16, within(12L));
  }
}
