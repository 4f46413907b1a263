package org.sparsetune.internal.format.twophase;

import org.sparsetune.internal.format.slices.SliceCosts;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Estimate;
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
  TWO_PHASE,
  /** With every entry in a bin, so that each row is summed from left to right. */
  TWO_PHASE_IN_ORDER;

  /** Work buffer positions are ints, and runs are padded. */
  private static final long MAX_ENTRIES = 1L << 30;

  @Override
  public boolean isPlausible(Facts facts) {
    return this == TWO_PHASE
        ? facts.get(MatrixFeature.X_OVER_L2) > 2 && facts.get(MatrixFeature.L2_SCATTER) > 0
        : SliceFormat.isWorthKeepingOrder(facts);
  }

  @Override
  public void countMultiply(Estimate e) {
    // What is neither clustered nor hot goes through the bins.
    double scattered =
        this == TWO_PHASE_IN_ORDER
            ? e.entries()
            : e.entries()
                * Math.min(
                    1,
                    e.get(MatrixFeature.L1_SCATTER)
                        / Math.max(0.1, e.get(MatrixFeature.CLUSTERING)));
    double hot = this == TWO_PHASE_IN_ORDER ? 0 : scattered * e.unevenness();
    SliceCosts.countGathered(e, e.entries(), false);
    e.compute("binned_entry", 2 * (scattered - hot));
    e.compute("hot_entry", hot);
    e.compute(this == TWO_PHASE ? "two_phase_row" : "binned_row", 4 * e.rows());
    e.stream((scattered - hot) * Short.BYTES);
    e.passCachesBy("copied_byte", (scattered - hot) * 2 * e.valueBytes());
    e.fork("fork", 1);
  }

  @Override
  public void countEncoding(Estimate e) {
    SliceFormat.countEncoding(e, this == TWO_PHASE ? "two_phase_encoding" : "bin_encoding");
  }

  /** The first phase reads all of x, however little of it the matrix uses. */
  @Override
  public boolean isAllowed(Csr matrix, Target target) {
    return (this == TWO_PHASE_IN_ORDER || !target.ordered())
        && matrix.nonzeros() >= matrix.cols()
        && matrix.nonzeros() <= MAX_ENTRIES;
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new TwoPhaseStrategy(), this == TWO_PHASE ? target : target.inOrder());
  }
}
