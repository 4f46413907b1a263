package org.sparsetune.internal.direct;

import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.order.Permutation;

/**
 * How to factorise.
 *
 * @param order the order of the unknowns, or null to have one chosen
 * @param progress hears which share of a factorisation is done, on the caller's thread
 */
public record DirectSettings(
    Kernels backend, int threads, @Nullable Permutation order, DoubleConsumer progress) {
  public DirectSettings(Kernels backend, int threads) {
    this(backend, threads, null, _ -> {});
  }
}
