package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer on the readers, from the samples. {@code -Dfuzz.runs=N} makes it longer. */
class FuzzTest {
  private static final Path INPUT = Path.of("input");
  private static final List<String> TEXTS =
      List.of(
          "# note\nfrom,to,w\n\"a\",b,1\n2,3,4",
          "row,col,value\n0,1,2.5",
          ",b\n0,1.5\n1,2",
          "3 1 011\n7 2 5\n7 1 5\n7",
          "c x\np sp 2 1\na 1 2 5",
          "1.5 2\n3 4",
          "1 2 3\n".repeat(1010));

  /** Jazzer's target: any content gives a matrix or a format error. */
  public static void fuzzerTestOneInput(byte[] content) throws IOException {
    Files.write(INPUT, content);
    try {
      switch (content.length % 5) {
        case 0, 1 ->
            GraphFile.read(
                    INPUT, EdgeListOptions.defaults().weighted(content.length % 2 == 0), 1, _ -> {})
                .matrix()
                .close();
        case 2 -> MatrixFiles.readComplexVector(INPUT);
        case 3 -> MatrixFiles.readCoordinates(INPUT);
        default -> MatrixFiles.readComplex(INPUT).close();
      }
    } catch (MatrixFormatException e) {
      assertThat(e).hasMessageStartingWith("input");
    }
  }

  @Test
  @Timeout(3600)
  void noContentBreaksAReader(@TempDir Path folder) throws Exception {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    Map<String, byte[]> samples = Samples.inEachFormat();
    samples.putAll(ComplexFilesTest.inEachFormat());
    for (Map.Entry<String, byte[]> sample : samples.entrySet()) {
      Files.write(corpus.resolve(sample.getKey()), sample.getValue());
    }
    for (int i = 0; i < 5 * TEXTS.size(); i++) {
      // The length picks the reader.
      Files.writeString(corpus.resolve("text" + i), TEXTS.get(i / 5) + "\n".repeat(i % 5));
    }
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + getClass().getName(),
                "--instrumentation_includes=org.sparsetune.io.**",
                "-seed=" + Long.getLong("fuzz.seed", 1),
                "-timeout=20",
                "-rss_limit_mb=0",
                "-runs=" + Long.getLong("fuzz.runs", 8000),
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String log = new String(jazzer.getInputStream().readAllBytes(), UTF_8);
    assertThat(jazzer.waitFor()).as(log.substring(Math.max(0, log.length() - 6000))).isZero();
    assertThat(log).contains("Instrumented org.sparsetune.io.internal.binary.Npz", "DONE");
  }
}
