package org.sparsetune.adapters;

import org.sparsetune.Plan;

/** For libraries whose operators return a new vector. */
final class Products {
  private Products() {}

  static double[] of(Plan plan, boolean transposed, double[] x) {
    double[] y = new double[transposed ? plan.cols() : plan.rows()];
    if (transposed) {
      plan.multiplyTransposed(x, y);
    } else {
      plan.multiply(x, y);
    }
    return y;
  }
}
