package org.sparsetune.internal.select;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.sparsetune.Options;
import org.sparsetune.Selector;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.CsrStrategy;
import org.sparsetune.internal.encode.DirectStrategy;
import org.sparsetune.internal.encode.InPlaceStrategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.encode.TwoPhaseStrategy;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.hardware.Caches;
import org.sparsetune.internal.matrix.CsrStorage;

/** Chooses a recipe, with the selector and the effort that the options ask for. */
public final class Selectors {
  /** Fewer calls do not repay encoding. */
  private static final long ENCODED_CALLS = 20;

  /** This many repay encoding a few candidates and timing them. */
  private static final long TIMED_CALLS = 100_000;

  private static final double SCATTERED = 0.05;

  private Selectors() {}

  public static Selection select(CsrStorage matrix, Options options, Model model, Engine engine) {
    Survey survey = new Survey(matrix, options, engine);
    Target target = survey.target();
    if (options.selector() == Selector.PROFILER) {
      Profile profile = Profile.measure(matrix, target, engine);
      return new Selection(
          profile.bottleneck(),
          profile.ratios(),
          profile::evidence,
          Candidate.remedy(profile.bottleneck()).recipe(survey, target));
    }
    Model.Rule rule = model.match(survey);
    Recipe recipe;
    if (options.selector() == Selector.BASELINE) {
      recipe = Candidate.BASELINE.recipe(survey, target);
    } else if (options.expectedCalls() < ENCODED_CALLS) {
      recipe =
          new Recipe(
              target.layouts().contains(Layout.IN_PLACE)
                  ? new InPlaceStrategy()
                  : CsrStrategy.PLAIN,
              Schedule.CREW,
              target);
    } else {
      Candidate ruled =
          StructureRules.choose(
              rule.bottleneck(), survey, target.layouts().contains(Layout.BLOCKS));
      recipe = ruled.recipe(survey, target);
      if (!isAllowed(recipe, matrix)) {
        recipe = Candidate.DIRECT.recipe(survey, target);
      }
      if (options.expectedCalls() >= TIMED_CALLS) {
        recipe = TimedChoice.fastest(matrix, contenders(survey, recipe), engine);
      }
    }
    Map<String, Double> features = rule.features(survey);
    return new Selection(rule.bottleneck(), features, () -> rule.evidence(features), recipe);
  }

  /**
   * Returns whether several vectors at once would be read at random from beyond the near caches.
   */
  public static boolean isScattered(CsrStorage matrix) {
    long reach = Caches.current().l2Bytes() / 4 / Caches.current().lineBytes();
    return matrix.cols() > reach && new Structure(new Sample(matrix)).scatter(reach) >= SCATTERED;
  }

  /**
   * Returns the chosen recipe, then each other one that could suit the matrix, with their names.
   */
  public static Map<Recipe, String> candidates(Survey survey, Recipe chosen) {
    Map<Recipe, String> named = plausible(survey, Candidate.BASELINE);
    Map<Recipe, String> all = new LinkedHashMap<>(Map.of(chosen, chosen.strategy().label()));
    all.putAll(named);
    return all;
  }

  private static List<Recipe> contenders(Survey survey, Recipe first) {
    return Stream.concat(Stream.of(first), plausible(survey, Candidate.DIRECT).keySet().stream())
        .distinct()
        .toList();
  }

  private static Map<Recipe, String> plausible(Survey survey, Candidate first) {
    Map<Recipe, String> named = new LinkedHashMap<>();
    for (Candidate candidate : EnumSet.range(first, Candidate.MIRRORED_DIAGONALS)) {
      if (candidate.isPlausible(survey)) {
        Recipe recipe = candidate.recipe(survey, survey.target());
        if (isAllowed(recipe, survey.matrix())) {
          named.putIfAbsent(recipe, candidate.label().replace('_', ' '));
        }
      }
    }
    return named;
  }

  private static boolean isAllowed(Recipe recipe, CsrStorage matrix) {
    if (recipe.strategy() instanceof DirectStrategy || recipe.strategy().isPlainCsr()) {
      return true;
    }
    // Two phases read all of x, however little of it the matrix uses.
    boolean packs = recipe.strategy() instanceof TwoPhaseStrategy;
    return !recipe.target().ordered()
        && recipe.target().layouts().contains(recipe.strategy().needs())
        && (!packs
            || (matrix.nonzeros() >= matrix.cols()
                && matrix.nonzeros() <= TwoPhaseStrategy.MOST_ENTRIES));
  }
}
