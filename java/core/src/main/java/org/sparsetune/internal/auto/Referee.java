package org.sparsetune.internal.auto;

import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.krylov.Controls;
import org.sparsetune.internal.krylov.Verdict;

/** Follows one trial. The caller's listener hears its iterations counted on from earlier trials. */
final class Referee implements Controls.Listener {
  /** Hears of each iteration, and returns whether to end the trial in favour of another method. */
  interface Rule {
    Rule NONE = (_, _) -> false;

    boolean ends(int iteration, double residual);
  }

  final Controls trial;

  /** The iterations so far, with those of the earlier trials. */
  int heard;

  private final Controls.Listener caller;
  private final int earlier;
  private final Rule rule;
  private boolean hasEnded;

  Referee(Controls controls, double tolerance, int earlier, int budget, Rule rule) {
    this.earlier = earlier;
    this.rule = rule;
    heard = earlier;
    caller = controls.listener();
    trial = controls.forTrial(tolerance, earlier, budget, this);
  }

  @Override
  public boolean proceed(int iteration, double residual) {
    heard = Math.max(heard, earlier + iteration);
    if (!caller.proceed(earlier + iteration, residual)) {
      return false;
    }
    hasEnded = hasEnded || rule.ends(iteration, residual);
    return !hasEnded;
  }

  /** Returns whether a verdict says only that the rule ended the trial. */
  boolean caused(Verdict verdict) {
    return hasEnded && verdict.status() == Status.CANCELLED;
  }
}
