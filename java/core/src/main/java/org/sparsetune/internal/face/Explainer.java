package org.sparsetune.internal.face;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.sparsetune.Backend;
import org.sparsetune.Bottleneck;
import org.sparsetune.Explanation;
import org.sparsetune.Panel;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.TaskList;
import org.sparsetune.internal.format.tile.Layout;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Schedule;
import org.sparsetune.internal.tune.Forecaster;
import org.sparsetune.internal.tune.SavedRecipe;
import org.sparsetune.internal.tune.Selection;
import org.sparsetune.internal.tune.TunedMatrix;

/** Puts a tuned plan into words. */
public record Explainer(TunedMatrix tuned) {
  /** Layouts with a smaller share of the nonzeros are not worth naming. */
  private static final double MIN_NAMED_SHARE = 0.005;

  private TaskList tasks() {
    return tuned.encoded().tasks();
  }

  public Explanation explain() {
    Selection selection = tuned.selection();
    EncodedMatrix encoded = tuned.encoded();
    double bytesPerNonzero = (double) encoded.bytes() / Math.max(1, tuned.nonzeros());
    Forecaster.Forecast runnerUp = selection.runnerUp();
    double seconds = selection.chosen().multiplySeconds();
    return new Explanation(
        Bottleneck.valueOf(selection.diagnosis().bottleneck().name()),
        selection.diagnosis().inWords(),
        selection.diagnosis().byLabel(),
        recipe(),
        Backend.valueOf(encoded.kernels().kind().name()),
        encoded.kernels().isa(),
        tuned.settings().choice().reason(),
        tasks().threads(),
        encoded.bytes(),
        bytesPerNonzero,
        encoded.trafficBytes(),
        selection.baselineSeconds() / seconds,
        seconds,
        runnerUp == null
            ? "none"
            : String.format(
                Locale.ROOT,
                "%s, predicted to take %.2f times as long over %,d calls, with its encoding",
                runnerUp.format().label().replace('_', ' '),
                runnerUp.totalSeconds() / selection.chosen().totalSeconds(),
                tuned.settings().expectedCalls()));
  }

  public String savedRecipe() {
    return SavedRecipe.write(tuned.selection().chosen().format());
  }

  public List<Panel> panels() {
    if (tasks().panels().isEmpty() && tasks().rows() > 0) {
      return List.of(new Panel(0, tasks().rows(), shares(tasks().entriesByLayout())));
    }
    return tasks().panels().stream()
        .map(panel -> new Panel(panel.firstRow(), panel.rows(), shares(panel.entries())))
        .toList();
  }

  private static Map<String, Double> shares(Map<Layout, Long> entries) {
    double all = entries.values().stream().mapToDouble(Long::doubleValue).sum();
    Map<String, Long> byLabel = new TreeMap<>();
    entries.forEach((layout, count) -> byLabel.merge(layout.label(), count, Long::sum));
    Map<String, Double> shares = new LinkedHashMap<>();
    byLabel.entrySet().stream()
        .filter(share -> share.getValue() > 0)
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEach(share -> shares.put(share.getKey(), share.getValue() / all));
    return Collections.unmodifiableMap(shares);
  }

  private String recipe() {
    Recipe recipe = tasks().recipe();
    StringJoiner layouts = new StringJoiner(", ", ": ", "").setEmptyValue("");
    shares(tasks().entriesByLayout())
        .forEach(
            (layout, share) -> {
              if (!recipe.strategy().isPlainCsr() && share > MIN_NAMED_SHARE) {
                layouts.add(Math.round(100 * share) + "% " + layout);
              }
            });
    StringBuilder text =
        new StringBuilder(recipe.renumbered() ? "renumbered, " : "")
            .append(recipe.strategy().label())
            .append(layouts);
    if (tasks().splitRows().count() > 0) {
      text.append("; long rows split: ").append(tasks().splitRows().count());
    }
    if (recipe.threads() > 1) {
      boolean inC = tuned.encoded().kernels().kind() == Kernels.Kind.NATIVE;
      text.append("; ").append((inC ? recipe.schedule() : Schedule.WORK_STEALING).label());
    }
    return text.toString();
  }
}
