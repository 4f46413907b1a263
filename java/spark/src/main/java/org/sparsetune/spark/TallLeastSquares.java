package org.sparsetune.spark;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.sparsetune.solver.SolveListener;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.spark.internal.fit.FitSettings;
import org.sparsetune.spark.internal.fit.LeastSquares;
import org.sparsetune.spark.internal.tall.NormalEquations;

/**
 * Minimises ‖b - A x‖² + λ² ‖x‖² for a {@link TallMatrix} and its labels b, with at most one job
 * for each iteration. The setters change it.
 *
 * <p>A fit has converged when its residual meets the {@link #tolerance}, and the estimate of its
 * relative error is under 1e-3. If rounding keeps the error above that, the outcome is {@code
 * ILL_CONDITIONED}. If several x fit equally well, a solve from zero returns the shortest.
 */
public final class TallLeastSquares {
  private final NormalEquations equations;
  private double damping;
  private double tolerance = FitSettings.DEFAULT_TOLERANCE;
  private int maxIterations;
  private boolean scalesColumns;
  private boolean hasIntercept;
  private SolveListener listener = (_, _) -> true;

  TallLeastSquares(NormalEquations equations) {
    this.equations = equations;
    maxIterations = Math.clamp(10L * equations.size.cols(), 1000, 100_000);
  }

  private static double checked(double value, String name) {
    if (!(value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(name + " must be finite and at least 0, but is " + value);
    }
    return value;
  }

  /**
   * Sets whether a constant c is fitted too, so that A x + c is nearest to b. It is one more entry
   * at the end of x, and is never damped. The residual is then relative to b without its mean.
   */
  public synchronized TallLeastSquares intercept(boolean isOn) {
    hasIntercept = isOn;
    return this;
  }

  /** Sets λ, as ridge regression does. The default is 0. */
  public synchronized TallLeastSquares damping(double lambda) {
    damping = checked(lambda, "the damping");
    return this;
  }

  /**
   * Sets how nearly the residual must be orthogonal to each column, as the cosine of their angle. A
   * solve has also converged if the residual is this share of b. The default is 1e-8, and a looser
   * one loosens the bound on the error in proportion.
   */
  public synchronized TallLeastSquares tolerance(double relative) {
    tolerance = checked(relative, "the tolerance");
    return this;
  }

  /** Sets the iteration limit. The default is 10 for each column, within 1,000 to 100,000. */
  public synchronized TallLeastSquares maxIterations(int limit) {
    maxIterations = (int) checked(limit, "the iteration limit");
    return this;
  }

  /**
   * Sets whether, among equally good fits, x may be the shortest in columns scaled to the norm 1,
   * which is quicker to find. By default it is the shortest in your own units.
   */
  public synchronized TallLeastSquares columnScaling(boolean isOn) {
    scalesColumns = isOn;
    return this;
  }

  /**
   * Sets who hears of each iteration, with the scaled gradient over ‖b‖, and may cancel the solve.
   */
  public synchronized TallLeastSquares listener(SolveListener progress) {
    listener = requireNonNull(progress, "listener");
    return this;
  }

  /**
   * Improves x, which holds the starting guess. The result's residual is ‖b - A x‖ / ‖b‖. Check the
   * result, or call {@link SolveResult#orThrow}.
   */
  public synchronized SolveResult solve(double[] x) {
    int cols = equations.size.cols();
    if (x.length != (hasIntercept ? cols + 1 : cols)) {
      throw new IllegalArgumentException(
          "x has %d entries, but the matrix has %d columns%s"
              .formatted(x.length, cols, hasIntercept ? ", and the intercept needs one more" : ""));
    }
    FitSettings settings =
        new FitSettings(damping, tolerance, maxIterations, scalesColumns, listener);
    if (!hasIntercept) {
      return LeastSquares.solve(equations, settings, x);
    }
    NormalEquations centred = equations.centred();
    double[] slopes = Arrays.copyOf(x, cols);
    SolveResult result = LeastSquares.solve(centred, settings, slopes);
    System.arraycopy(slopes, 0, x, 0, cols);
    x[cols] = centred.intercept(slopes);
    return result;
  }
}
