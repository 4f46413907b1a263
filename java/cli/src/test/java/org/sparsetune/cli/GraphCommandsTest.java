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
  void betweennessSaysHowItReadAnEdgeList() throws IOException {
    Path graph =
        Files.writeString(folder.resolve("g.csv"), "# calls\nweight,b,a\n5,y,x\n\n7,z,y\n");
    Outcome question = Outcome.inProcess("betweenness", graph);
    assertThat(question.status()).isEqualTo(2);
    assertThat(question.err()).contains("line 2", "--source and --target");
    assertThat(Outcome.inProcess("betweenness", graph, "--source=a", "--target=2").out().lines())
        .startsWith(
            "edges: from column 3 (a) to column 2 (b)",
            "rows skipped: 1 header, 1 comment, 1 blank",
            "direction: directed, because the file does not declare a direction",
            "weights ignored: column 1 (weight); every edge has length 1 without --weighted");
    JsonObject json =
        Outcome.inProcess(
                "betweenness", graph, "--source=a", "--target=b", "--undirected", "--json")
            .json();
    assertThat(json.get("sourceColumn")).hasToString("{\"number\":3,\"label\":\"a\"}");
    assertThat(json.get("directionReason").getAsString()).isEqualTo("--undirected was given");
    assertThat(json.get("ignoredWeights").getAsString()).isEqualTo("column 1 (weight)");
    assertThat(json.get("commentRows").getAsInt()).isEqualTo(1);
    assertThat(Outcome.inProcess("betweenness", graph, "--source=a").err()).contains("--target");
  }

  @Test
  void betweennessSaysThatItIgnoresAMatrixsValues() throws IOException {
    Path matrix =
        Files.writeString(
            folder.resolve("g.mtx"),
            "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 3\n");
    assertThat(Outcome.inProcess("betweenness", matrix).out())
        .contains("undirected, because the matrix is declared symmetric", "weights ignored");
    assertThat(Outcome.inProcess("betweenness", matrix, "--repeated-edges").out())
        .doesNotContain("weights ignored");
    assertThat(Outcome.inProcess("betweenness", matrix, "--source=1", "--target=2").status())
        .isEqualTo(2);
  }

  @Test
  void konectsBipartiteGraphKeepsItsSidesApart() throws IOException {
    Path graph = Files.writeString(folder.resolve("out.g"), "% bip unweighted\n1 1\n1 2\n2 2\n");
    Path out = folder.resolve("scores.csv");
    Outcome.inProcess("betweenness", graph, "--out", out);
    assertThat(Files.readAllLines(out))
        .containsExactly("vertex,score", "left 1,2.0", "right 1,0.0", "right 2,2.0", "left 2,0.0");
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

  @Test
  void aSmallComponentDoesNotTopTheCloseness() throws IOException {
    Path graph = Files.writeString(folder.resolve("g.csv"), "from,to\np,q\na,b\nb,c\nc,d\nd,e\n");
    Path out = folder.resolve("v.csv");
    JsonObject first =
        Outcome.inProcess(
                "betweenness",
                graph,
                "--undirected",
                "--closeness",
                "--normalised",
                "--out",
                out,
                "--json")
            .json()
            .getAsJsonArray("highestCloseness")
            .get(0)
            .getAsJsonObject();
    assertThat(first.get("name").getAsString()).isEqualTo("c");
    assertThat(first.get("score").getAsDouble()).isCloseTo(4.0 / 6 * 4 / 6, within(1e-12));
    assertThat(out).content().startsWith("vertex,score,closeness,harmonic,scaled_closeness");
  }

  @Test
  void weightsEdgesAndClosenessComeFromOneRun() throws IOException {
    Path graph = Files.writeString(folder.resolve("g.csv"), "from,to,km\na,b,1\nb,c,1\na,c,5\n");
    Path out = folder.resolve("v.tsv");
    Path edges = folder.resolve("e.csv");
    Outcome run =
        Outcome.inProcess(
            "betweenness",
            graph,
            "--weighted",
            "--undirected",
            "--closeness",
            "--out",
            out,
            "--edges",
            edges,
            "--vertex",
            "b");
    assertThat(run.out()).contains("lengths: from column 3 (km)", "vertex b:", "a - b");
    assertThat(run.err()).doesNotContain("reading");
    assertThat(Files.readAllLines(out))
        .contains("vertex\tscore\tcloseness\tharmonic", "b\t1.0\t0.5\t2.0");
    assertThat(Files.readAllLines(edges))
        .containsExactly("source,target,score", "a,b,2.0", "a,c,0.0", "b,c,2.0");
    assertThat(Outcome.inProcess("betweenness", graph, "--out", folder.resolve("v.npy")).err())
        .contains("cannot hold names");
    assertThat(Outcome.inProcess("betweenness", graph, "--vertex", "z").err())
        .contains("no vertex 'z'");
  }

  @Test
  void sampledScoresShowTheirErrors() throws IOException {
    assertThat(Outcome.inProcess("betweenness", "gen:poisson3d:8", "--sources", 16).out())
        .containsPattern("\\d+00 ± \\d\\d00 ")
        .contains("cannot tell which is first");
    Path out = folder.resolve("v.csv");
    JsonObject best =
        Outcome.inProcess("betweenness", "gen:poisson3d:8", "--error", 0.3, "--out", out, "--json")
            .json()
            .getAsJsonArray("highest")
            .get(0)
            .getAsJsonObject();
    assertThat(best.get("error").getAsDouble() / best.get("score").getAsDouble())
        .isBetween(0.01, 0.3);
    assertThat(Files.readAllLines(out)).startsWith("vertex,score,error");
  }
}
