package org.sparsetune.internal.precond.sweep;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;

/**
 * The symbolic phase of incomplete factors: their order, which is kept for new values on the same
 * pattern.
 */
public final class KeptOrder {
  private final SweepOrder.Kind kind;
  private WeakReference<@Nullable Pattern> pattern = new WeakReference<>(null);
  private @Nullable SweepOrder order;

  public KeptOrder(SweepOrder.Kind kind) {
    this.kind = kind;
  }

  /** Takes a matrix, and the same in a numbering that must not change while its pattern stays. */
  public synchronized SweepOrder of(Csr given, CompressedRows renumbered, int threads) {
    if (order == null || !isFor(given)) {
      order = SweepOrder.forFactors(renumbered, kind, threads);
      pattern = new WeakReference<>(given.pattern());
    }
    return order;
  }

  public synchronized boolean isFor(Csr given) {
    return pattern.refersTo(given.pattern());
  }
}
