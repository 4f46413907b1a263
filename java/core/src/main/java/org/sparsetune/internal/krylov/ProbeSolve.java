package org.sparsetune.internal.krylov;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.krylov.ProbeTuning.TUNING;

import org.sparsetune.internal.dense.Probes;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.order.Permutation;

/**
 * Finds out what a residual can hide, by solving A d = 0 from a random d. That excites every
 * direction, as a caller's b may not, and the error is d itself.
 *
 * <p>If d vanishes, the method has met each direction, and its {@link Trend} gives the gain. If the
 * residual falls to rounding first, d is a null vector.
 */
final class ProbeSolve implements Goal {

  /**
   * A head start is dropped if its entries have grown beyond this size, as beside a penalty they
   * can.
   */
  private static final double MAX_MEAN_ENTRY = 4;

  /** A null vector's residual is at most this share of its terms, in the 2-norm. */
  private static final double NULL = 2 * Math.ulp(1.0);

  /** The same once the method has failed to do better. */
  private static final double NULL_AT_BEST = 3 * Math.ulp(1.0);

  /** Complete factors leave only rounding, of which one sample can be small by chance. */
  private static final int ROUNDING_SAMPLES = 3;

  private final LinearSystem system;
  private final double[] d;
  private final Run run;
  private double vanished;
  private Size remainder = Size.ZERO;
  private Residual start = Residual.UNKNOWN;
  private double nullShare = NULL;
  private boolean isNull;
  private int samples;

  private ProbeSolve(LinearSystem system, double[] d, Controls controls, Workspace.Scope scope) {
    this.system = system;
    this.d = d;
    vanished = Math.clamp(TUNING.missPerUnknown() * d.length, TUNING.minMiss(), TUNING.maxMiss());
    run = new Run(system, scope.zeros(system.operator.rows()), d, this, controls.forCheck(), scope);
  }

  static Conditioning run(LinearSystem system, Controls controls) {
    try (Workspace.Scope scope = system.work.open()) {
      return new ProbeSolve(system, randomStart(system, scope), controls, scope).finish();
    }
  }

  /** Starts from a direction, and so finds the null vector that is nearest to it. */
  static Conditioning near(double[] direction, LinearSystem system, Controls controls) {
    try (Workspace.Scope scope = system.work.open()) {
      double[] d = scope.take(direction.length);
      system.vectors.scale(1 / system.sizeOf(direction).scaled(), direction, d);
      return new ProbeSolve(system, d, controls, scope).finish();
    }
  }

  /**
   * Goes on from what a solve has left of the start. The gain of what it removed is in its trend.
   */
  static Conditioning after(Run solve, Controls controls) {
    LinearSystem system = solve.system;
    double[] d = solve.probeStart;
    solve.probeStart = null;
    if (d == null
        || !solve.hasReachedGoal
        || !(system.sizeOf(d).euclidean() < MAX_MEAN_ENTRY * Math.sqrt(d.length))) {
      return run(system, controls);
    }
    try (Workspace.Scope scope = system.work.open()) {
      clearFixedRows(system, d);
      ProbeSolve probe = new ProbeSolve(system, d, controls, scope);
      probe.run.trend.gain = solve.trend.gain;
      probe.run.trend.gainWithoutDrift = solve.trend.gainWithoutDrift;
      return probe.finish();
    }
  }

  static double[] randomStart(LinearSystem system, Workspace.Scope scope) {
    double[] d = scope.take(system.operator.cols());
    Probes.fill(system.vectors, TermSizes.MAX_PROBES, d);
    double[] weights = system.scales.columns.weights;
    for (int j = 0; j < d.length; j++) {
      d[j] = (d[j] + TUNING.mean()) * (weights == null ? 1 : weights[j]);
    }
    clearFixedRows(system, d);
    return d;
  }

  /** CG works on a matrix that is symmetric but for its identity rows, if those start right. */
  private static void clearFixedRows(LinearSystem system, double[] d) {
    RowBalance balance = system.scales.balance;
    Permutation numbering = system.operator.numbering();
    for (int row = 0; balance != null && balance.hasFixedRows && row < d.length; row++) {
      if (balance.kinds[row] == RowBalance.FIXED) {
        d[numbering == null ? row : numbering.newOf(row)] = 0;
      }
    }
  }

  private Conditioning finish() {
    run.advance();
    if (!run.hasReachedGoal
        && run.stop != Status.NOT_FINITE
        && !requireNonNull(run.stop).isCalledOff()) {
      // A method that is pushed below the rounding of a null vector can diverge.
      run.restoreBest();
      nullShare = NULL_AT_BEST;
      run.hasReachedGoal = accepts(run.residual) || run.trend.size.euclidean() <= vanished;
    }
    Size gain = run.trend.gain.max(remainder);
    double leftOver = Math.min(1, run.trend.size.scaled());
    if (!run.hasReachedGoal) {
      return Conditioning.probed(Conditioning.Source.FAILED_PROBE, gain, null, leftOver);
    }
    if (!isNull) {
      return Conditioning.of(Conditioning.Source.PROBE, gain, 0);
    }
    return NullVectorChecks.pass(system, d)
        ? Conditioning.probed(Conditioning.Source.PROBE, run.trend.gainWithoutDrift, d.clone(), 0)
        : Conditioning.probed(Conditioning.Source.LOST_IN_ROUNDING, gain, null, 1);
  }

  @Override
  public boolean accepts(Residual residual) {
    Size size = run.trend.size;
    start = run.withoutRounding;
    if (size.euclidean() == 0) {
      return true;
    }
    isNull = isNull(size);
    if (isNull || size.euclidean() > vanished) {
      return isNull;
    }
    remainder = remainder.max(size.times(1 / system.strength(run.residual)));
    if (++samples < ROUNDING_SAMPLES && run.iterations <= samples) {
      vanished = size.euclidean() * TUNING.minMiss();
      return false;
    }
    return true;
  }

  private boolean isNull(Size size) {
    if (system.strength(run.residual) > 16 * system.rounding(size)) {
      return false;
    }
    try (Workspace.Scope scope = system.work.open()) {
      double[] sizes = scope.take(system.operator.rows());
      system.terms.measure(d, sizes);
      // LSQR leaves rounding of one size in all rows. The entries show if that hides light ones.
      if (system.method.isLeastSquares() && system.scales.isExact) {
        return run.residual.plain() <= nullShare * system.vectors.norm(sizes);
      }
      return run.residual.scaled()
          <= nullShare * system.vectors.norm(system.scales.rows.weights, sizes);
    }
  }

  @Override
  public boolean isReached(Residual residual, double margin) {
    Size size = run.trend.size;
    double strength = system.strength(residual);
    boolean isRounding =
        strength <= margin * system.rounding(size) / 2
            && strength < system.strength(start) / TUNING.fall();
    return size.euclidean() <= vanished
        || isRounding
        || residual.shareOf(start) <= TUNING.freshStart();
  }

  /** Expects d to fall as the residual does, and so looks again as soon as it may have vanished. */
  @Override
  public void afterStage(Residual residual) {
    double due = system.strength(residual) * vanished / run.trend.size.euclidean();
    run.trend.mark = Math.max(run.trend.mark, 0.9 * Math.min(due, system.strength(residual)));
  }

  @Override
  public double firstMark() {
    return 1;
  }

  @Override
  public double fall() {
    return TUNING.fall();
  }

  @Override
  public double rounding() {
    return Math.ulp(1.0);
  }
}
