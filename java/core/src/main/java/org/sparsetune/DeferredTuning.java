package org.sparsetune;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.SmallCsr;
import org.sparsetune.internal.runtime.ColdStart;
import org.sparsetune.internal.tune.TunedMatrix;

/**
 * A small matrix's plan during the {@link ColdStart}. It multiplies in plain Java, and tunes when
 * that ends or anything else is asked of it. The tuned plan sums in the same order.
 */
final class DeferredTuning {
  final SmallCsr matrix;
  final Options options;
  private volatile boolean waits = true;
  private volatile @Nullable TunedMatrix tuned;

  DeferredTuning(SmallCsr matrix, Options options) {
    this.matrix = matrix;
    this.options = options;
  }

  /** Returns whether it is neither tuned nor closed. */
  boolean waits() {
    return waits;
  }

  /** Sets y = A x, or returns false to leave the call, and any error, to the tuned plan. */
  @SuppressWarnings("ReferenceEquality") // only one array can overlap itself
  boolean tryMultiply(double @Nullable [] x, double @Nullable [] y) {
    if (!waits || !ColdStart.isOn() || x == null || y == null || x == y) {
      return false;
    }
    if (x.length != matrix.cols || y.length != matrix.rows) {
      return false;
    }
    matrix.multiply(x, y);
    ColdStart.spend((long) matrix.nonzeros() + matrix.rows);
    return true;
  }

  TunedMatrix tuned() {
    TunedMatrix made = tuned;
    return made != null ? made : tune();
  }

  private synchronized TunedMatrix tune() {
    TunedMatrix made = tuned;
    if (made == null) {
      try (CsrMatrix own = new CsrMatrix(matrix)) {
        made = own.tune(options, Precision.DOUBLE);
      }
      if (!waits) {
        made.close(); // a closed plan still explains itself
      }
      tuned = made;
      waits = false;
    }
    return made;
  }

  synchronized void close() {
    waits = false;
    if (tuned != null) {
      tuned.close();
    }
  }
}
