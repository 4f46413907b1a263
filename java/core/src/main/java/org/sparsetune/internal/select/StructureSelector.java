package org.sparsetune.internal.select;

import org.sparsetune.Bottleneck;
import org.sparsetune.Options;
import org.sparsetune.internal.backend.Engine;
import org.sparsetune.internal.backend.Recipe;
import org.sparsetune.internal.encode.BlockStrategy;
import org.sparsetune.internal.encode.DirectStrategy;
import org.sparsetune.internal.encode.MirroredDiagonalStrategy;
import org.sparsetune.internal.encode.Strategy;
import org.sparsetune.internal.encode.Target;
import org.sparsetune.internal.encode.TwoPhaseStrategy;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Schedule;
import org.sparsetune.internal.matrix.CsrStorage;

/** Chooses by rules on a sample of the matrix. It times nothing, so it always answers the same. */
public final class StructureSelector {
  private static final double MOSTLY = 0.7;
  private static final double SCATTERED = 0.02;

  private StructureSelector() {}

  public static Selection select(CsrStorage matrix, Options options, Engine engine) {
    Structure structure = new Structure(new Sample(matrix));
    Target target = Targets.of(matrix, options, engine, structure.hasFewValues());
    long reach = target.caches().lastLevelBytes() / 32 / Double.BYTES;
    double scatter = matrix.cols() > reach ? structure.scatter(reach) : 0;
    Recipe recipe = new Recipe(strategy(matrix, structure, scatter, target), Schedule.CREW, target);
    return new Selection(Bottleneck.COMPUTE, "scatter " + scatter, recipe);
  }

  private static Strategy strategy(
      CsrStorage matrix, Structure structure, double scatter, Target target) {
    if (target.ordered()) {
      return new DirectStrategy();
    }
    if (scatter >= SCATTERED
        && matrix.nonzeros() >= matrix.cols()
        && matrix.nonzeros() <= TwoPhaseStrategy.MOST_ENTRIES) {
      return new TwoPhaseStrategy();
    }
    if (target.fewValues() || !target.layouts().contains(Layout.BLOCKS)) {
      return new DirectStrategy();
    }
    boolean mirrored =
        10 * matrix.nonzeros() > target.caches().lastLevelBytes() / 2 && structure.looksSymmetric();
    for (int side = 4; side >= (mirrored ? 2 : 3); side--) {
      if (structure.blockShare(side) >= (mirrored ? MOSTLY : 0.9)) {
        return new BlockStrategy(side, mirrored);
      }
    }
    if (mirrored) {
      Structure.Diagonals diagonals = structure.fullDiagonals();
      if (diagonals.share() >= MOSTLY) {
        return new MirroredDiagonalStrategy(diagonals.distances());
      }
    }
    return new DirectStrategy();
  }
}
