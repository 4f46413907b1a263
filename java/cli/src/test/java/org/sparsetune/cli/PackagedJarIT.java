package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged jar in new JVMs. */
@Timeout(120)
class PackagedJarIT {
  @TempDir Path folder;

  private Outcome tune(String flags, String... more) throws Exception {
    List<String> args = new ArrayList<>(List.of(flags.split(" ", -1)));
    args.addAll(List.of("-jar", Outcome.JAR, "tune", "gen:poisson3d:12", "--json"));
    args.addAll(List.of(more));
    return Outcome.inNewJvm(folder, args);
  }

  @ParameterizedTest
  @CsvSource({
    "-ea, NATIVE, loaded",
    "-Dsparsetune.library=/missing --add-modules=jdk.incubator.vector, VECTOR, check -Dsparsetune.library",
    "-Dsparsetune.tmpdir=/missing, SCALAR, --add-modules",
    "-Dsparsetune.isa=sse9, SCALAR, available: [portable",
    "-Dsparsetune.isa=sse9 --add-modules=jdk.incubator.vector -XX:TieredStopAtLevel=1, SCALAR, C2"
  })
  void fallsBackAndSaysWhy(String flags, String backend, String reason) throws Exception {
    JsonObject json = tune(flags).json();
    assertThat(json.get("backend").getAsString()).isEqualTo(backend);
    assertThat(json.get("backendReason").getAsString()).contains(reason);
  }

  @Test
  void aNamedBackEndThatIsMissingIsAnError() throws Exception {
    Outcome outcome = tune("-ea", "--backend", "vector");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("--add-modules jdk.incubator.vector");
  }

  @Test
  void followsTheJvmsProcessorCountAndLeavesNoFiles() throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    assertThat(
            tune("-XX:ActiveProcessorCount=1 -Dsparsetune.tmpdir=" + scratch)
                .json()
                .get("threads")
                .getAsInt())
        .isOne();
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void theReadmesExamplePrintsWhatItSays() throws Exception {
    Matcher code =
        Pattern.compile("```java\n(.*?)```\\s+```text\n.*?\n(.*?)\n```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../../README.md")));
    assertThat(code.find()).isTrue();
    Path source = Files.writeString(folder.resolve("Example.java"), code.group(1));
    Outcome outcome = Outcome.inNewJvm(folder, List.of("-cp", Outcome.JAR, source.toString()));
    assertThat(outcome.out()).as(outcome.err()).contains("CONVERGED", code.group(2));
  }
}
