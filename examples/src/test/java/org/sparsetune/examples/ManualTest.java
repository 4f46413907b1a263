package org.sparsetune.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the manual's code from the pages' own text, and follows their links. */
class ManualTest {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[-+]\\d+)?");
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  /** The page on Spark needs Spark, and toolchain/check-spark-example runs it. */
  private static List<ManualPage> pagesWithoutSpark() throws IOException {
    return ManualPage.all().stream().filter(page -> !page.file().endsWith("spark.md")).toList();
  }

  static List<ManualPage> pagesWithPrograms() throws IOException {
    return pagesWithoutSpark().stream().filter(page -> !page.programs().isEmpty()).toList();
  }

  static List<ManualPage> pagesWithFragments() throws IOException {
    return pagesWithoutSpark().stream().filter(page -> !page.fragments().isEmpty()).toList();
  }

  @ParameterizedTest
  @MethodSource("pagesWithPrograms")
  void programsPrintWhatThePageShows(ManualPage page) throws Exception {
    for (ManualPage.Program program : page.programs()) {
      assertAlike(run(program.source()), program.output());
    }
    if (page.file().endsWith("tutorial.md")) {
      assertAlike(
          Files.readString(folder.resolve("frame.svg")),
          Files.readString(page.file().resolveSibling("tutorial.svg")));
    }
  }

  private String run(String source) throws IOException, InterruptedException {
    Path errors = folder.resolve("errors.txt");
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-Duser.language=en",
                "-Dstdout.encoding=UTF-8",
                "-cp",
                CLASS_PATH,
                Files.writeString(folder.resolve("Example.java"), source).toString())
            .directory(folder.toFile())
            .redirectError(errors.toFile())
            .start();
    String printed = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.waitFor()).as(Files.readString(errors)).isZero();
    return printed;
  }

  /**
   * A number may be off by one in its last digit. Those in a line on a solver's iterations depend
   * on the machine, and are not compared.
   */
  private static void assertAlike(String printed, String shown) {
    assertThat(words(printed)).as(printed).isEqualTo(words(shown));
    List<BigDecimal> found = numbers(printed);
    List<BigDecimal> expected = numbers(shown);
    for (int i = 0; i < expected.size(); i++) {
      assertThat(found.get(i))
          .as(printed)
          .isCloseTo(expected.get(i), within(expected.get(i).ulp()));
    }
  }

  private static List<String> words(String text) {
    return NUMBER.matcher(text).replaceAll("#").lines().toList();
  }

  private static List<BigDecimal> numbers(String text) {
    return text.lines()
        .filter(line -> !line.contains("iterations"))
        .flatMap(line -> NUMBER.matcher(line).results())
        .map(MatchResult::group)
        .map(BigDecimal::new)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pagesWithFragments")
  void fragmentsCompile(ManualPage page) throws IOException {
    String scaffold;
    try (InputStream text = ManualTest.class.getResourceAsStream("Scaffold.txt")) {
      scaffold = new String(text.readAllBytes(), UTF_8);
    }
    String blocks =
        page.fragments().stream().map(code -> "{\n" + code + "}\n").collect(Collectors.joining());
    Path source =
        Files.writeString(folder.resolve("Fragments.java"), scaffold.replace("FRAGMENTS", blocks));

    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, "-proc:none", "-cp", CLASS_PATH, source.toString());
    assertThat(status).as(messages.toString(UTF_8)).isZero();
  }

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    SoftAssertions softly = new SoftAssertions();
    for (ManualPage page : ManualPage.all()) {
      for (String link : page.links()) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
        boolean leads =
            Files.exists(target)
                && (parts.length == 1 || ManualPage.read(target).anchors().contains(parts[1]));
        softly.assertThat(leads).withFailMessage("%s links to %s", page, link).isTrue();
      }
    }
    softly.assertAll();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(ManualPage.read(ManualPage.ROOT.resolve("README.md")).links())
        .containsAll(
            ManualPage.all().stream()
                .filter(page -> page.file().startsWith(ManualPage.ROOT.resolve("docs")))
                .map(page -> "docs/" + page.file().getFileName())
                .toList());
  }
}
