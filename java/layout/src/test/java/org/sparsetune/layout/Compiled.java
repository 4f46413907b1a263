package org.sparsetune.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Builds and runs generated C, whose main compares the banked form with the plain one. */
final class Compiled {
  private Compiled() {}

  static void assertSameBits(String c, int threads, String... flags)
      throws IOException, InterruptedException {
    Path source = Files.writeString(Files.createTempFile("kernel", ".c"), c);
    Path program = Files.createTempFile("kernel", "");
    try {
      run(
          Stream.concat(
                  Stream.of(
                      "cc",
                      "-fopenmp",
                      "-ffp-contract=off",
                      "-Wall",
                      "-Werror",
                      "-Wno-unused",
                      "-DSPARSETUNE_MAIN",
                      source.toString(),
                      "-o",
                      program.toString(),
                      "-lm"),
                  Stream.of(flags))
              .toList(),
          c);
      assertThat(
              run(
                  List.of(
                      "env",
                      "OMP_WAIT_POLICY=passive",
                      "ASAN_OPTIONS=detect_leaks=0",
                      "OMP_NUM_THREADS=" + threads,
                      program.toString()),
                  c))
          .endsWith("same\n");
    } finally {
      Files.delete(source);
      Files.deleteIfExists(program);
    }
  }

  private static String run(List<String> command, String c)
      throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%n%s", printed, c).isZero();
    return printed;
  }
}
