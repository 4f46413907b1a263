package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No command writes over a file that it reads. */
class OutputsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "multiply IN --x x.mtx --out OUT",
        "multiply gen:band:9 --x IN --out OUT",
        "multiply gen:band:9 --x x.mtx --model IN --out OUT",
        "tune IN --report OUT",
        "solve gen:band:9 --model IN --out OUT",
        "solve gen:band:9 --model IN --report OUT",
        "tune gen:band:9 --model IN --save-recipe OUT",
        "tune gen:band:9 --model IN --report OUT",
        "layout IN --c OUT",
        "layout IN --report OUT",
        "layout IN --matrix --report OUT"
      })
  void anOutputThatIsAnInputIsRefusedUnderAnyName(String line) throws IOException {
    // A model, since commands read that before they look at their outputs.
    Path model = Path.of("../core/src/main/resources/org/sparsetune/selector.model");
    Path input = Files.copy(model, folder.resolve("input"));
    for (Path output :
        List.of(
            input,
            folder.resolve("./input"),
            Files.createSymbolicLink(folder.resolve("soft"), input),
            Files.createLink(folder.resolve("hard"), input))) {
      Outcome outcome =
          Outcome.inProcess(
              Stream.of(line.split(" ", -1))
                  .map(word -> word.equals("IN") ? input : word.equals("OUT") ? output : word)
                  .toArray());
      assertThat(outcome.status()).isEqualTo(2);
      assertThat(outcome.err()).contains(output + ": is also an input");
      assertThat(input).hasSameBinaryContentAs(model);
    }
  }

  @Test
  void twoOutputsMayNotShareANewFile() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), folder);
    assertThat(
            Outcome.inProcess(
                    "layout", "a.loop", "--c", folder.resolve("a"), "--report", link.resolve("a"))
                .err())
        .contains("another output");
  }

  @Test
  void sparksUrlsAndFoldersCountAsInputs() throws IOException {
    Path part = Files.createFile(folder.resolve("part-0.parquet"));
    for (String input : List.of("file://" + part, "file:" + part, folder.toString())) {
      assertThatIOException()
          .isThrownBy(() -> Common.checkOutput(part, input))
          .withMessageContaining("would be lost");
    }
  }
}
