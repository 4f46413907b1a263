package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer on the readers, from the samples. {@code -Dfuzz.runs=N} makes it longer. */
class FuzzTest {
  private static final Path INPUT = Path.of("input");

  /** Jazzer's target: any content gives a matrix or a format error. */
  public static void fuzzerTestOneInput(byte[] content) throws IOException {
    Files.write(INPUT, content);
    try {
      if (content.length % 4 == 0) {
        GraphFile.read(INPUT, GraphFile.HeaderRow.DETECT, 1, _ -> {});
      } else {
        MatrixFiles.read(INPUT);
      }
    } catch (MatrixFormatException e) {
      assertThat(e).hasMessageStartingWith("input");
    }
  }

  @Test
  @Timeout(3600)
  void noContentBreaksAReader(@TempDir Path folder) throws Exception {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (Map.Entry<String, byte[]> sample : Samples.inEachFormat().entrySet()) {
      Files.write(corpus.resolve(sample.getKey()), sample.getValue());
    }
    Files.writeString(corpus.resolve("edges"), "# note\nfrom,to\n\"a\",b\n2,3\n\n\n\n");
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
    assertThat(log).contains("Instrumented org.sparsetune.io.Npz", "DONE");
  }
}
