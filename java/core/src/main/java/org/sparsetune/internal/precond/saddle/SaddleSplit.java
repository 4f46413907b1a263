package org.sparsetune.internal.precond.saddle;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The two kinds of unknown in a saddle-point system. The primal ones, such as velocities, have the
 * diagonal entries of the commoner sign. The dual ones, such as pressures, have zeros or the other
 * sign.
 */
public final class SaddleSplit {
  final int[] primal;
  final int[] dual;

  /** The sign of the primal unknowns' diagonal entries. */
  final double sign;

  public SaddleSplit(double[] diagonal) {
    double balance = Arrays.stream(diagonal).map(Math::signum).sum();
    sign = balance < 0 ? -1 : 1;
    primal = IntStream.range(0, diagonal.length).filter(i -> sign * diagonal[i] > 0).toArray();
    dual = IntStream.range(0, diagonal.length).filter(i -> !(sign * diagonal[i] > 0)).toArray();
  }

  /** Returns how many constraints there are, or 0 if there are more than unknowns to constrain. */
  public int constraints() {
    return dual.length <= primal.length ? dual.length : 0;
  }
}
