package org.sparsetune.adapters.internal;

import org.sparsetune.Plan;

/** For libraries whose operators return a new vector. */
public final class Products {
  private Products() {}

  public static double[] of(Plan plan, boolean transposed, double[] x) {
    double[] y = new double[transposed ? plan.cols() : plan.rows()];
    if (transposed) {
      plan.multiplyTransposed(x, y);
    } else {
      plan.multiply(x, y);
    }
    return y;
  }
}
