package org.sparsetune.internal.tune;

import java.util.List;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.matrix.AnyCsr;

/** Chooses among recipes by timing them. At most two are in memory at once. */
final class TimedChoice {
  private static final int ROUNDS = 5;
  private static final int BATCHES = 3;

  /** A challenger must win by more than the noise of so short a timing. */
  private static final double MARGIN = 0.97;

  private TimedChoice() {}

  static Format fastest(Survey survey, List<Format> formats, Kernels kernels) {
    List<Recipe> recipes = formats.stream().map(survey::recipe).toList();
    return formats.get(
        recipes.indexOf(
            fastest(survey.sample().values(), recipes.stream().distinct().toList(), kernels)));
  }

  private static Recipe fastest(AnyCsr matrix, List<Recipe> recipes, Kernels kernels) {
    Recipe best = recipes.getFirst();
    Trial trial = new Trial(matrix, kernels.precision());
    EncodedMatrix holder = EncodedMatrix.encode(matrix, best, kernels);
    try {
      for (Recipe recipe : recipes.subList(1, recipes.size())) {
        EncodedMatrix loser = EncodedMatrix.encode(matrix, recipe, kernels);
        try {
          if (trial.ratio(loser, holder, ROUNDS, BATCHES) < MARGIN) {
            EncodedMatrix winner = loser;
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
