package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutCommandTest {
  @TempDir Path folder;

  @Test
  void countsWritesAndDrawsTheFirstExample() throws IOException {
    Path c = folder.resolve("out.c");
    Path page = folder.resolve("out.html");
    JsonObject json =
        Outcome.inProcess(
                "layout",
                "../layout/examples/jacobi1d.loop",
                "--banks",
                4,
                "--json",
                "--c",
                c,
                "--report",
                page)
            .json();
    assertThat(json.get("localisable").getAsBoolean()).isTrue();
    assertThat(json.get("remoteAfter").getAsInt()).isEqualTo(6);
    assertThat(json.get("remoteBefore").getAsInt()).isGreaterThan(700);
    assertThat(c).content().contains("void jacobi1d_banked(");
    assertThat(Jsoup.parse(page).select("svg circle")).hasSize(8);
  }

  @Test
  void takesCWithMacrosAndPredictsFromFourToSixtyFourCores() {
    JsonObject json =
        Outcome.inProcess("layout", "../layout/examples/syrk.c", "-DN=128", "-DNDEBUG", "--json")
            .json();
    assertThat(json.get("copied").toString()).isEqualTo("[\"A\"]");
    assertThat(json.get("copiedBytes").getAsInt()).isEqualTo(16 * 128 * 128 * 8);
    assertThat(json.getAsJsonArray("model"))
        .map(row -> row.getAsJsonObject().get("cores").getAsInt())
        .containsExactly(4, 8, 16, 32, 64);
    assertThat(
            Outcome.inProcess("layout", "../layout/examples/syrk.c", "-DN=128", "--copies", 0)
                .out())
        .contains("This is a model", "A is cut along d0")
        .doesNotContain("gets a copy");
  }

  @Test
  void anErrorNamesFileAndLine() throws IOException {
    Outcome outcome =
        Outcome.inProcess(
            "layout",
            Files.writeString(
                folder.resolve("a.loop"), "double A[9];\nfor (i = 0; i < 3; i++) A[i * i] = 0;"));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("a.loop line 2", "not affine");
  }

  @Test
  void modelsAMatrixsReads() {
    assertThat(Outcome.inProcess("layout", "gen:poisson3d:8").out())
        .contains("interleaved", "firstTouch", "3,200");
  }
}
