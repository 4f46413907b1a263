package org.sparsetune.internal.direct;

import org.sparsetune.internal.exec.Status;

/**
 * How a direct solve ended.
 *
 * @param refinements how many corrections followed the first substitution
 * @param residual the 2-norm of b - A x over that of b
 * @param backwardError the largest entry of b - A x over that of x, with rows and columns scaled
 *     alike; or 0 if x was refined as far as doubles allow
 * @param errorEstimate relative and in the maximum norm, in the caller's units or with the columns
 *     scaled alike, whichever is larger
 */
public record DirectVerdict(
    Status status,
    int refinements,
    double residual,
    double backwardError,
    double errorEstimate,
    String note) {
  DirectVerdict(
      Status status, int refinements, double residual, double errorEstimate, String note) {
    this(status, refinements, residual, 0, errorEstimate, note);
  }

  static DirectVerdict failed(Status status, String note) {
    return new DirectVerdict(status, 0, Double.NaN, Double.NaN, note);
  }
}
