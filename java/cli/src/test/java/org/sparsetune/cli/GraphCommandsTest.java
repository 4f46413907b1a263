package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphCommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "'', --seed=1, 1.0",
    "'', --undirected, 1.0",
    "'', --normalised, 0.5",
    "# Undirected, --seed=1, 1.0",
    "# Undirected, --directed, 2.0"
  })
  void betweennessWritesScoresUnderTheUsersNames(String comment, String option, String score)
      throws IOException {
    Path graph =
        Files.writeString(
            folder.resolve("g.csv"), comment + "\nfrom,to\nAda,New York\nNew York,007\n");
    Path out = folder.resolve("scores.csv");
    JsonObject json =
        Outcome.inProcess("betweenness", graph, "--out", out, "--json", option).json();
    assertThat(json.get("edges").getAsInt()).isEqualTo(2);
    assertThat(Files.readAllLines(out))
        .containsExactly("vertex,score", "Ada,0.0", "New York," + score, "007,0.0");
  }

  @Test
  void ssca2ReportsTheBenchmarksRate() {
    JsonObject json =
        Outcome.inProcess("betweenness", "gen:ssca2:9", "--sources", 16, "--json").json();
    assertThat(json.get("mteps").getAsDouble() * json.get("seconds").getAsDouble())
        .isCloseTo(7e-6 * 512 * 16, within(1e-9));
  }

  @Test
  void gupsVerifiesAndPlotsItsSweep() throws IOException {
    Path page = folder.resolve("sweep.html");
    JsonObject json =
        Outcome.inProcess("gups", "--log2", 12, "--sweep", "--report", page, "--json").json();
    assertThat(json.get("errors").getAsInt()).isZero();
    assertThat(json.get("gups").getAsDouble()).isPositive();
    assertThat(Jsoup.parse(page).select("canvas").attr("data-chart"))
        .contains("huge pages, queues: 64", "small pages, queues: 1");
  }
}
