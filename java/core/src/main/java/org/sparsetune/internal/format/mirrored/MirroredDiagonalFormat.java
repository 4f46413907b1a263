package org.sparsetune.internal.format.mirrored;

import java.util.List;
import org.sparsetune.internal.format.slices.SliceCosts;
import org.sparsetune.internal.format.slices.SliceFeature;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;

/**
 * For symmetric stencils beyond the cache: the entries on full diagonals are stored once for both
 * triangles, in strips of 32 rows, and all others in slices.
 *
 * <pre>
 *   a p . .      the diagonal at distance 1, for rows 1 to 3:
 *   p b q .        first column 0, values p q r
 *   . q c r        y[1..3] += values x[0..2], and y[0..2] += values x[1..3]
 *   . . r d      the main diagonal: a b c d
 * </pre>
 */
public enum MirroredDiagonalFormat implements Format {
  MIRRORED_DIAGONALS;

  @Override
  public List<Feature> features() {
    return List.of(FullDiagonals.FULL_DIAGONALS);
  }

  @Override
  public boolean isPlausible(Facts facts) {
    // Plain diagonals need no stores, and win while a cache holds them.
    return facts.get(MatrixFeature.SIZE_OVER_LAST_LEVEL) > 0.5
        && Format.isWorthMirroring(facts)
        && facts.get(SliceFeature.GATHERED_SHARE) < 1 - PLAUSIBLE_SHARE
        && facts.get(FullDiagonals.FULL_DIAGONALS) >= PLAUSIBLE_SHARE;
  }

  @Override
  public void countMultiply(Estimate e) {
    double twins = e.entries() * e.get(FullDiagonals.FULL_DIAGONALS) * e.mirroredShare();
    e.compute("mirrored_diagonal", twins / 2);
    e.compute("strip_row", e.rows());
    e.stream((twins / 2 + e.rows()) * e.valueBytes());
    SliceCosts.countRemainder(e, Math.max(0, e.entries() - twins - e.rows()));
    e.missL1(e.entries());
    e.missL2(e.entries());
  }

  @Override
  public void countEncoding(Estimate e) {
    SliceFormat.countEncoding(e, "mirrored_diagonal_encoding");
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new MirroredDiagonalStrategy(FullDiagonals.find(sample).distances()), target);
  }
}
