package org.sparsetune.internal.krylov;

import java.util.Arrays;
import org.sparsetune.internal.exec.Status;

/** How a solve ended. The public {@code SolveResult} explains the parts. */
public record Verdict(
    Status status,
    int iterations,
    double residual,
    String note,
    double errorEstimate,
    Remedy remedy) {
  public static final String IS_FIT = "x is a least-squares solution";
  public static final String AT_ROUNDING = "the residual is down to rounding";

  /** What might end the solve differently. */
  public enum Remedy {
    NONE,
    OTHER_METHOD,
    /** The run was given up only for being slow. */
    PATIENCE
  }

  /** Returns the verdict on a b that is zero or not finite, and sets x for the former. */
  static Verdict ofTrivial(double bNorm, double[] x) {
    if (bNorm != 0) {
      return new Verdict(Status.NOT_FINITE, 0, Double.NaN, "", Double.NaN, Remedy.NONE);
    }
    Arrays.fill(x, 0);
    return new Verdict(Status.ZERO_RIGHT_HAND_SIDE, 0, 0, "", 0, Remedy.NONE);
  }

  public static boolean isTrivial(double bNorm) {
    return bNorm == 0 || !Double.isFinite(bNorm);
  }

  public boolean converged() {
    return status == Status.CONVERGED || status == Status.ZERO_RIGHT_HAND_SIDE;
  }

  public Verdict withIterations(int count) {
    return new Verdict(status, count, residual, note, errorEstimate, remedy);
  }

  /** Returns the verdict on a run that was ended because another method would be quicker. */
  public Verdict asTooSlow() {
    return new Verdict(
        Status.STAGNATED, iterations, residual, Run.TOO_SLOW, errorEstimate, Remedy.PATIENCE);
  }

  public Verdict withStatus(Status next) {
    return new Verdict(next, iterations, residual, note, errorEstimate, remedy);
  }

  Verdict withErrorEstimate(double error) {
    return new Verdict(status, iterations, residual, note, error, remedy);
  }

  Verdict withResidual(double relative) {
    return new Verdict(status, iterations, relative, note, errorEstimate, remedy);
  }

  /** Puts a remark after the note, unless the note has it already. */
  public Verdict noting(String remark) {
    String both = note.contains(remark) ? note : note.isEmpty() ? remark : note + "; " + remark;
    return new Verdict(status, iterations, residual, both, errorEstimate, remedy);
  }
}
