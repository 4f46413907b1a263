package org.sparsetune.solver;

import java.util.Locale;

/**
 * How a solve ended. If it failed, x holds the best iterate; if it was cancelled, the last.
 *
 * @param residual the 2-norm of b - A x over that of b, computed afresh from x
 * @param note what else there is to say, such as a shift of the preconditioner; or empty
 * @param errorEstimate about how far x is from the nearest solution, relative to x and in the
 *     maximum norm. It is the larger of that distance in your own units and with the columns scaled
 *     alike. It is NaN if it is unknown.
 */
public record SolveResult(
    Outcome outcome, int iterations, double residual, String note, double errorEstimate) {
  /** Makes a result whose error is unknown. */
  public SolveResult(Outcome outcome, int iterations, double residual, String note) {
    this(outcome, iterations, residual, note, Double.NaN);
  }

  public boolean converged() {
    return outcome == Outcome.CONVERGED || outcome == Outcome.ZERO_RIGHT_HAND_SIDE;
  }

  /**
   * Returns this result if it converged.
   *
   * @throws ArithmeticException if it did not
   */
  public SolveResult orThrow() {
    if (!converged()) {
      throw new ArithmeticException(toString());
    }
    return this;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s after %d iterations, residual %.3g%s%s",
        converged() ? outcome : "not converged: " + outcome,
        iterations,
        residual,
        Double.isFinite(errorEstimate)
            ? String.format(Locale.ROOT, ", estimated error %.1e", errorEstimate)
            : "",
        note.isEmpty() ? "" : "; " + note);
  }
}
