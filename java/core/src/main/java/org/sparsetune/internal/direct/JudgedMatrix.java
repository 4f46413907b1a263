package org.sparsetune.internal.direct;

import java.util.Arrays;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.SquareMatrix;

/** The caller's matrix, or its adjoint, and the memory for judging solutions against it. */
final class JudgedMatrix {
  final ResidualPass residuals;
  final Vectors vectors;
  final SquareMatrix a;
  private final double[] work;

  /** It is found when it is first needed, and is negative until then. */
  private double largestEntry = -1;

  JudgedMatrix(SquareMatrix a, int threads) {
    this.a = a;
    vectors = new Vectors(threads);
    residuals = new ResidualPass(a, threads);
    work = new double[a.rows() * a.planes()];
  }

  void noteNewValues() {
    largestEntry = -1;
  }

  double largestEntry() {
    if (largestEntry < 0) {
      double[] sizes = a.sizes().value();
      largestEntry = Vectors.largest(sizes);
    }
    return largestEntry;
  }

  /** Returns vectors with any content. They serve until the next call. */
  double[][] workVectors(int count) {
    double[][] vectors = new double[count][];
    Arrays.setAll(vectors, k -> k == 0 ? work : new double[work.length]);
    return vectors;
  }

  Defect defect(double[] b, double[] x) {
    return new Defect(a, b, x, vectors.threads);
  }
}
