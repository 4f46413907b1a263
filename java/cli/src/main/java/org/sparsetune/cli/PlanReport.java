package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.sparsetune.Backend;
import org.sparsetune.Bottleneck;
import org.sparsetune.CandidateSpeed;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Hardware;
import org.sparsetune.Options;

/** The sections of a page that describe a plan. */
record PlanReport(AnyMatrix given, AnyPlan plan, Options options, Timings timings) {
  void addTo(Page page) {
    page.section(
            "Plan",
            "Break-even is the number of multiplies after which tuning has paid for itself, against plain CSR.")
        .preformatted(timings.describe(given, plan));
    page.section(
            "Sparsity and layouts",
            "The strip on the right shows each panel's layouts by share; point at it for details."
                + (plan.explanation().recipe().startsWith("renumbered")
                    ? " The plan has renumbered the rows, and the strip is in its order."
                    : ""))
        .add(new SparsityPicture(given.real(), plan.panels().get()).draw());
    addRowLengths(page);
    addCandidates(page);
  }

  private void addRowLengths(Page page) {
    CsrMatrix matrix = given.real();
    // Lengths below 8 have a bin each, and longer ones a bin for each power of two.
    long[] rows = new long[Integer.SIZE + 5];
    int bins = 1;
    for (int row = 0; row < matrix.rows(); row++) {
      int length = matrix.rowLength(row);
      int bin = length < 8 ? length : Integer.SIZE + 4 - Integer.numberOfLeadingZeros(length);
      rows[bin]++;
      bins = Math.max(bins, bin + 1);
    }
    List<String> labels =
        IntStream.range(0, bins)
            .mapToObj(
                bin ->
                    bin < 8
                        ? String.valueOf(bin)
                        : (1L << (bin - 5)) + "-" + ((2L << (bin - 5)) - 1))
            .toList();
    page.section(
            "Row lengths",
            "Short rows cost most for each entry, and very long ones upset the threads' shares.")
        .chart(
            Chart.bars(
                "entries in a row",
                new Chart.Axis("rows", true),
                labels,
                List.of(Chart.Series.bars("rows", Arrays.stream(rows, 0, bins).asDoubleStream()))));
  }

  private void addCandidates(Page page) {
    List<CandidateSpeed> speeds =
        given.candidates(options).stream().map(this::asReportedAbove).toList();
    double gigaflops = 1e-9 * given.flops();
    List<Chart.Series> series = new ArrayList<>();
    series.add(
        Chart.Series.bars(
            "measured", speeds.stream().mapToDouble(speed -> gigaflops / speed.seconds())));
    String limit =
        "The limit of main memory is missing, since it takes the native back end to measure it.";
    if (plan.explanation().backend() == Backend.NATIVE) {
      double bandwidth = Hardware.measureBandwidth(plan.explanation().threads());
      boolean holds =
          speeds.stream().allMatch(speed -> speed.trafficBytes() <= bandwidth * speed.seconds());
      if (holds) {
        series.add(
            Chart.Series.bars(
                "limit of main memory",
                speeds.stream()
                    .mapToDouble(
                        speed -> gigaflops * bandwidth / Math.max(1, speed.trafficBytes()))));
      }
      limit = aboutLimit(bandwidth, holds, plan.explanation().bottleneck());
    }
    page.section("Candidates", limit)
        .chart(
            Chart.bars(
                "recipe",
                new Chart.Axis("GFLOP/s", false),
                speeds.stream().map(PlanReport::name).toList(),
                series))
        .table(
            List.of("Recipe", "Multiply", "MB moved", "What it is"),
            speeds.stream()
                .map(
                    speed ->
                        List.of(
                            name(speed),
                            Timings.duration(speed.seconds()),
                            String.format(Locale.ROOT, "%.2f", speed.trafficBytes() * 1e-6),
                            RecipeNames.explain(speed.name())))
                .toList());
  }

  /** A limit that a recipe beats is no limit, and is not drawn. */
  static String aboutLimit(double bandwidth, boolean holds, Bottleneck predicted) {
    String memory = String.format(Locale.ROOT, "Main memory delivers %.1f GB/s", bandwidth * 1e-9);
    if (holds) {
      return memory + ". The limit is the speed at which it could deliver each recipe's bytes.";
    }
    return memory
        + ", and some recipes read faster than that. So the cache holds much of this matrix, and no"
        + " limit is drawn."
        + (predicted == Bottleneck.BANDWIDTH
            ? " The bottleneck above was predicted from the matrix's size and shape; here it is the"
                + " cache's bandwidth at most, and not main memory's."
            : "");
  }

  /** One plan has one speed on the page. */
  private CandidateSpeed asReportedAbove(CandidateSpeed speed) {
    double seconds =
        speed.chosen()
            ? timings.multiplySeconds()
            : speed.name().equals("baseline") ? timings.baselineSeconds() : speed.seconds();
    return new CandidateSpeed(speed.name(), speed.chosen(), seconds, speed.trafficBytes());
  }

  private static String name(CandidateSpeed speed) {
    return speed.name() + (speed.chosen() ? " (chosen)" : "");
  }
}
