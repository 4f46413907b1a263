package org.sparsetune.internal.krylov;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.StringJoiner;
import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.order.Permutation;

/**
 * Decides whether b lies outside the range of a square matrix that may be singular.
 *
 * <p>The proof is a vector d with dᵀ A = 0, for which dᵀ b is not zero. A symmetric matrix's null
 * vector is one. For any other, the evidence is that the method solves the probe's system, which
 * has a solution, but not this one.
 */
public final class Singularity {
  private static final int NAMED_UNKNOWNS = 5;

  /** A left null vector cancels a product's entries at least this far. */
  private static final double CANCELLED = 1e-9;

  /** An x that is so many times larger than the gain explains has drifted along a null vector. */
  private static final double DRIFTED = 1e3;

  private static final double DOUBT = 30;

  private final Run run;
  private final LinearSystem system;
  private final Conditioning known;
  private final Controls controls;
  private double[] free = {};
  private boolean isProven;

  Singularity(Run run, Conditioning known, Controls controls) {
    this.run = run;
    this.known = known;
    this.controls = controls;
    system = run.system;
  }

  /** Returns whether a run failed because there is no solution. */
  boolean explainsFailure() {
    double[] d = known.nullVector();
    if (d == null) {
      return false;
    }
    free = d;
    run.remeasure();
    return !isLeftNull(d) || isLoaded(d) || isLoadedNear(run.r);
  }

  /**
   * Returns whether a run reached its goal only because x drifted until its rounding hid the
   * residual.
   */
  boolean hidesLoad() {
    free = requireNonNull(known.nullVector());
    double explained = known.gain().euclidean() * run.whole.scaled();
    return isLeftNull(free)
        ? isLoadedNear(run.x) || isLoaded(free)
        : run.trend.size.euclidean() > DRIFTED * explained;
  }

  /** Takes any drift out of x. Where it can, it solves for the part of b that the matrix bears. */
  void settleX() {
    system.removePart(free, run.x);
    run.remeasure();
    if (!isProven) {
      return;
    }
    Vectors vectors = system.vectors;
    try (Workspace.Scope scope = system.work.open()) {
      double[] borne = scope.take(run.b.length);
      double[] x = scope.zeros(run.x.length);
      vectors.scale(1, run.b, borne);
      vectors.combine(
          -vectors.passes.dot(free, borne) / vectors.passes.dot(free, free), free, 1, borne);
      if (vectors.norm(borne) > 0) {
        Goal tolerance = (left, margin) -> run.share(left) <= margin * controls.tolerance();
        Run balanced = new Run(system, borne, x, tolerance, controls.forCheck(), scope);
        balanced.advance();
        system.removePart(free, x);
      }
      if (system.residual(run.b, x, borne).plain() < run.residual.plain()) {
        vectors.scale(1, x, run.x);
        run.remeasure();
      }
    }
  }

  boolean isProven() {
    return isProven;
  }

  private boolean isLeftNull(double[] d) {
    try (Workspace.Scope scope = system.work.open()) {
      double[] probe = scope.take(d.length);
      double[] product = scope.take(d.length);
      Probes.fill(system.vectors, 0, probe);
      system.operator.apply(probe, product);
      return Math.abs(system.vectors.passes.dot(d, product))
          <= CANCELLED * system.vectors.norm(d, product);
    }
  }

  /**
   * Of several null vectors, a random one may miss the load, but the one near a vector does not.
   */
  private boolean isLoadedNear(double[] direction) {
    double[] d =
        known.source() == Conditioning.Source.ENTRIES || system.vectors.norm(direction) == 0
            ? null
            : ProbeSolve.near(direction, system, controls).nullVector();
    return d != null && isLeftNull(d) && isLoaded(d);
  }

  private boolean isLoaded(double[] d) {
    Vectors vectors = system.vectors;
    // The null vector is itself off by what rounding does to a solve.
    double error =
        DOUBT * known.gain().max(known.noiseGain()).plain() * system.rounding(system.sizeOf(d));
    double load = Math.abs(vectors.passes.dot(d, run.b)) - error * run.whole.plain();
    double outside =
        Math.max(
            load / vectors.norm(d) / run.whole.plain(),
            load / vectors.norm(system.scales.rows.shares(), d) / run.whole.scaled());
    if (outside > controls.tolerance() + Goal.ROUNDING) {
      isProven = true;
      free = d;
    }
    return isProven;
  }

  String describe() {
    double[] units = system.scales.units;
    Permutation numbering = system.operator.numbering();
    double[] moves = new double[free.length / system.operator.parts()];
    for (int j = 0; j < free.length; j++) {
      int unknown = (numbering == null ? j : numbering.oldOf(j)) / system.operator.parts();
      moves[unknown] = Math.hypot(moves[unknown], free[j] * (units == null ? 1 : units[j]));
    }
    return describe(moves);
  }

  /** Takes how far each unknown moves in a null vector, and overwrites that. */
  public static String describe(double[] moves) {
    double largest = Vectors.largest(moves);
    StringJoiner named = new StringJoiner(", ");
    // Moves that agree to six digits count as equal, so that the first unknowns are named.
    Arrays.setAll(moves, j -> Math.rint(moves[j] / largest * 1e6));
    for (int count = 0; count < NAMED_UNKNOWNS; count++) {
      int most = Vectors.largestAt(moves);
      if (moves[most] > 0) {
        named.add(Integer.toString(most));
      }
      moves[most] = 0;
    }
    return "the matrix is singular, and b lies outside its range; the unknowns that are most free to"
        + " move, counted from 0, are "
        + named;
  }
}
