package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.ScalarPasses;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.precond.ApproximateInverse;

/** An operator with the method and the preconditioner that solve it, all in one numbering. */
final class LinearSystem {
  final Operator operator;
  final Method method;
  final Preconditioning preconditioning;
  final Equilibration scales;
  final TermSizes terms;
  final Vectors vectors;
  final ScalarPasses scalars;
  final Workspace work;

  /** Set by whoever made the system, if its multigrid has shown it to be one. */
  @Nullable FloatingNetwork floating;

  LinearSystem(
      TermSizes terms,
      Equilibration scales,
      Method method,
      @Nullable ApproximateInverse preconditioner) {
    this.terms = terms;
    this.scales = scales;
    this.method = method;
    operator = terms.operator();
    vectors = terms.vectors();
    // With a preconditioner that is linear only on the reals, a complex system counts as a real
    // one.
    int parts = Math.min(operator.parts(), preconditioner == null ? 2 : preconditioner.parts());
    scalars = new ScalarPasses(vectors, operator.rows(), parts);
    work = terms.work();
    preconditioning = new Preconditioning(preconditioner, operator, scales.rows, vectors);
  }

  Size sizeOf(double[] x) {
    return Size.of(x, scales.units, vectors);
  }

  /**
   * Returns the measure of a residual that gains refer to. Least squares may not weigh its rows.
   */
  double strength(Residual residual) {
    return method.isLeastSquares() ? residual.plain() : residual.scaled();
  }

  /** Returns the strength of the product with a typical vector whose scaled 2-norm is 1. */
  double norm() {
    return method.isLeastSquares() ? scales.columns.largest : scales.rows.largest;
  }

  /** Returns about the strength of the rounding in the product with an x of some size. */
  double rounding(Size x) {
    return Math.ulp(1.0) / 2 * norm() * x.euclidean();
  }

  /** Makes x orthogonal to a direction, with the columns scaled alike. */
  void removePart(double[] direction, double[] x) {
    double[] units = scales.units;
    double part = vectors.dot(units, direction, x) / vectors.dot(units, direction, direction);
    vectors.combine(-part, direction, 1, x);
  }

  /** Measures r, given its 2-norm. */
  Residual measure(double[] r, double norm) {
    double[] weights = scales.rows.weights;
    Residual residual = new Residual(norm, weights == null ? norm : vectors.norm(weights, r));
    if (!method.isLeastSquares()) {
      return residual;
    }
    try (Workspace.Scope scope = work.open()) {
      double[] nearOne = scope.take(r.length);
      double[] normal = scope.take(operator.cols());
      double unit = Vectors.powerOfTwoNear(norm);
      vectors.scale(1 / unit, r, nearOne);
      operator.transposed().apply(nearOne, normal);
      return residual.withNormal(vectors.norm(scales.columns.weights, normal) / norm() * unit);
    }
  }

  /** Sets r to b - A x, and measures it. */
  Residual residual(double[] b, double[] x, double[] r) {
    operator.apply(x, r);
    return measure(r, vectors.subtractFrom(b, r));
  }
}
