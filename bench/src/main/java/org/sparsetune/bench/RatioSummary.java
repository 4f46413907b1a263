package org.sparsetune.bench;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Prints each system's ratio for some kinds of work, and in the end their means and worst cases.
 */
final class RatioSummary {
  /** For each kind of work, each system's ratio. */
  private final Map<String, Map<String, Double>> ratios = new LinkedHashMap<>();

  /** Compares our seconds with those of the quickest rival, if there is any. */
  void add(
      String work,
      String system,
      double own,
      List<FactorisationRace.Result> rivals,
      ToDoubleFunction<FactorisationRace.Result> seconds) {
    if (rivals.isEmpty()) {
      System.out.printf(Locale.ROOT, "  %-21s %9.3f ms%n", work, 1e3 * own);
      return;
    }
    FactorisationRace.Result best = Collections.min(rivals, Comparator.comparingDouble(seconds));
    add(work, system, own, seconds.applyAsDouble(best), best.name);
  }

  void add(String work, String system, double own, double other, String otherName) {
    System.out.printf(
        Locale.ROOT,
        "  %-21s %9.3f ms %6.2f  %9.3f ms %s%n",
        work,
        1e3 * own,
        other / own,
        1e3 * other,
        otherName);
    record(work, system, other / own);
  }

  void record(String work, String system, double ratio) {
    ratios.computeIfAbsent(work, _ -> new LinkedHashMap<>()).put(system, ratio);
  }

  void print() {
    ratios.forEach(RatioSummary::summarise);
  }

  private static void summarise(String work, Map<String, Double> bySystem) {
    Map.Entry<String, Double> worst =
        Collections.min(bySystem.entrySet(), Map.Entry.comparingByValue());
    System.out.printf(
        Locale.ROOT,
        "%s: geometric mean %.2f of %d, worst %.2f at %s%n",
        work,
        StatUtils.geometricMean(bySystem.values().stream().mapToDouble(r -> r).toArray()),
        bySystem.size(),
        worst.getValue(),
        worst.getKey());
  }
}
