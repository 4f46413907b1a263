package org.sparsetune.solver;

/** The inverse of the diagonal. */
final class Jacobi implements Preconditioner {
  private final double[] inverse;

  private Jacobi(double[] inverse) {
    this.inverse = inverse;
  }

  /** Takes the array over. */
  static Preconditioner of(double[] diagonal) {
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(diagonal[row]) || !Double.isFinite(1 / diagonal[row])) {
        return Unbuilt.at(row, "the diagonal entry", diagonal[row], false);
      }
      diagonal[row] = 1 / diagonal[row];
    }
    return new Jacobi(diagonal);
  }

  @Override
  public void apply(double[] r, double[] z) {
    apply(r, z, 0, r.length);
  }

  void apply(double[] r, double[] z, int from, int to) {
    Run.checkPreconditioned(inverse.length, r, z);
    for (int i = from; i < to; i++) {
      z[i] = inverse[i] * r[i];
    }
  }
}
