package org.sparsetune.internal.direct;

import java.util.Arrays;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Tells whether a matrix may only look singular. Where a heavy part is held by light links, the
 * rounding of its own entries can be larger than they are, and it then seems to float. Such a link
 * shows in the null vector: it drags its light end along, yet is lost in its heavy end's row. None
 * of the tests depends on units.
 */
final class DrownedLinks {
  /** A term drags its row's unknown if both have this share of the row's largest term. */
  private static final double MIN_DRAGGING_SHARE = 1e-3;

  /** A link is lost if its two entries' product is this small beside that of the diagonals. */
  private static final double MAX_LOST_SHARE = 1e-9;

  /** A hundred such links would hold less than the rounding of the whole null vector does. */
  private static final double MAX_DROWNED_SHARE = Math.sqrt(1600 * Math.ulp(1.0));

  private DrownedLinks() {}

  /** Takes the singular matrix that the factors solve for, which may be their transpose. */
  static boolean exist(SparseRows a, Factorisation factors, boolean transposed) {
    double[] weights = new double[factors.freeUnknowns().length];
    Arrays.setAll(weights, k -> 2 + Probe.noise(k));
    double[] z = factors.nullVector(weights, transposed);
    double[] scales = transposed ? factors.rowScales() : factors.columnScales();
    double[] scaled = new double[z.length];
    double[] largestTerm = new double[z.length];
    for (int row = 0; row < z.length; row++) {
      scaled[row] = Math.abs(z[row] / scales[row]);
      for (int k = a.start()[row]; k < a.start()[row + 1]; k++) {
        largestTerm[row] = Math.max(largestTerm[row], Math.abs(a.value()[k] * z[a.column()[k]]));
      }
    }
    double drowned = MAX_DROWNED_SHARE * new Vectors(1).norm(scaled);
    for (int light = 0; light < z.length; light++) {
      double dragging = MIN_DRAGGING_SHARE * largestTerm[light];
      boolean isDragged =
          scaled[light] < drowned && Math.abs(a.entry(light, light) * z[light]) > dragging;
      for (int k = a.start()[light]; isDragged && k < a.start()[light + 1]; k++) {
        int heavy = a.column()[k];

        if (Math.abs(a.value()[k] * z[heavy]) > dragging
            && scaled[heavy] >= drowned
            && isLost(a, heavy, light)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isLost(SparseRows a, int heavy, int light) {
    double share =
        Math.abs(
            a.entry(heavy, light)
                / a.entry(heavy, heavy)
                * (a.entry(light, heavy) / a.entry(light, light)));
    return share > 0 && share < MAX_LOST_SHARE;
  }
}
