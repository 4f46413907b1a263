package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.renderer.category.StatisticalBarRenderer;
import org.jfree.data.statistics.DefaultStatisticalCategoryDataset;
import org.openjdk.jmh.util.ListStatistics;
import org.sparsetune.Explanation;

/**
 * The results of forks. A fork's iterations are not independent, so its median is one sample. A
 * ratio pairs the times of one fork, and an error bar is Student's 95% interval over the forks.
 */
final class ForkedTimes {
  private static final double CONFIDENCE = 0.95;

  /** Stands for whichever of the vendors' libraries is the faster on a matrix. */
  private static final String VENDOR = "vendor";

  private static final List<String> VENDORS = List.of("mkl", "aocl");

  /** The palette of Okabe and Ito, which colour-blind readers can tell apart. */
  private static final int[] COLOURS = {
    0x0072b2, 0x56b4e9, 0x009e73, 0xf0e442, 0xe69f00, 0xcc79a7, 0x999999, 0xd55e00
  };

  /** One iteration, in nanoseconds a nonzero. A contender may run with several sets of options. */
  record Time(
      Suites.Member matrix,
      int threads,
      String name,
      List<String> options,
      int fork,
      double nanos) {
    String group() {
      return matrix.suite() + ", " + threads + (threads == 1 ? " thread" : " threads");
    }
  }

  /** How many times as fast a contender is as another: the geometric mean, and the worst matrix. */
  private record Ratio(String group, String name, ListStatistics mean, double worst, String at) {}

  private record Run(Suites.Member matrix, int threads) {}

  /** A recipe, and the bytes that it must move for each nonzero. */
  private record Chosen(String recipe, double bytes) {}

  private final List<Time> times = new ArrayList<>();
  private final Map<Run, Chosen> chosen = new HashMap<>();
  private final Map<Integer, Double> bytesPerNano = new TreeMap<>();

  void add(Time time) {
    times.add(time);
  }

  /** Notes what the native plan is. Every fork chooses the same. */
  void describe(Suites.Member matrix, int threads, Explanation plan, long nonzeros) {
    chosen.put(
        new Run(matrix, threads),
        new Chosen(plan.recipe(), (double) plan.trafficBytes() / nonzeros));
  }

  /** The highest of these measurements sets the limit. */
  void addBandwidth(int threads, double bytesPerSecond) {
    bytesPerNano.merge(threads, bytesPerSecond * 1e-9, Math::max);
  }

  private static <K> Map<K, List<Time>> by(List<Time> some, Function<Time, K> key) {
    return some.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
  }

  /**
   * Returns each fork's median for one contender and matrix, with the options that suit those best.
   */
  private static double[] forkMedians(List<Time> own) {
    List<Time> best =
        Collections.min(
            by(own, time -> List.of(time.name(), time.options())).values(),
            Comparator.comparingDouble(ForkedTimes::median));
    return by(best, Time::fork).values().stream().mapToDouble(ForkedTimes::median).toArray();
  }

  private static double median(List<Time> some) {
    return StatUtils.percentile(some.stream().mapToDouble(Time::nanos).toArray(), 50);
  }

  private static List<Time> of(List<Time> some, String name) {
    List<String> names = name.equals(VENDOR) ? VENDORS : List.of(name);
    return some.stream().filter(time -> names.contains(time.name())).toList();
  }

  private static Ratio ratio(String group, List<Time> all, String name, String peer) {
    List<double[]> byMatrix = new ArrayList<>();
    double worst = Double.POSITIVE_INFINITY;
    String at = "";
    for (List<Time> matrix : by(all, Time::matrix).values()) {
      double[] own = forkMedians(of(matrix, name));
      double[] other = forkMedians(of(matrix, peer));
      byMatrix.add(IntStream.range(0, own.length).mapToDouble(f -> other[f] / own[f]).toArray());
      double mean = StatUtils.mean(other) / StatUtils.mean(own);
      at = mean < worst ? matrix.getFirst().matrix().name() : at;
      worst = Math.min(worst, mean);
    }
    double[] byFork =
        IntStream.range(0, byMatrix.getFirst().length)
            .mapToDouble(
                f -> StatUtils.geometricMean(byMatrix.stream().mapToDouble(m -> m[f]).toArray()))
            .toArray();
    return new Ratio(group, name, new ListStatistics(byFork), worst, at);
  }

  private List<Ratio> ratiosOver(String peer) {
    List<Ratio> ratios = new ArrayList<>();
    by(times, Time::group)
        .forEach(
            (group, all) -> {
              if (!of(all, peer).isEmpty()) {
                by(all, Time::name)
                    .keySet()
                    .forEach(name -> ratios.add(ratio(group, all, name, peer)));
              }
            });
    return ratios;
  }

  /** Returns those whom the others are compared with: vendors and the plain loop, or the last. */
  private List<String> peers() {
    List<String> known =
        List.of(VENDOR, "mkl", "java").stream().filter(name -> !of(times, name).isEmpty()).toList();
    return known.isEmpty() ? List.of(times.getLast().name()) : known;
  }

  private static String withError(ListStatistics samples, int digits) {
    String number = "%." + digits + "f";
    return String.format(
        Locale.ROOT,
        number + " +- " + number,
        samples.getMean(),
        samples.getMeanErrorAt(CONFIDENCE));
  }

  void print() {
    bytesPerNano.forEach(
        (threads, rate) ->
            System.out.printf(Locale.ROOT, "# threads %d: reads %.1f GB/s%n", threads, rate));
    System.out.println("# limit: the native plan's bytes over that rate. A cache can beat it.");
    by(times, Time::group)
        .forEach(
            (group, all) -> {
              System.out.printf("%n%-28s", group + ": ns a nonzero");
              by(all, Time::name).keySet().forEach(name -> System.out.printf(" %15s", name));
              System.out.printf(" %6s %5s  %s", "limit", "share", "recipe");
              by(all, Time::matrix).forEach(this::printMatrix);
              System.out.println();
            });
    for (String peer : peers()) {
      System.out.printf("%nHow many times as fast as %s: geometric mean, and worst matrix%n", peer);
      for (Ratio r : ratiosOver(peer)) {
        if (!r.name().equals(peer)) {
          System.out.printf(
              Locale.ROOT,
              "%-18s %-12s %s %6.2f  %s%n",
              r.group(),
              r.name(),
              withError(r.mean(), 2),
              r.worst(),
              r.at());
        }
      }
    }
  }

  private void printMatrix(Suites.Member matrix, List<Time> all) {
    System.out.printf("%n%-28s", matrix.name());
    for (List<Time> own : by(all, Time::name).values()) {
      System.out.printf(" %15s", withError(new ListStatistics(forkMedians(own)), 3));
    }
    if (!of(all, "native").isEmpty()) {
      int threads = all.getFirst().threads();
      Chosen plan = requireNonNull(chosen.get(new Run(matrix, threads)));
      double limit = plan.bytes() / requireNonNull(bytesPerNano.get(threads));
      double share = limit / StatUtils.mean(forkMedians(of(all, "native")));
      System.out.printf(Locale.ROOT, " %6.3f %4.0f%%  %s", limit, 100 * share, plan.recipe());
    }
  }

  void plot(Path file, String cpu) throws IOException {
    String peer = peers().getFirst();
    DefaultStatisticalCategoryDataset data = new DefaultStatisticalCategoryDataset();
    for (Ratio r : ratiosOver(peer)) {
      data.add(r.mean().getMean(), r.mean().getMeanErrorAt(CONFIDENCE), r.name(), r.group());
    }
    StatisticalBarRenderer bars = new StatisticalBarRenderer();
    bars.setErrorIndicatorPaint(Color.BLACK);
    bars.setItemMargin(0.05);
    for (int series = 0; series < COLOURS.length; series++) {
      bars.setSeriesPaint(series, new Color(COLOURS[series]));
    }
    NumberAxis speed =
        new NumberAxis(
            "Speed over "
                + (peer.equals(VENDOR) ? "the better vendor" : peer)
                + ", with 95% intervals");
    CategoryPlot plot = new CategoryPlot(data, new CategoryAxis(), speed, bars);
    plot.setRangeGridlinePaint(Color.GRAY);
    JFreeChart chart = new JFreeChart("y = A x on " + cpu, plot);
    chart.setBackgroundPaint(Color.WHITE);
    ChartUtils.saveChartAsPNG(file.toFile(), chart, 880, 440);
  }
}
