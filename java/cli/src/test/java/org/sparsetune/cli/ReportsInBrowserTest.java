package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFiles;

class ReportsInBrowserTest {
  @TempDir Path folder;

  private Path report(int status, Object... args) {
    Path page = folder.resolve("page.html");
    Outcome outcome =
        Outcome.inProcess(Stream.concat(Stream.of(args), Stream.of("--report", page)).toArray());
    assertThat(outcome.status()).as(outcome.err()).isEqualTo(status);
    return page;
  }

  @Test
  void aSolveOpensWithItsVerdictErrorAndSteps() throws Exception {
    Browser.View view = Browser.open(report(0, "solve", "gen:poisson3d:12", "--method", "cg"));
    assertThat(view.firstScreen())
        .containsSubsequence("Converged", "estimated error of x", "Steps", "cg with amg");
    assertThat(view.inked()).hasSize(1);
  }

  /** Two chains of 30 springs, of which only the first is held. */
  @Test
  void aSingularSolveShowsWhatIsFree() throws Exception {
    CsrMatrix.Builder springs = CsrMatrix.builder(60, 60).add(0, 0, 1);
    StringBuilder nodes = new StringBuilder("x,y\n");
    for (int i = 0; i < 60; i++) {
      if (i % 30 > 0) {
        springs.addElement(new int[] {i - 1, i}, new double[] {1, -1, -1, 1});
      }
      nodes.append(i % 2 == 0 ? i % 30 + "," + i / 30 + "\n" : "");
    }
    MatrixFiles.write(folder.resolve("a.mtx"), springs.build());
    Path b = Files.writeString(folder.resolve("b.txt"), "1\n".repeat(60));
    Path xy = Files.writeString(folder.resolve("xy.csv"), nodes);
    Path page = report(1, "solve", folder.resolve("a.mtx"), "--rhs", b, "--coordinates", xy);

    assertThat(Jsoup.parse(page).text()).contains("30 of the 60 unknowns", "are: 30 to 59.");
    Browser.View view = Browser.open(page);
    assertThat(view.firstScreen()).contains("Not solved: singular", "missing support");
    assertThat(view.inked()).hasSizeGreaterThan(1);
  }

  @Test
  void aSearchPlotsItsSpectrum() throws Exception {
    Browser.View band = Browser.open(report(0, "eigs", "gen:poisson3d:8", "--between", 0, 1));
    assertThat(band.firstScreen()).containsSubsequence("Found 4 eigenvalues", "proves", "Spectrum");
    assertThat(band.inked()).hasSize(1);
    Path components = report(0, "svd", "gen:poisson3d:5", "--largest", 5, "--subtract-means");
    assertThat(Browser.open(components).inked()).hasSize(2);
    Path failed = report(1, "eigs", "gen:poisson3d:10", "--largest", 2, "--max-iterations", 1);
    assertThat(Jsoup.parse(failed).text()).contains("did not converge", "--max-iterations");
  }

  @Test
  void theTuningReportDrawsBothCharts() throws Exception {
    assertThat(Browser.open(report(0, "tune", "gen:poisson3d:8")).inked()).hasSize(2);
  }

  @Test
  void theSweepOfRandomAccessIsDrawn() throws Exception {
    Browser.View view = Browser.open(report(0, "gups", "--log2", 10, "--threads", 1, "--sweep"));
    assertThat(view.inked()).hasSize(1);
  }

  @Test
  void theLayoutReportFitsTheWindow() throws Exception {
    assertThat(Browser.open(report(0, "layout", "gen:poisson3d:8")).firstScreen())
        .contains("Layout of");
  }
}
