package org.sparsetune;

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

  private boolean isCsr() {
    Layout layout = selection.recipe().strategy().needs();
    return layout == Layout.CSR || layout == Layout.IN_PLACE;
  }

  private String recipe() {
    Recipe recipe = selection.recipe();
    StringBuilder text = new StringBuilder(recipe.strategy().label());
    StringJoiner layouts = new StringJoiner(", ", ": ", "").setEmptyValue("");
    executable.entriesByLayout().entrySet().stream()
        .filter(share -> !isCsr() && 200 * share.getValue() > nonzeros)
        .sorted(Map.Entry.<Layout, Long>comparingByValue().reversed())
        .forEach(
            share ->
                layouts.add(
                    Math.round(100.0 * share.getValue() / nonzeros)
                        + "% "
                        + share.getKey().label()));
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
