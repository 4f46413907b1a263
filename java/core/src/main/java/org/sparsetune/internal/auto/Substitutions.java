package org.sparsetune.internal.auto;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.direct.DirectVerdict;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.Singularity;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.precond.CompleteFactors;

/**
 * Solves the right-hand sides of one call by substitution alone, as the direct solver does. Several
 * go through the factors together, which reads those only once.
 */
final class Substitutions implements AutoCloseable {
  private static final int MAX_TOGETHER = 16;

  /** A backward error up to this is the rounding of long rows. */
  private static final double ROUNDING = 256 * Math.ulp(1.0);

  /** A solution, or the best fit where there is none, and the verdict on it. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Solved(double[] x, Verdict verdict) {}

  private final double[][] b;
  private final Workspace.Scope scope;
  private final List<double[]> x = new ArrayList<>();
  private @Nullable CompleteFactors solvedWith;
  private List<DirectVerdict> verdicts = List.of();
  private int first;

  Substitutions(double[][] b, Workspace work) {
    this.b = b;
    scope = work.open();
  }

  /**
   * Returns the solution for b[k], or null if it is in any doubt and iteration must judge it.
   *
   * @param hasGuess whether the caller's x should choose among many solutions
   */
  @Nullable Solved solve(int k, CompleteFactors factors, Controls controls, boolean hasGuess) {
    if (!factors.equals(solvedWith) || k >= first + verdicts.size()) {
      solveFrom(k, factors);
    }
    DirectVerdict found = verdicts.get(k - first);
    boolean meetsTolerance = found.residual() <= controls.tolerance();
    boolean isSure =
        switch (found.status()) {
          case CONVERGED ->
              (meetsTolerance || found.backwardError() <= ROUNDING)
                  && !(hasGuess && factors.isSingular());
          case SINGULAR -> !meetsTolerance && controls.absoluteTolerance() == 0;
          default -> false;
        };
    if (!isSure) {
      return null;
    }
    boolean isSingular = found.status() == Status.SINGULAR;
    Verdict verdict =
        new Verdict(
            found.status(),
            1,
            found.residual(),
            isSingular
                ? describeFreeMotion(factors.factors())
                : meetsTolerance ? "" : Verdict.AT_ROUNDING,
            found.errorEstimate(),
            Verdict.Remedy.NONE);
    return new Solved(x.get(k - first), isSingular ? verdict : verdict.noting(found.note()));
  }

  private static String describeFreeMotion(Factorisation factors) {
    double[] scales = factors.columnScales();
    double[] weights = Arrays.stream(factors.freeUnknowns()).mapToDouble(i -> scales[i]).toArray();
    double[] moves = factors.nullVector(weights, /* transposed= */ false);
    Arrays.setAll(moves, i -> Math.abs(moves[i]));
    return Singularity.describe(moves);
  }

  private void solveFrom(int k, CompleteFactors factors) {
    int count = Math.min(MAX_TOGETHER, b.length - k);
    while (x.size() < count) {
      x.add(scope.take(b[k].length));
    }
    double[][] loads = Arrays.copyOfRange(b, k, k + count);
    verdicts = factors.solveAndJudge(loads, x.subList(0, count).toArray(new double[0][]));
    solvedWith = factors;
    first = k;
  }

  @Override
  public void close() {
    scope.close();
  }
}
