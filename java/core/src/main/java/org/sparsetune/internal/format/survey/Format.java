package org.sparsetune.internal.format.survey;

import java.util.List;
import java.util.Locale;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;

/** A way to encode a matrix: what structure it looks for, when it pays, and its recipe. */
public interface Format {
  /** From this share of the entries, a format's structure is common enough to time it. */
  double PLAUSIBLE_SHARE = 0.4;

  /** From this share, most of the entries are in it. */
  double MOST = 0.7;

  String name();

  /** Returns the name under which measurements store it. */
  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the features that only this format's rules use. */
  default List<Feature> features() {
    return List.of();
  }

  /** Returns whether the matrix has enough of the format's structure to be worth a timing. */
  default boolean isPlausible(Facts facts) {
    return true;
  }

  /** Returns whether the format is expected to beat those after it in the list. */
  boolean isPreferred(BottleneckClass bottleneck, Facts facts);

  /** Returns whether it keeps the target's promises for this matrix. */
  default boolean isAllowed(Csr matrix, Target target) {
    return !target.ordered();
  }

  /** Returns the recipe, whether or not it suits the matrix. */
  Recipe recipe(Sample sample, Target target);

  /**
   * Returns whether the matrix comes from main memory at each multiply, so that only bytes count.
   * If the matrix is bandwidth-bound, that is assumed from a smaller size.
   */
  static boolean isStreamed(BottleneckClass bottleneck, Facts facts) {
    return facts.get(MatrixFeature.SIZE_OVER_LAST_LEVEL)
        > (bottleneck == BottleneckClass.BANDWIDTH ? 1.5 : 3);
  }
}
