package org.sparsetune.internal.select;

import java.util.function.ToDoubleFunction;
import org.sparsetune.Bottleneck;

/**
 * The second level of selection: from the class and the structure to a strategy. A class lowers the
 * bar for its own remedy. Clear structure decides alone, so a wrong class costs little.
 */
public final class StructureRules {
  private static final double MOSTLY = 0.7;
  private static final double NEARLY_ALL = 0.9;

  /** A miss to memory costs as much as dozens of cached entries. */
  private static final double SCATTERED = 0.02;

  private static final double POWER_LAW_VARIATION = 1.5;

  private StructureRules() {}

  /**
   * Returns the recipe to use.
   *
   * @param hasBlocks whether the back end runs blocks and mirrored diagonals
   */
  public static Candidate choose(
      Bottleneck bottleneck, ToDoubleFunction<Input> inputs, boolean hasBlocks) {
    // With hot columns, packing pays while x still fits the last-level cache.
    boolean hot =
        bottleneck == Bottleneck.LATENCY
            && inputs.applyAsDouble(Input.ROW_VARIATION) > POWER_LAW_VARIATION;
    if (inputs.applyAsDouble(Input.X_OVER_LAST_LEVEL) >= (hot ? 0.25 : 0.5)
        && inputs.applyAsDouble(Input.FAR_SCATTER) >= SCATTERED) {
      return Candidate.TWO_PHASE;
    }
    double overL2 = inputs.applyAsDouble(Input.SIZE_OVER_L2);
    if (hasBlocks && inputs.applyAsDouble(Input.FEW_VALUES) == 0) {
      boolean streamed =
          inputs.applyAsDouble(Input.SIZE_OVER_LAST_LEVEL)
              > (bottleneck == Bottleneck.BANDWIDTH ? 1.5 : 3);
      for (int side = 4; side >= (streamed ? 2 : 3); side--) {
        double share = inputs.applyAsDouble(Input.blocks(side));
        boolean mirrored =
            share >= MOSTLY && overL2 > 2 && inputs.applyAsDouble(Input.SYMMETRIC) > 0;
        if (side == 2
            ? mirrored && share >= NEARLY_ALL
            : share >= NEARLY_ALL || (mirrored && streamed)) {
          return Candidate.blocks(side, mirrored);
        }
      }
      if (streamed
          && inputs.applyAsDouble(Input.SYMMETRIC) > 0
          && inputs.applyAsDouble(Input.FULL_DIAGONALS) >= MOSTLY) {
        return Candidate.MIRRORED_DIAGONALS;
      }
    }
    return overL2 >= (bottleneck == Bottleneck.IMBALANCE ? 0.5 : 1)
        ? Candidate.DIRECT_FINE
        : Candidate.DIRECT;
  }
}
