package org.sparsetune.internal.select;

import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.BlockStrategy;
import org.sparsetune.internal.encode.CsrStrategy;
import org.sparsetune.internal.encode.DirectStrategy;
import org.sparsetune.internal.encode.MirroredDiagonalStrategy;
import org.sparsetune.internal.encode.Strategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.encode.TwoPhaseStrategy;
import org.sparsetune.internal.format.IndexCode;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.matrix.CsrStorage;

/** The registry of recipes. The tests and the selector's training go through all that it lists. */
public final class Candidates {
  private Candidates() {}

  /** Returns CSR with every combination of the published remedies. */
  public static List<Recipe> remedies(Target target) {
    List<Recipe> recipes = new ArrayList<>();
    for (IndexCode code : List.of(IndexCode.I32, IndexCode.DELTA16, IndexCode.DELTA8)) {
      CsrStrategy coded = CsrStrategy.PLAIN.withIndexCode(code);
      for (CsrStrategy fetched : List.of(coded, coded.withPrefetch())) {
        for (CsrStrategy csr : List.of(fetched, fetched.withUnroll())) {
          for (Schedule schedule : Schedule.values()) {
            recipes.add(
                new Recipe(schedule == Schedule.STATIC ? csr : csr.inChunks(), schedule, target));
          }
        }
      }
    }
    return recipes;
  }

  /** Returns every other strategy that the target runs, whether or not it suits the matrix. */
  public static List<Strategy> strategies(CsrStorage matrix, Target target) {
    List<Strategy> all = new ArrayList<>(List.of(new DirectStrategy(), new TwoPhaseStrategy()));
    for (int side = 2; side <= 4; side++) {
      all.add(new BlockStrategy(side, false));
      all.add(new BlockStrategy(side, true));
    }
    all.add(
        new MirroredDiagonalStrategy(
            new Structure(new Sample(matrix)).fullDiagonals().distances()));
    all.removeIf(strategy -> !target.layouts().contains(strategy.needs()));
    return all;
  }
}
