package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.DefaultCategoryDataset;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Format;

/** The published comparison of selectors, as Markdown and a plot. */
final class SelectionReport {
  private static final List<Format> REMEDIES =
      Stream.of(CsrFormat.values())
          .filter(format -> !format.isCandidate())
          .map(Format.class::cast)
          .toList();

  private final List<Observation> data;
  private final Map<String, Function<Observation, BottleneckClass>> classifiers =
      new LinkedHashMap<>();
  private final Function<Observation, BottleneckClass> tree;
  private final DefaultCategoryDataset gains = new DefaultCategoryDataset();

  SelectionReport(List<Observation> data) {
    this.data = data;
    tree = heldOut(new TreeLearner());
    classifiers.put("profiler", Observation::label);
    classifiers.put("tree", tree);
    classifiers.put("Bayes", heldOut(new BayesLearner()));
  }

  private Function<Observation, BottleneckClass> heldOut(Learner learner) {
    Map<Observation, BottleneckClass> classes = new Validation(learner).heldOutClasses(data);
    return observation -> requireNonNull(classes.get(observation));
  }

  private double mean(ToDoubleFunction<Observation> gain) {
    return StatUtils.geometricMean(data.stream().mapToDouble(gain).toArray());
  }

  private static ToDoubleFunction<Observation> best(List<Format> among) {
    return o -> among.stream().mapToDouble(o::gain).max().orElseThrow();
  }

  void print() {
    System.out.println(
        "| Choice | Speed over CSR | Share of the best | Worst |\n|---|---|---|---|");
    REMEDIES.forEach(remedy -> row("always " + remedy.label(), o -> o.gain(remedy)));
    classifiers.forEach(
        (name, classes) -> row(name, o -> o.gain(CsrFormat.remedy(classes.apply(o)))));
    row("best", best(REMEDIES));
    System.out.println();
    classifiers.forEach(this::printAccuracy);
    printAccuracy(
        "tree, on the matrices that trained it",
        new TreeLearner().fit(data, new Validation(new TreeLearner()).searchInputs(data)));
    printAccuracy("always COMPUTE", _ -> BottleneckClass.COMPUTE);
    System.out.println();
    printConfusion();
  }

  private void printAccuracy(String name, Function<Observation, BottleneckClass> classes) {
    long right = data.stream().filter(o -> classes.apply(o) == o.label()).count();
    System.out.printf(
        Locale.ROOT,
        "accuracy, %s: %.1f%% of %d%n",
        name,
        100.0 * right / data.size(),
        data.size());
  }

  private void row(String choice, ToDoubleFunction<Observation> gain) {
    gains.addValue(mean(gain), "published remedies", choice);
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f | %.1f%% | %.2f |%n",
        choice,
        mean(gain),
        100 * mean(gain) / mean(best(REMEDIES)),
        data.stream().mapToDouble(gain).min().orElseThrow());
  }

  private void printConfusion() {
    System.out.print("| Profiler, then tree |");
    Stream.of(BottleneckClass.values()).forEach(named -> System.out.print(" " + named + " |"));
    System.out.println("\n|---|---|---|---|---|");
    for (BottleneckClass measured : BottleneckClass.values()) {
      System.out.print("| " + measured + " |");
      for (BottleneckClass named : BottleneckClass.values()) {
        System.out.print(
            " "
                + data.stream().filter(o -> o.label() == measured && tree.apply(o) == named).count()
                + " |");
      }
      System.out.println();
    }
  }

  /** Draws what {@link #print} printed. */
  void plot(Path file) throws IOException {
    JFreeChart chart =
        ChartFactory.createBarChart(
            null,
            null,
            "speed over plain CSR, geometric mean",
            gains,
            PlotOrientation.HORIZONTAL,
            false,
            false,
            false);
    chart.getPlot().setBackgroundPaint(Color.WHITE);
    chart.getCategoryPlot().setRangeGridlinePaint(Color.GRAY);
    BarRenderer bars = (BarRenderer) chart.getCategoryPlot().getRenderer();
    bars.setBarPainter(new StandardBarPainter());
    bars.setItemMargin(0);
    ChartUtils.saveChartAsPNG(file.toFile(), chart, 640, 400);
  }
}
