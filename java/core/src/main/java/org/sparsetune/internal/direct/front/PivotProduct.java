package org.sparsetune.internal.direct.front;

import org.sparsetune.internal.direct.factors.Determinant;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.kernel.EntryType;

/** The determinant, from the pivots and all that moved or scaled them. */
final class PivotProduct {
  private PivotProduct() {}

  /** Takes factors with no zero pivot. */
  static Determinant determinant(FrontTree factors, Balance balance, int negativePivots) {
    int sign = negativePivots % 2 == 0 ? 1 : -1;
    double log = 0;
    long exponent = 0;
    for (Front front : factors.fronts) {
      for (int j = 0; j < front.eliminated; j++) {
        log += StrictMath.log(Math.abs(front.pivots.values[j]));
      }
      if (front.order != null) {
        sign *= Determinant.signOf(front.order[0]) * Determinant.signOf(front.order[1]);
      }
    }
    for (int i = 0; i < factors.unknowns; i++) {
      exponent += Math.getExponent(balance.rows()[i]) + Math.getExponent(balance.columns()[i]);
    }
    sign *= Determinant.signOf(factors.tree.order[0].oldIndices());
    sign *= Determinant.signOf(factors.tree.order[factors.tree.sides - 1].oldIndices());
    return new Determinant(
        sign,
        factors.type == EntryType.COMPLEX ? angleOfPivots(factors) : 0,
        log - exponent * StrictMath.log(2));
  }

  /**
   * A rotation has multiplied the determinant by its phase, once for the row and once for the
   * column.
   */
  private static double angleOfPivots(FrontTree factors) {
    double[] product = {1, 0};
    for (Front front : factors.fronts) {
      for (int j = 0; j < front.eliminated; j++) {
        Planes.multiply(product, 0, 1, front.pivots.sign(j, 0), front.pivots.sign(j, 1));
      }
      for (int k = 0; front.rotations != null && k < 2 * front.rotations.count(); k++) {
        Rotation rotation = front.rotations.get(k / 2);
        Planes.multiply(product, 0, 1, rotation.phaseRe(), -rotation.phaseIm());
      }
    }
    return StrictMath.atan2(product[1], product[0]);
  }
}
