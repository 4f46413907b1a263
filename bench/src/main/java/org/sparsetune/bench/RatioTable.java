package org.sparsetune.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;
import org.sparsetune.Explanation;
import org.sparsetune.Hardware;

/** Prints a line for each matrix as it is measured, and in the end each suite's ratios. */
final class RatioTable {
  /** Holds only times, since a contender would keep its matrix alive. */
  private record Line(String group, String matrix, Map<String, Double> times) {
    double seconds(String name) {
      return requireNonNull(times.get(name));
    }
  }

  private final List<String> names;
  private final String subject;
  private final List<Line> lines = new ArrayList<>();
  private final Map<Integer, Double> bandwidth = new HashMap<>();

  RatioTable(List<String> names, List<Integer> threadCounts) {
    this.names = names;
    subject = names.getFirst();
    System.out.println("# " + Hardware.current());
    for (int threads : threadCounts) {
      bandwidth.put(threads, Hardware.measureBandwidth(threads));
      print(
          "# threads %d: reads %.1f GB/s%n",
          threads, requireNonNull(bandwidth.get(threads)) * 1e-9);
    }
    print("# Times are ns a nonzero. limit: bytes moved over bandwidth, as a share of the time.%n");
    print("%-30s %3s %9s", "matrix", "thr", "nonzeros");
    names.forEach(name -> print(" %8s", name));
    print(" %6s %5s %7s  %s%n", "B/nnz", "limit", "tune ms", "recipe");
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  private static void print(String format, Object... values) {
    System.out.print(String.format(Locale.ROOT, format, values));
  }

  void add(Suites.Member member, Problem problem, int threads, Map<String, Race.Result> results) {
    Map<String, Double> times = new HashMap<>();
    results.forEach((name, result) -> times.put(name, result.seconds()));
    Line line = new Line(member.suite() + ", threads " + threads, member.name(), times);
    lines.add(line);
    print("%-30s %3d %9d", member.name(), threads, problem.values.length);
    names.forEach(name -> print(" %8.3f", line.seconds(name) * 1e9 / problem.values.length));
    Contender first = requireNonNull(results.get(subject)).contender();
    Explanation plan = first.explanation();
    if (plan != null) {
      double limit =
          plan.trafficBytes() / requireNonNull(bandwidth.get(threads)) / line.seconds(subject);
      print(
          " %6.1f %4.0f%% %7.1f  %s",
          plan.bytesPerNonzero(), 100 * limit, first.setupSeconds() * 1e3, plan.recipe());
    }
    print("%n");
  }

  void printSummary() {
    print("%nHow many times as fast %s is:%n", subject);
    print("%-18s %-12s %9s %6s  %s%n", "suite", "than", "geo. mean", "worst", "at");
    lines.stream()
        .collect(Collectors.groupingBy(Line::group, TreeMap::new, Collectors.toList()))
        .forEach(
            (group, members) ->
                names.stream().skip(1).forEach(peer -> summarise(group, members, peer)));
  }

  private void summarise(String group, List<Line> members, String peer) {
    ToDoubleFunction<Line> ratio = line -> line.seconds(peer) / line.seconds(subject);
    double mean = StatUtils.geometricMean(members.stream().mapToDouble(ratio).toArray());
    Line worst = Collections.min(members, Comparator.comparingDouble(ratio));
    print(
        "%-18s %-12s %9.2f %6.2f  %s%n",
        group, peer, mean, ratio.applyAsDouble(worst), worst.matrix());
  }
}
