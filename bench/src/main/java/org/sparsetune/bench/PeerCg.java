package org.sparsetune.bench;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Conjugate gradients on other libraries. Each solves from zero and returns its iterations. */
final class PeerCg {
  static final double TOLERANCE = 1e-8;

  /** The two vector operations that CG needs. */
  interface Blas {
    double dot(double[] x, double[] y);

    /** Sets y = a x + b y. */
    void axpby(double a, double[] x, double b, double[] y);
  }

  static final Blas EJML =
      new Blas() {
        @Override
        public double dot(double[] x, double[] y) {
          return CommonOps_DDRM.dot(
              DMatrixRMaj.wrap(x.length, 1, x), DMatrixRMaj.wrap(y.length, 1, y));
        }

        @Override
        public void axpby(double a, double[] x, double b, double[] y) {
          DMatrixRMaj result = DMatrixRMaj.wrap(y.length, 1, y);
          CommonOps_DDRM.add(a, DMatrixRMaj.wrap(x.length, 1, x), b, result, result);
        }
      };

  private PeerCg() {}

  /** The textbook method, where {@code multiply} sets the problem's y to A times its x. */
  static int solve(Problem problem, Runnable multiply, Blas blas, double[] b, double[] solution) {
    double[] p = problem.x;
    double[] q = problem.y;
    double[] r = b.clone();
    System.arraycopy(b, 0, p, 0, b.length);
    double rr = blas.dot(r, r);
    int iterations = 0;
    for (double goal = TOLERANCE * TOLERANCE * rr; rr > goal; iterations++) {
      multiply.run();
      double alpha = rr / blas.dot(p, q);
      blas.axpby(alpha, p, 1, solution);
      blas.axpby(-alpha, q, 1, r);
      double next = blas.dot(r, r);
      blas.axpby(1, r, next / rr, p);
      rr = next;
    }
    return iterations;
  }
}
