package org.sparsetune;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Engines;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.matrix.Storages;
import org.sparsetune.internal.select.Selectors;
import org.sparsetune.internal.select.Survey;
import org.sparsetune.internal.select.Trial;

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
    CsrStorage storage = Storages.of(matrix);
    Engine engine = Engines.choose(options.backend()).engine();
    Recipe chosen = Selectors.select(storage, options, options.model().model, engine).recipe();
    Trial trial = new Trial(storage, engine);
    Map<Recipe, String> candidates =
        Selectors.candidates(new Survey(storage, options, engine), chosen);
    Map<Recipe, CandidateSpeed> best = new LinkedHashMap<>();
    // A small matrix gets more rounds, since at first the JIT compiler holds a core.
    long start = System.nanoTime();
    do {
      candidates.forEach(
          (recipe, name) -> {
            try (Executable executable = new Executable(storage, recipe, engine)) {
              CandidateSpeed speed =
                  new CandidateSpeed(
                      name,
                      recipe.equals(chosen),
                      trial.warmSeconds(executable, BATCHES),
                      executable.trafficBytes());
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
