package org.sparsetune.internal.format.symmetric;

import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;

/**
 * For symmetric matrices with irregular rows, such as those of unstructured meshes. It stores the
 * diagonal and each pair once, which halves the bytes. Each entry adds to its own row's sum and to
 * y at its column.
 *
 * <pre>
 *   a p . q      diagonal  a b c d
 *   p b . .      rows of length 2: row 3, columns 0 2, values q r
 *   . . c r      rows of length 1: row 1, column 0, value p
 *   q . r d
 * </pre>
 */
public enum MirroredRowFormat implements Format {
  MIRRORED_ROWS;

  @Override
  public boolean isPlausible(Facts facts) {
    return facts.get(MatrixFeature.SYMMETRIC) > 0;
  }

  @Override
  public boolean isPreferred(BottleneckClass bottleneck, Facts facts) {
    return facts.get(MatrixFeature.SIZE_OVER_LAST_LEVEL) > 1
        && isPlausible(facts)
        && facts.get(MatrixFeature.FEW_VALUES) == 0;
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    return new Recipe(new MirroredRowStrategy(), target);
  }
}
