package org.sparsetune.internal.format.twophase;

import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;

/**
 * For an x that is read at random and is too large for the caches, after the propagation blocking
 * of Beamer, Asanović and Patterson (2017). A first phase goes through x in order. It copies to a
 * work buffer the most used columns, side by side, and for each bin of rows every other scattered
 * entry that the bin needs. The multiply then reads only pieces that fit a cache.
 *
 * <pre>
 *   . . a . . . . b      first phase:  work = x[2] x[7] | x[0] x[5]
 *   c . . . . d . .      then, with one row to a bin:
 *                          y[0] = a work[0] + b work[1],  y[1] = c work[2] + d work[3]
 * </pre>
 */
public enum TwoPhaseFormat implements Format {
  TWO_PHASE;

  /** A miss to memory costs as much as dozens of cached entries. */
  private static final double LEAST_SCATTER = 0.02;

  private static final double POWER_LAW_VARIATION = 1.5;

  /** Work buffer positions are ints, and runs are padded. */
  private static final long MOST_ENTRIES = 1L << 30;

  @Override
  public boolean isPlausible(Facts facts) {
    return facts.get(MatrixFeature.L1_SCATTER) > 0;
  }

  @Override
  public boolean isPreferred(BottleneckClass bottleneck, Facts facts) {
    // With hot columns, packing pays while x still fits the last-level cache.
    boolean hot =
        bottleneck == BottleneckClass.LATENCY
            && facts.get(MatrixFeature.ROW_VARIATION) > POWER_LAW_VARIATION;
    return facts.get(MatrixFeature.X_OVER_LAST_LEVEL) >= (hot ? 0.25 : 0.5)
        && facts.get(MatrixFeature.FAR_SCATTER) >= LEAST_SCATTER;
  }

  /** The first phase reads all of x, however little of it the matrix uses. */
  @Override
  public boolean isAllowed(Csr matrix, Target target) {
    return !target.ordered()
        && matrix.nonzeros() >= matrix.cols()
        && matrix.nonzeros() <= MOST_ENTRIES;
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new TwoPhaseStrategy(), target);
  }
}
