package org.sparsetune.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Builds and runs C in a folder of its own. */
final class Compiled implements AutoCloseable {
  private static final List<String> STRICT =
      List.of("-Wall", "-Werror", "-Wno-unused", "-Wno-maybe-uninitialized");

  private final Path folder = Files.createTempDirectory("kernel");
  private final String shown;

  private Compiled(List<String> flags, String... sources) throws IOException, InterruptedException {
    shown = sources[0];
    List<String> command =
        new ArrayList<>(List.of("cc", "-fopenmp", "-ffp-contract=off", "-o", "program"));
    command.addAll(flags);
    for (int k = 0; k < sources.length; k++) {
      command.add(Files.writeString(folder.resolve(k + ".c"), sources[k]).toString());
    }
    command.add("-lm");
    execute(command);
  }

  /** Runs the generated main, which compares the banked form with the plain one. */
  static void assertSameBits(String c, int threads, String... flags)
      throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(STRICT);
    all.add("-DSPARSETUNE_MAIN");
    all.addAll(List.of(flags));
    try (Compiled program = new Compiled(all, c)) {
      assertThat(program.run("OMP_NUM_THREADS=" + threads)).as(c).endsWith("same\n");
    }
  }

  /**
   * Compares what a whole C program prints with what it prints once its region calls the generated
   * code: the plain form, and the banked one with and without a thread for each bank.
   */
  static void assertComputesAsOriginal(
      String original, Program program, Banks banks, String... flags)
      throws IOException, InterruptedException {
    String call =
        """
        { int k_run(%1$s); void k_plain(%1$s);
          if (getenv("PLAIN")) k_plain(%2$s); else k_run(%2$s); }
        """
            .formatted(
                String.join(", ", Collections.nCopies(program.arrays().size(), "void *")),
                program.arrays().entrySet().stream()
                    .map(
                        each -> "(void *)" + (each.getValue().isEmpty() ? "&" : "") + each.getKey())
                    .collect(joining(", ")));
    String calling =
        original.replaceFirst("(?s)#pragma scop.*#pragma endscop", Matcher.quoteReplacement(call));
    String generated = DataLayout.banked(Localisation.of(program), banks).toC("k");
    String include = "-I" + Kernels.FOLDER.toAbsolutePath();
    try (Compiled reference = new Compiled(List.of(include, "-fwrapv"), original);
        Compiled laidOut =
            new Compiled(
                Stream.concat(
                        Stream.of(include, "-fwrapv", "-DSPARSETUNE_OWN_BANKS=1"), Stream.of(flags))
                    .toList(),
                calling,
                generated)) {
      String expected = reference.run("OMP_NUM_THREADS=1");
      assertThat(expected).isNotEmpty();
      for (String setting :
          List.of(
              "OMP_NUM_THREADS=" + banks.count(),
              "OMP_NUM_THREADS=" + Math.max(1, banks.count() - 1),
              "PLAIN=1")) {
        assertThat(laidOut.run(setting).equals(expected))
            .as("%s %s%n%s", banks, setting, original)
            .isTrue();
      }
    }
  }

  private String run(String setting) throws IOException, InterruptedException {
    return execute(
        List.of(
            "env", "OMP_WAIT_POLICY=passive", "ASAN_OPTIONS=detect_leaks=0", setting, "./program"));
  }

  private String execute(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%.3000s%n%s", printed, shown).isZero();
    return printed;
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
