package org.sparsetune.internal.select;

import java.util.List;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Executable;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.matrix.CsrStorage;

/** Chooses among recipes by timing them. At most two are in memory at once. */
final class TimedChoice {
  private static final int ROUNDS = 5;
  private static final int BATCHES = 3;

  /** A challenger must win by more than the noise of so short a timing. */
  private static final double MARGIN = 0.97;

  private TimedChoice() {}

  static Recipe fastest(CsrStorage matrix, List<Recipe> recipes, Engine engine) {
    Recipe best = recipes.getFirst();
    Trial trial = new Trial(matrix, engine);
    Executable holder = new Executable(matrix, best, engine);
    try {
      for (Recipe recipe : recipes.subList(1, recipes.size())) {
        Executable loser = new Executable(matrix, recipe, engine);
        try {
          if (trial.ratio(loser, holder, ROUNDS, BATCHES) < MARGIN) {
            Executable winner = loser;
            loser = holder;
            holder = winner;
            best = recipe;
          }
        } finally {
          loser.close();
        }
      }
    } finally {
      holder.close();
    }
    return best;
  }
}
