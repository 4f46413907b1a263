package org.sparsetune.internal.tune;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.csr.CsrFormat;
import org.sparsetune.internal.format.csr.CsrLayout;
import org.sparsetune.internal.format.csr.CsrStrategy;
import org.sparsetune.internal.format.csr.InPlaceStrategy;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Schedule;
import org.sparsetune.internal.format.tile.Strategy;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;

/** Chooses a recipe, with the method and the effort that the settings ask for. */
public final class Selectors {
  /** Fewer calls do not repay encoding. */
  private static final long ENCODED_CALLS = 20;

  /** This many repay encoding a few candidates and timing them. */
  private static final long TIMED_CALLS = 100_000;

  private Selectors() {}

  public static Selection select(Csr matrix, Settings settings) {
    Survey survey = Survey.of(matrix, settings);
    if (settings.method() == Settings.Method.PROFILER) {
      Profile profile = Profile.measure(matrix, survey.target(), settings.kernels());
      Recipe remedy = survey.recipe(CsrFormat.remedy(profile.bottleneck()));
      return new Selection(profile.bottleneck(), profile.ratios(), profile::evidence, remedy, true);
    }
    Model.Rule rule = settings.model().match(survey.sample());
    boolean timed = false;
    Recipe recipe;
    if (settings.method() == Settings.Method.BASELINE) {
      recipe = survey.recipe(CsrFormat.BASELINE);
    } else if (settings.expectedCalls() < ENCODED_CALLS) {
      recipe = new Recipe(unencoded(survey.target(), settings.kernels()), survey.target());
    } else {
      recipe = survey.recipe(Formats.preferred(rule.bottleneck(), survey.sample(), survey::allows));
      timed = settings.expectedCalls() >= TIMED_CALLS;
      if (timed) {
        recipe = TimedChoice.fastest(matrix, contenders(survey, recipe), settings.kernels());
      }
    }
    Map<String, Double> features = rule.features(survey.sample());
    return new Selection(rule.bottleneck(), features, () -> rule.evidence(features), recipe, timed);
  }

  /** Kernels for doubles cannot round the matrix's own values, as a plan for floats must. */
  private static Strategy unencoded(Target target, Kernels kernels) {
    return target.runs(CsrLayout.IN_PLACE) && target.precision() == kernels.precision()
        ? new InPlaceStrategy()
        : CsrStrategy.PLAIN;
  }

  private static List<Recipe> contenders(Survey survey, Recipe first) {
    return Stream.concat(Stream.of(first), survey.plausibleRecipes().keySet().stream())
        .filter(recipe -> recipe.schedule() == Schedule.WORK_STEALING)
        .distinct()
        .toList();
  }
}
