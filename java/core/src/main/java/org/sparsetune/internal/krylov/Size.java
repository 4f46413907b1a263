package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;

/**
 * The size of a vector of unknowns, or how much such a vector grows for each unit of a residual.
 *
 * @param plain the largest entry, in the caller's units
 * @param scaled the largest entry, with the columns scaled alike
 * @param euclidean the 2-norm, with the columns scaled alike
 */
record Size(double plain, double scaled, double euclidean) {
  static final Size ZERO = all(0);

  static Size all(double size) {
    return new Size(size, size, size);
  }

  /** Takes each column's norm as a share of the largest, or null if they are alike. */
  static Size of(double[] x, double @Nullable [] units, Vectors vectors) {
    double plain = vectors.largest(null, x);
    return new Size(
        plain, units == null ? plain : vectors.largest(units, x), vectors.norm(units, x));
  }

  Size times(double factor) {
    return new Size(plain * factor, scaled * factor, euclidean * factor);
  }

  Size max(Size other) {
    return new Size(
        Math.max(plain, other.plain),
        Math.max(scaled, other.scaled),
        Math.max(euclidean, other.euclidean));
  }

  Size min(Size other) {
    return new Size(
        Math.min(plain, other.plain),
        Math.min(scaled, other.scaled),
        Math.min(euclidean, other.euclidean));
  }

  /** Returns the larger of the shares that it is of another in the first two measures. */
  double shareOf(Size whole) {
    return Math.max(plain / whole.plain, scaled / whole.scaled);
  }
}
