package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sparsetune.Bottleneck;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.SolverExplanation;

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
    assertThat(page.selectFirst("h2").text()).isEqualTo("Converged");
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
    assertThat(chart(page, 1).toString()).contains("(chosen)", "baseline");
    assertThat(page.select("tr:has(td) td:last-child")).allMatch(Element::hasText);
    assertThat(page.text()).contains("break-even:");
  }

  @Test
  void aLimitIsDrawnOnlyIfNoRecipeBeatsIt() throws IOException {
    Document page = report("tune", "gen:poisson3d:12");
    JsonArray series = chart(page, 1).getAsJsonArray("series");
    assertThat(page.text().contains("no limit is drawn")).isEqualTo(series.size() == 1);
    assertThat(PlanReport.aboutLimit(1e10, false, Bottleneck.BANDWIDTH))
        .contains("not main memory's");
  }

  @Test
  void theCurveOfAFailedStepStopsAtItsTrueResidual() {
    Convergence convergence = new Convergence();
    IntStream.rangeClosed(1, 12).forEach(i -> convergence.add(i, Math.pow(10, -i)));
    SolveResult stuck = new SolveResult(org.sparsetune.solver.Outcome.STAGNATED, 12, 1e-3, "");
    assertThat(
            convergence
                .steps(List.of(new SolverExplanation.Attempt("cg", "none", stuck)))
                .getFirst()
                .curve())
        .hasSize(12)
        .allMatch(point -> point.y() >= 1e-3);
  }

  @Test
  void aThinlyFilledPatternIsDrawnLight() {
    CsrMatrix.Builder scattered = CsrMatrix.builder(200_000, 200_000);
    SplittableRandom random = new SplittableRandom(1);
    IntStream.range(0, 200_000).forEach(i -> scattered.add(i, random.nextInt(200_000), 1));
    Document picture =
        Jsoup.parse(new SparsityPicture(scattered.build(), List.of()).draw().render());
    assertThat(picture.select("path"))
        .map(path -> path.attr("d").isEmpty())
        .containsExactly(false, false, true, true, true, true);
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
