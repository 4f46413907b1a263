package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sparsetune.io.MatrixFiles;

class ReportTest {
  private static final String MARKUP = "<script>alert('x')<&amp;\" onload=\"y";

  @TempDir Path folder;

  private Document report(String command, Object matrix) throws IOException {
    Path page = folder.resolve("out.html");
    Outcome outcome = Outcome.inProcess(command, matrix, "--report", page);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return Jsoup.parse(page);
  }

  private static JsonObject chart(Document page, int number) {
    return JsonParser.parseString(page.select("canvas").get(number).attr("data-chart"))
        .getAsJsonObject();
  }

  @Test
  void namesAndCommentsStayText() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve(MARKUP + ".mtx"),
            "%%MatrixMarket matrix coordinate real symmetric\n%</pre>"
                + MARKUP
                + "\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n");
    Document page = report("solve", file);
    assertThat(page.title()).contains(MARKUP);
    assertThat(page.select("pre").last().text()).isEqualTo("</pre>" + MARKUP);
    assertThat(page.select("script")).hasSize(2);
    assertThat(page.select("[src], [href], [onload]")).isEmpty();
    assertThat(chart(page, 0).toString()).contains("cg with jacobi", "tolerance");
  }

  @Test
  void showsPanelsRowLengthsAndCandidates() throws IOException {
    Document page = report("tune", "gen:poisson3d:22");
    assertThat(page.select("svg g title").eachText())
        .hasSizeGreaterThan(2)
        .allMatch(title -> title.contains("% diagonals"));
    // The corners, edges, faces and inside of the cube.
    assertThat(chart(page, 0).get("series").toString())
        .containsSubsequence(":8.0", ":240.0", ":2400.0", ":8000.0");
    assertThat(chart(page, 1).toString()).contains("(chosen)", "baseline", "bandwidth limit");
    assertThat(page.text()).contains("break-even:");
  }

  @Test
  void anOutputNeverReplacesTheMatrix() throws IOException {
    Path file = folder.resolve("a.mtx.xz");
    assertThat(Outcome.inProcess("convert", "gen:poisson3d:2", "--out", file).status()).isZero();
    assertThat(Outcome.inProcess("tune", file, "--report", file).err())
        .contains("is also an input");
    assertThat(Outcome.inProcess("solve", file, "--out", file).status()).isEqualTo(2);
    Path fresh = folder.resolve("x");
    assertThat(Outcome.inProcess("solve", file, "--out", fresh, "--report", fresh).status())
        .isEqualTo(2);
    assertThat(MatrixFiles.read(file).nonzeros()).isEqualTo(32);
  }
}
