package org.sparsetune.internal.direct;

import java.util.Arrays;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Tells whether a matrix may only look singular. Its factors drop each pivot that their own
 * rounding could explain, so the null vector that they give is checked against the entries.
 */
final class RankDoubts {
  private static final double EPSILON = Math.ulp(1.0);

  /** A term drags its row's unknown if both have this share of the row's largest term. */
  private static final double MIN_DRAGGING_SHARE = 1e-3;

  /** A link is lost if it is this small beside the diagonal. */
  private static final double MAX_LOST_SHARE = 1e-9;

  /** A hundred such links would hold less than the rounding of the whole null vector does. */
  private static final double MAX_DROWNED_SHARE = Math.sqrt(1600 * EPSILON);

  /** A smaller share of a null vector may be only rounding. */
  private static final double SIGNIFICANT = 1e-6;

  private final JudgedMatrix operand;
  private final SparseRows a;
  private final Factorisation factors;
  private final boolean transposed;
  private final double[] nullVector;

  /** The size of each unknown in the null vector. */
  private final double[] z;

  private RankDoubts(JudgedMatrix operand, Factorisation factors, boolean transposed) {
    this.operand = operand;
    this.factors = factors;
    this.transposed = transposed;
    a = operand.a.sizes();
    nullVector = nullVector(0, transposed);
    z = Planes.sizes(nullVector, factors.planes());
  }

  /** Takes the singular matrix that the factors solve for, which may be their transpose. */
  static boolean exist(JudgedMatrix operand, Factorisation factors, boolean transposed) {
    RankDoubts doubts = new RankDoubts(operand, factors, transposed);
    return doubts.isAboveRounding() || doubts.hasDrownedLink() || doubts.hasStrainedLink();
  }

  private double[] nullVector(int draw, boolean ofTranspose) {
    double[] weights = new double[factors.freeUnknowns().length];
    Arrays.setAll(weights, k -> 2 + Probe.noise(k + draw * weights.length));
    return factors.nullVector(weights, ofTranspose);
  }

  private double[] scales(boolean ofTranspose) {
    return ofTranspose ? factors.rowScales() : factors.columnScales();
  }

  private double scaledSize(double[] vector, boolean ofTranspose) {
    return Sizes.of(vector, scales(ofTranspose)).scaled();
  }

  /**
   * Returns whether yᵀ A z, for a left null vector y, is more than rounding the entries explains.
   * It is the dropped pivot without the factors' rounding. Several pivots may cancel for one y.
   */
  private boolean isAboveRounding() {
    Defect defect = operand.defect(new double[nullVector.length], nullVector);
    for (int draw = 0; draw < Math.min(factors.freeUnknowns().length, 3); draw++) {
      double[] y = nullVector(draw, !transposed);
      double pivot = operand.vectors.dot(null, y, defect.residual);
      // Where y and z meet in no entry, the terms are only the rounding of those two.
      double floor = SIGNIFICANT * scaledSize(y, !transposed) * scaledSize(nullVector, transposed);
      Arrays.setAll(y, i -> Math.abs(y[i]));
      double terms = floor + operand.vectors.dot(null, y, defect.magnitude);
      if (Math.abs(pivot) > 2 * EPSILON * terms) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns whether a heavy part hangs on a light link, which the rounding of its own entries
   * outweighs. Such a link drags its light end along, yet is lost in its heavy end's row.
   */
  private boolean hasDrownedLink() {
    double[] scales = scales(transposed);
    double[] scaled = new double[z.length];
    Arrays.setAll(scaled, row -> z[row] / scales[row * factors.planes()]);
    double drowned = MAX_DROWNED_SHARE * operand.vectors.norm(scaled);
    for (int light = 0; light < z.length; light++) {
      double dragging = MIN_DRAGGING_SHARE * Sizes.largestInRow(a, light, z);
      boolean isDragged =
          scaled[light] < drowned && Math.abs(a.entry(light, light) * z[light]) > dragging;
      for (int k = a.start()[light]; isDragged && k < a.start()[light + 1]; k++) {
        int heavy = a.column()[k];
        if (Math.abs(a.value()[k] * z[heavy]) > dragging
            && scaled[heavy] >= drowned
            && isLost(heavy, light)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isLost(int heavy, int light) {
    double share =
        Math.abs(
            a.entry(heavy, light)
                / a.entry(heavy, heavy)
                * (a.entry(light, heavy) / a.entry(light, light)));
    return share > 0 && share < MAX_LOST_SHARE;
  }

  /**
   * Returns whether the null vector of a network of conductances has a step across a lost link. A
   * true one is level across each link, however weak.
   */
  private boolean hasStrainedLink() {
    double step = SIGNIFICANT * Vectors.largest(z);
    boolean isStrained = false;
    for (int row = 0; row < z.length; row++) {
      double diagonal = Math.abs(a.entry(row, row));
      double size = 0;
      for (int k = a.start()[row]; k < a.start()[row + 1]; k++) {
        double link = Math.abs(a.value()[k]);
        size += link;
        isStrained |=
            link > 0
                && link < MAX_LOST_SHARE * diagonal
                && Math.abs(z[a.column()[k]] - z[row]) > step;
      }
      if (size > (2 + MAX_LOST_SHARE) * diagonal) {
        return false;
      }
    }
    return isStrained;
  }
}
