package org.sparsetune.internal.format.renumbered;

import java.util.List;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;

/**
 * Another format, on the matrix in a breadth-first numbering. A mesher's numbering scatters each
 * row's columns over all of x; in this one they lie near the diagonal. A multiply first moves x to
 * that numbering and afterwards moves y back, unless the caller keeps its vectors there.
 *
 * <pre>
 *   a . b .      order 0 2 3 1:   a b . .
 *   . c . d                       e f g .
 *   e . f g                       . i j h
 *   . h i j                       . . d c
 * </pre>
 */
public record RenumberedFormat(Format inner) implements Format {
  private static final double MOST_GROWTH = 4;
  private static final double LEAST_SCATTER = 0.05;

  public static Format[] of(Format... formats) {
    Format[] renumbered = new Format[formats.length];
    for (int i = 0; i < formats.length; i++) {
      renumbered[i] = new RenumberedFormat(formats[i]);
    }
    return renumbered;
  }

  @Override
  public String name() {
    return "RENUMBERED_" + inner.name();
  }

  @Override
  public List<Feature> features() {
    return List.of(Growth.GROWTH);
  }

  @Override
  public boolean isPlausible(Facts facts) {
    return facts.get(MatrixFeature.X_OVER_L2) >= 0.5
        && inner.isPlausible(facts)
        && facts.get(MatrixFeature.L1_SCATTER) >= LEAST_SCATTER
        && facts.get(Growth.GROWTH) <= MOST_GROWTH;
  }

  @Override
  public boolean isPreferred(BottleneckClass bottleneck, Facts facts) {
    return facts.get(MatrixFeature.X_OVER_L2) >= 2
        && isPlausible(facts)
        && inner.isPreferred(bottleneck, facts);
  }

  @Override
  public boolean isAllowed(Csr matrix, Target target) {
    return inner.isAllowed(matrix, target);
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    Recipe plain = inner.recipe(sample, target);
    return new Recipe(plain.strategy(), true, plain.schedule(), plain.target());
  }
}
