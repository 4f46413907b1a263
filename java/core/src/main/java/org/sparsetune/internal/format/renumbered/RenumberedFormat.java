package org.sparsetune.internal.format.renumbered;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.internal.format.slices.SliceFeature;
import org.sparsetune.internal.format.survey.Estimate;
import org.sparsetune.internal.format.survey.Facts;
import org.sparsetune.internal.format.survey.Feature;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.format.survey.Sample;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.runtime.Machine.Quantity;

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
  private static final double MAX_GROWTH = 4;
  private static final double MIN_SCATTER = 0.02;
  private static final double MIN_CROSSING = 0.2;
  private static final List<Feature> SCATTER =
      List.of(MatrixFeature.L1_SCATTER, MatrixFeature.L2_SCATTER, MatrixFeature.FAR_SCATTER);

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
    // Even where x fits L2, a mirrored format stores fewer pairs twice once they lie close.
    return (facts.get(MatrixFeature.X_OVER_L2) >= 1
            || (facts.get(MatrixFeature.SIZE_OVER_LAST_LEVEL) >= 1
                && facts.get(MatrixFeature.CROSSING) >= MIN_CROSSING))
        && facts.get(MatrixFeature.L1_SCATTER) >= MIN_SCATTER
        && inner.isPlausible(facts)
        && facts.get(Growth.GROWTH) <= MAX_GROWTH;
  }

  @Override
  public void countMultiply(Estimate e) {
    Facts given = e.facts();
    if (e.movesVectors()) {
      e.compute("moved_row", 4 * e.rows());
      e.loadAtRandom("moved_line", e.rows(), e.xBytes());
      e.stream(e.rows() * (3 * e.valueBytes() + 2 * Integer.BYTES));
      e.fork("fork", 2);
    }
    // The levels of a search through a solid have about this many rows.
    double level = Math.pow(e.rows(), 2.0 / 3);
    double l1Entries = e.get(Quantity.L1_BYTES) / Double.BYTES;
    Map<Feature, Double> local = new HashMap<>();
    SCATTER.forEach(feature -> local.put(feature, 0.0));
    local.put(MatrixFeature.BANDWIDTH_MEAN_OVER_L1, 2 * level / l1Entries);
    local.put(MatrixFeature.CROSSING, 1.0 / Renumbering.REACHES_PER_TASK);
    local.put(SliceFeature.GATHERED_SHARE, 1.0);
    e.assume(feature -> local.containsKey(feature) ? local.get(feature) : given.get(feature));
    inner.countMultiply(e);
  }

  @Override
  public void countEncoding(Estimate e) {
    // Each level of the search has its own fork, so it gains less from each further thread.
    e.encodeAlone("searched_row", 4 * e.rows() / Math.sqrt(e.threads()));
    e.encode("renumbered_entry", e.entries());
    inner.countEncoding(e);
  }

  @Override
  public boolean isAllowed(Csr matrix, Target target) {
    return inner.isAllowed(matrix, target) && matrix.rows() == matrix.cols();
  }

  @Override
  public Recipe recipe(Sample sample, Target target) {
    Recipe plain = inner.recipe(sample, target);
    return new Recipe(plain.strategy(), true, plain.schedule(), plain.target());
  }
}
