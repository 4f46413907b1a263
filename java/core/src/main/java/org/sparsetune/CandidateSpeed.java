package org.sparsetune;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.format.Formats;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.tune.Selection;
import org.sparsetune.internal.tune.Selectors;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.Survey;
import org.sparsetune.internal.tune.Trial;

/**
 * How fast one recipe multiplies a matrix here.
 *
 * @param chosen whether this is the recipe that the options lead to
 * @param trafficBytes what a multiply must read and write at least
 */
public record CandidateSpeed(String name, boolean chosen, double seconds, long trafficBytes) {
  private static final int BATCHES = 15;
  private static final long ROUNDS_NANOS = 1_000_000_000;

  /**
   * Encodes and times each recipe that could suit the matrix, one at a time. The chosen one is
   * first.
   */
  public static List<CandidateSpeed> measure(CsrMatrix matrix, Options options) {
    try (Csr storage = matrix.borrow()) {
      return measure(storage, options.settings(Precision.DOUBLE));
    }
  }

  /** Returns the same for a complex matrix. */
  public static List<CandidateSpeed> measure(ComplexMatrix matrix, Options options) {
    try (AnyCsr storage = matrix.borrow()) {
      return measure(storage, options.settings(Precision.COMPLEX));
    }
  }

  private static List<CandidateSpeed> measure(AnyCsr storage, Settings settings) {
    Selection selection = Selectors.select(storage, settings);
    Recipe chosen = selection.recipe();
    Trial trial = new Trial(storage, settings.precision());
    Survey survey = Survey.of(storage, settings);
    Map<Recipe, String> candidates = new LinkedHashMap<>();
    candidates.put(chosen, selection.chosen().format().label().replace('_', ' '));
    for (Format format : Formats.ALL) {
      if (format.isPlausible(survey.sample()) && survey.allows(format)) {
        candidates.putIfAbsent(survey.recipe(format), format.label().replace('_', ' '));
      }
    }
    Map<Recipe, CandidateSpeed> best = new LinkedHashMap<>();
    // A small matrix gets more rounds, since at first the JIT compiler holds a core.
    long start = System.nanoTime();
    do {
      candidates.forEach(
          (recipe, name) -> {
            try (EncodedMatrix encoded =
                EncodedMatrix.encode(storage, recipe, settings.kernels())) {
              CandidateSpeed speed =
                  new CandidateSpeed(
                      name,
                      recipe.equals(chosen),
                      trial.warmSeconds(encoded, BATCHES),
                      encoded.trafficBytes());
              best.merge(
                  recipe,
                  speed,
                  BinaryOperator.minBy(Comparator.comparingDouble(CandidateSpeed::seconds)));
            }
          });
    } while (System.nanoTime() - start < ROUNDS_NANOS);
    return List.copyOf(best.values());
  }
}
