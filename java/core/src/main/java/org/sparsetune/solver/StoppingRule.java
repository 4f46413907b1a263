package org.sparsetune.solver;

/**
 * Decides whether a residual r = b - A x is small enough. It is, if
 *
 * <pre>
 *   ‖r‖ ≤ tolerance ‖b‖  and  ‖W r‖ ≤ tolerance ‖W b‖,   or   ‖r‖ ≤ absolute tolerance,
 * </pre>
 *
 * where W divides each row by its norm. The first test alone would see only the largest rows.
 *
 * <p>Entry i of r is mere rounding if |r[i]| is within a few ulps of (|A| |x| + |b|)[i] (Oettli and
 * Prager, 1964). No x in doubles does better, so such entries may be left out.
 */
final class StoppingRule {
  /** Some ulps, with room for long rows and for the probes' underestimates. */
  static final double ROUNDING = 64 * Math.ulp(1.0);

  private final Run run;
  private final Scaling rows;
  private final double absoluteTolerance;
  private final double bNorm;
  private final double scaledBNorm;
  final double tolerance;

  StoppingRule(Run run, Scaling rows, double bNorm, double tolerance, double absoluteTolerance) {
    this.run = run;
    this.rows = rows;
    this.bNorm = bNorm;
    this.tolerance = tolerance;
    this.absoluteTolerance = absoluteTolerance;
    scaledBNorm = rows.weights() == null ? bNorm : run.vectors.norm(rows.weights(), run.b);
  }

  /** Measures the residual {@code unit * r}, given the 2-norm of r. */
  Residual measure(double[] r, double norm, double unit) {
    double scaledNorm = rows.weights() == null ? norm : run.vectors.norm(rows.weights(), r);
    return new Residual(norm * unit / bNorm, scaledNorm * unit / scaledBNorm);
  }

  /** Measures likewise, but spares the pass over r while the plain norm tells enough. */
  Residual estimate(double[] r, double norm, double unit) {
    double plain = norm * unit / bNorm;
    return plain > tolerance && rows.weightsIfFarApart() == null
        ? new Residual(plain, plain)
        : measure(r, norm, unit);
  }

  /** Returns whether a residual meets the tolerance times a factor. */
  boolean isMetRelatively(Residual residual, double factor) {
    return residual.worst() <= factor * tolerance;
  }

  /** Returns whether a residual meets the absolute tolerance times a factor. */
  boolean isMetAbsolutely(Residual residual, double factor) {
    return absoluteTolerance > 0 && norm(residual) <= factor * absoluteTolerance;
  }

  /** Returns ‖W r‖. */
  double scaledNorm(Residual residual) {
    return residual.scaled() * scaledBNorm;
  }

  /** Returns ‖r‖. */
  double norm(Residual residual) {
    return residual.plain() * bNorm;
  }

  /** Returns whether rounding can account for much of a residual. This costs no product. */
  boolean mayBeRounding(Residual residual, double xNorm) {
    return norm(residual) <= ROUNDING * (rows.largest() * xNorm + bNorm);
  }

  /** Sets to zero the entries of r that are mere rounding, and measures the rest. */
  Residual dropRounding(double[] r) {
    dropSmall(run, r, ROUNDING);
    return measure(r, run.vectors.norm(r), 1);
  }

  /** Sets r[i] to zero where it is within a share of (|A| |x| + |b|)[i]. */
  static void dropSmall(Run run, double[] r, double share) {
    Workspace work = run.work;
    double[] sizes = work.likeB(1);
    Probes.sizeTerms(
        run.vectors, run.operator::multiply, run.x, work.likeX(1), work.likeB(0), sizes);
    for (int i = 0; i < r.length; i++) {
      double small = share * (sizes[i] + Math.abs(run.b[i]));
      if (Math.abs(r[i]) <= small && Double.isFinite(small)) {
        r[i] = 0;
      }
    }
  }
}
