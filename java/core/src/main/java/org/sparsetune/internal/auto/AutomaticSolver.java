package org.sparsetune.internal.auto;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.auto.AutoTuning.TUNING;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.Verdict;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.saddle.SaddleSplit;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Solves with a square matrix by whatever method a {@link Search} finds, and keeps that method and
 * its preconditioner for the next solve. For new values it decides how much of them still serves.
 */
public final class AutomaticSolver implements AutomaticChoice {

  private final Resources resources;
  private final KrylovSolver krylov;
  final PreparedStep prepared;
  final SolveHistory history = new SolveHistory();
  TunedOperator matrix;
  private @Nullable DirectOption direct;
  private @Nullable NearNullVectors modes;
  private @Nullable FallbackChain chain;

  private boolean hasNewValues;
  private boolean isChainStale;

  public AutomaticSolver(TunedOperator matrix, Resources resources) {
    this.matrix = matrix;
    this.resources = resources;
    krylov = new KrylovSolver(matrix, matrix.threads(), DirectOption.METHOD);
    prepared = new PreparedStep(krylov);
  }

  /**
   * Takes a tuned matrix. It keeps its choice, as suits new values, unless it is told to forget.
   */
  @Override
  public void setOperator(Operator next, int threads) {
    hasNewValues |= !next.equals(matrix);
    matrix = (TunedOperator) next;
    krylov.setOperator(next, threads);
  }

  /** Returns the unknowns other than a saddle point's constraints. */
  public int primalUnknowns() {
    return matrix.rows() - new SaddleSplit(matrix.diagonal()).constraints();
  }

  public void setNearNullVectors(NearNullVectors given) {
    modes = given;
    forget();
  }

  /** Hears how many solves will come for each set of values. */
  public void expectSolves(long count) {
    history.expectedSolves = count;
  }

  @Override
  public void forget() {
    chain = null;
    direct = null;
    history.forget();
    prepared.drop();
  }

  @Override
  public String findings() {
    return chain == null
        ? ""
        : chain.properties.describe()
            + "; "
            + history.reason
            + (prepared.hasFloats() ? ", and floats are precise enough for them" : "");
  }

  public @Nullable ApproximateInverse preconditioner() {
    return prepared.preconditioner;
  }

  @Override
  public void close() {
    forget();
    krylov.close();
  }

  @Override
  public List<Verdict> solve(double[][] b, double[][] x, Controls controls, List<Trial> log) {
    List<Verdict> verdicts = new ArrayList<>();
    try (Substitutions substitutions = new Substitutions(b, krylov.workspace())) {
      for (int k = 0; k < b.length; k++) {
        Trials trials = new Trials(krylov, b[k], x[k], controls, log);
        if (Verdict.isTrivial(krylov.vectors().norm(b[k]))) {
          verdicts.add(trials.run(0, Referee.Rule.NONE, controls.tolerance()));
          continue;
        }
        try (DirectOption factors = direct()) {
          if (hasNewValues) {
            takeNewValues(factors);
          }
          new Search(this, trials, factors, substitutions, k, history.solvesToCome(b.length - k))
              .run();
        }
        history.solves++;
        verdicts.add(trials.finish());
      }
    }
    return verdicts;
  }

  private DirectOption direct() {
    if (direct == null) {
      direct = new DirectOption(matrix, judgedChain().properties.sample(), resources);
    }
    return direct;
  }

  FallbackChain judgedChain() {
    if (chain == null || isChainStale) {
      chain = new FallbackChain(MatrixProperties.of(matrix, modes), resources);
      isChainStale = false;
    }
    return chain;
  }

  FallbackChain confirmedChain() {
    FallbackChain judged = judgedChain();
    if (!judged.properties.isConfirmed()) {
      judged = new FallbackChain(judged.properties.confirmed(matrix), resources);
      chain = judged;
    }
    return judged;
  }

  private void takeNewValues(DirectOption direct) {
    hasNewValues = false;
    isChainStale = true;
    history.hearOfNewValues();
    if (!direct.step.equals(history.known)) {
      prepared.lags =
          history.known != null
              && prepared.preconditioner != null
              && prepared.preconditioner.adapts(matrix);
      if (!prepared.lags) {
        prepared.drop();
      }
      return;
    }
    // One odd matrix among many may have sent it to the factors.
    MatrixProperties before = requireNonNull(chain).properties;
    boolean mayIterate = history.workOfUpdate > 0 && direct.updateWork() > history.workOfUpdate;
    if (!judgedChain().properties.isLike(before) || (mayIterate && history.iteration.isDue())) {
      history.known = null;
      prepared.drop();
    } else if (history.expectedSolves == 1
        && direct.iterationsWorthOldFactors() >= TUNING.oldFactorIterations()
        && history.oldFactors.isDue()) {
      prepared.lags = true;
    } else {
      prepared.refactorise(matrix, direct.precisionFor(history.solvesToCome(1)));
    }
  }
}
