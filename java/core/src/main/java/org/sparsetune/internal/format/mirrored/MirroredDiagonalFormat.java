package org.sparsetune.internal.format.mirrored;

import java.util.List;
import org.sparsetune.internal.format.survey.BottleneckClass;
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
    return facts.get(MatrixFeature.SYMMETRIC) > 0
        && facts.get(FullDiagonals.FULL_DIAGONALS) >= PLAUSIBLE_SHARE;
  }

  @Override
  public boolean isPreferred(BottleneckClass bottleneck, Facts facts) {
    return Format.isStreamed(bottleneck, facts)
        && facts.get(MatrixFeature.FEW_VALUES) == 0
        && facts.get(MatrixFeature.SYMMETRIC) > 0
        && facts.get(FullDiagonals.FULL_DIAGONALS) >= MOST;
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new MirroredDiagonalStrategy(FullDiagonals.find(sample).distances()), target);
  }
}
