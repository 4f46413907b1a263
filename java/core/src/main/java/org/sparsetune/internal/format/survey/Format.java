package org.sparsetune.internal.format.survey;

import java.util.List;
import java.util.Locale;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.format.tile.Target;
import org.sparsetune.internal.matrix.Csr;

/** A way to encode a matrix: what structure it looks for, what it costs, and its recipe. */
public interface Format {
  /** From this share of the entries, a format's structure is common enough to price it. */
  double PLAUSIBLE_SHARE = 0.4;

  String name();

  /** Returns the name under which measurements and saved recipes store it. It must never change. */
  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the features that only this format uses. */
  default List<Feature> features() {
    return List.of();
  }

  /** Returns whether the cost model may choose it. The published remedies are only for study. */
  default boolean isCandidate() {
    return true;
  }

  /** Returns whether the matrix has enough of the format's structure. Cheap tests come first. */
  default boolean isPlausible(Facts facts) {
    return true;
  }

  /** Returns whether it keeps the target's promises for this matrix. */
  default boolean isAllowed(Csr matrix, Target target) {
    return !target.ordered();
  }

  /** Counts the work of one multiply. */
  void countMultiply(Estimate estimate);

  /** Counts the work of encoding, from the matrix's size alone. */
  void countEncoding(Estimate estimate);

  /** Returns the recipe, whether or not it suits the matrix. */
  Recipe recipe(Sample sample, Target target);

  /** Storing twins once saves bytes and not instructions, so it is of no use within L2. */
  static boolean isWorthMirroring(Facts facts) {
    return facts.get(MatrixFeature.SIZE_OVER_L2) > 1 && facts.get(MatrixFeature.SYMMETRIC) > 0;
  }

  /** Returns the same for a format that can also correct twins that differ by rounding. */
  static boolean isWorthCorrecting(Facts facts) {
    return isWorthMirroring(facts)
        || (facts.get(MatrixFeature.SIZE_OVER_L2) > 1
            && facts.get(MatrixFeature.NEARLY_SYMMETRIC) > 0);
  }
}
