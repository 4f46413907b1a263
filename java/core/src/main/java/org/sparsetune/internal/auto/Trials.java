package org.sparsetune.internal.auto;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.SystemSolver;
import org.sparsetune.internal.krylov.Verdict;

/**
 * The trials of one solve. The best one's x is kept. A trial goes on from there if an earlier
 * method was only too slow or broke down, and otherwise starts from the caller's guess.
 */
final class Trials {
  private static final double MAX_START_RESIDUAL = 0.1;

  final Controls controls;

  private final KrylovSolver krylov;
  private final double[] b;
  private final double[] x;
  private final List<SystemSolver.Trial> log;

  /** A copy of the caller's x, unless that was zero. */
  private final double @Nullable [] guess;

  private int iterations;
  private boolean wasEnded;
  private boolean wasInterrupted;
  private @Nullable Verdict best;

  /** Null while x holds the best iterate. */
  private double @Nullable [] bestX;

  Trials(
      KrylovSolver krylov,
      double[] b,
      double[] x,
      Controls controls,
      List<SystemSolver.Trial> log) {
    this.krylov = krylov;
    this.b = b;
    this.x = x;
    this.controls = controls;
    this.log = log;
    guess = krylov.vectors().norm(x) == 0 ? null : x.clone();
  }

  boolean isFirst() {
    return best == null;
  }

  boolean hasReachedLimit() {
    return controls.areUsedUp(iterations);
  }

  /** Returns whether the best trial found the matrix singular, but could not prove that. */
  boolean suspectsSingularity() {
    return best != null && best.status() == Status.SINGULAR;
  }

  /** Returns whether the referee ended the last trial. */
  boolean wasEnded() {
    return wasEnded;
  }

  /** Runs the solver's present method, and gives it up if it needs far more than its budget. */
  Verdict run(int budget, Referee.Rule rule, double tolerance) {
    if (best != null) {
      bestX = bestX == null ? x.clone() : bestX;
      if (isSoundStart(best)) {
        krylov.vectors().scale(1, bestX, x);
      } else if (guess == null) {
        Arrays.fill(x, 0);
      } else {
        krylov.vectors().scale(1, guess, x);
      }
    }
    Referee referee = new Referee(controls, tolerance, iterations, budget, rule);
    Verdict verdict = krylov.solve(b, x, referee.trial);
    wasEnded = referee.caused(verdict);
    verdict = wasEnded ? verdict.asTooSlow() : verdict;
    wasInterrupted = verdict.status() == Status.INTERRUPTED;
    return record(krylov.trial(verdict));
  }

  /** On a singular matrix x may have drifted, and with a large residual it is worth nothing. */
  private static boolean isSoundStart(Verdict verdict) {
    return rank(verdict) == 0 && verdict.residual() < MAX_START_RESIDUAL;
  }

  boolean hasGuess() {
    return guess != null;
  }

  /** Takes over a solution that substitution found. It counts as one iteration. */
  Verdict accept(Substitutions.Solved solved) {
    krylov.vectors().scale(1, solved.x(), x);
    wasEnded = false;
    controls.listener().proceed(iterations + 1, solved.verdict().residual());
    return record(new SystemSolver.Trial("direct", "none", solved.verdict()));
  }

  private Verdict record(SystemSolver.Trial trial) {
    Verdict verdict = trial.verdict();
    log.add(trial);
    iterations += verdict.iterations();
    if (best == null || beats(verdict, best)) {
      best = verdict;
      bestX = null;
    }
    return verdict;
  }

  private static boolean beats(Verdict next, Verdict best) {
    if (next.remedy() == Verdict.Remedy.NONE) {
      // A trial that was interrupted before it began has only the guess to show.
      return next.status() != Status.INTERRUPTED || !(best.residual() < next.residual());
    }
    if (rank(next) != rank(best)) {
      return rank(next) > rank(best);
    }
    return next.status() == Status.ILL_CONDITIONED
        ? next.errorEstimate() < best.errorEstimate()
        : best.iterations() == 0 || Double.compare(next.residual(), best.residual()) < 0;
  }

  /** A verdict on the system says more than one on a method. */
  private static int rank(Verdict verdict) {
    return switch (verdict.status()) {
      case ILL_CONDITIONED -> 2;
      case SINGULAR -> 1;
      default -> 0;
    };
  }

  /** Puts the best iterate in x, and returns the verdict on it. */
  Verdict finish() {
    if (bestX != null) {
      krylov.vectors().scale(1, bestX, x);
    }
    Verdict found = requireNonNull(best).withIterations(iterations);
    return wasInterrupted ? found.withStatus(Status.INTERRUPTED) : found;
  }
}
