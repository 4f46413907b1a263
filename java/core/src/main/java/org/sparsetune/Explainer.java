package org.sparsetune;

import java.util.Map;
import java.util.StringJoiner;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.CsrStrategy;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.select.Selection;

/** Puts a tuned plan into words. */
final class Explainer {
  private Explainer() {}

  static Explanation explain(
      Selection selection, Engines.Choice choice, Executable executable, long nonzeros) {
    return new Explanation(
        selection.bottleneck(),
        selection.evidence(),
        recipe(selection.recipe(), choice.engine(), executable, nonzeros),
        choice.engine().backend(),
        choice.engine().isa(),
        choice.reason(),
        selection.recipe().threads(),
        executable.bytes(),
        (double) executable.bytes() / Math.max(1, nonzeros),
        executable.trafficBytes());
  }

  private static String recipe(Recipe recipe, Engine engine, Executable executable, long nonzeros) {
    StringBuilder text = new StringBuilder(recipe.strategy().label());
    StringJoiner layouts = new StringJoiner(", ", ": ", "").setEmptyValue("");
    executable.entriesByLayout().entrySet().stream()
        .filter(
            share ->
                !(recipe.strategy() instanceof CsrStrategy) && 200 * share.getValue() > nonzeros)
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
      Schedule schedule = engine.backend() == Backend.NATIVE ? recipe.schedule() : Schedule.CREW;
      text.append("; ").append(schedule.label());
    }
    return text.toString();
  }
}
