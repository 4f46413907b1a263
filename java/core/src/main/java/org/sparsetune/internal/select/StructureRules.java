package org.sparsetune.internal.select;

import java.util.function.ToDoubleFunction;
import org.sparsetune.Bottleneck;

/** The second level of selection: from the class and the structure to a strategy. */
public final class StructureRules {
  private static final double MOSTLY = 0.7;
  private static final double SCATTERED = 0.02;

  private StructureRules() {}

  /**
   * Returns the recipe to use.
   *
   * @param hasBlocks whether the back end runs blocks and mirrored diagonals
   */
  public static Candidate choose(
      Bottleneck bottleneck, ToDoubleFunction<Input> inputs, boolean hasBlocks) {
    if (inputs.applyAsDouble(Input.FAR_SCATTER) >= SCATTERED) {
      return Candidate.TWO_PHASE;
    }
    if (inputs.applyAsDouble(Input.FEW_VALUES) > 0 || !hasBlocks) {
      return Candidate.DIRECT;
    }
    boolean mirrored =
        inputs.applyAsDouble(Input.SIZE_OVER_LAST_LEVEL) > 0.6
            && inputs.applyAsDouble(Input.SYMMETRIC) > 0;
    for (int side = 4; side >= (mirrored ? 2 : 3); side--) {
      if (inputs.applyAsDouble(Input.blocks(side)) >= (mirrored ? MOSTLY : 0.9)) {
        return Candidate.blocks(side, mirrored);
      }
    }
    return mirrored && inputs.applyAsDouble(Input.FULL_DIAGONALS) >= MOSTLY
        ? Candidate.MIRRORED_DIAGONALS
        : Candidate.DIRECT;
  }
}
