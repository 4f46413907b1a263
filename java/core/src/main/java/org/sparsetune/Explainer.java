package org.sparsetune;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.select.Model;
import org.sparsetune.internal.select.Selection;

/** Puts a tuned plan into words. */
record Explainer(
    Selection selection,
    Engines.Choice choice,
    Model model,
    Executable executable,
    int rows,
    long nonzeros) {
  Explanation explain() {
    double bytesPerNonzero = (double) executable.bytes() / Math.max(1, nonzeros);
    double[] terms =
        Model.gainTerms(
            selection.bottleneck(),
            (double) nonzeros / Math.max(1, rows),
            bytesPerNonzero,
            executable.gatheredShare());
    return new Explanation(
        selection.bottleneck(),
        selection.evidence().get(),
        selection.features(),
        recipe(),
        choice.engine().backend(),
        choice.engine().isa(),
        choice.reason(),
        selection.recipe().threads(),
        executable.bytes(),
        bytesPerNonzero,
        executable.trafficBytes(),
        isCsr() ? 1 : model.predictGain(terms));
  }

  List<Panel> panels() {
    if (executable.panels().isEmpty() && rows > 0) {
      return List.of(new Panel(0, rows, shares(executable.entriesByLayout())));
    }
    return executable.panels().stream()
        .map(panel -> new Panel(panel.firstRow(), panel.rows(), shares(panel.entries())))
        .toList();
  }

  private static Map<String, Double> shares(Map<Layout, Long> entries) {
    double all = entries.values().stream().mapToDouble(Long::doubleValue).sum();
    Map<String, Double> shares = new LinkedHashMap<>();
    entries.entrySet().stream()
        .filter(share -> share.getValue() > 0)
        .sorted(Map.Entry.<Layout, Long>comparingByValue().reversed())
        .forEach(share -> shares.put(share.getKey().label(), share.getValue() / all));
    return Collections.unmodifiableMap(shares);
  }

  private boolean isCsr() {
    Layout layout = selection.recipe().strategy().needs();
    return layout == Layout.CSR || layout == Layout.IN_PLACE;
  }

  private String recipe() {
    Recipe recipe = selection.recipe();
    StringBuilder text = new StringBuilder(recipe.strategy().label());
    StringJoiner layouts = new StringJoiner(", ", ": ", "").setEmptyValue("");
    shares(executable.entriesByLayout())
        .forEach(
            (layout, share) -> {
              if (!isCsr() && share > 0.005) {
                layouts.add(Math.round(100 * share) + "% " + layout);
              }
            });
    text.append(layouts);
    if (executable.splitRowCount() > 0) {
      text.append("; long rows split: ").append(executable.splitRowCount());
    }
    if (recipe.threads() > 1) {
      Schedule schedule =
          choice.engine().backend() == Backend.NATIVE && !choice.engine().takesOnlyFloats()
              ? recipe.schedule()
              : Schedule.CREW;
      text.append("; ").append(schedule.label());
    }
    return text.toString();
  }
}
