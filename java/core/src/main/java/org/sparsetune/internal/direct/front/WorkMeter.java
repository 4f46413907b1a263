package org.sparsetune.internal.direct.front;

import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.DoubleConsumer;
import org.sparsetune.internal.direct.kernel.Region;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Follows one factorisation. Any thread adds its work and looks for an interrupt, but only the
 * caller's thread reports.
 */
final class WorkMeter {
  private static final double STEP = 0.01;

  /** Less work is over too soon to be worth counting. */
  private static final double MIN_FLOPS = 1e5;

  private final Thread caller = Thread.currentThread();
  private final DoubleConsumer listener;
  private final double expectedFlops;
  private final DoubleAdder flops = new DoubleAdder();
  private double reported;

  /** Takes the arithmetic of one side. */
  WorkMeter(double expectedFlops, DoubleConsumer listener) {
    this.expectedFlops = expectedFlops;
    this.listener = listener;
  }

  void checkInterrupt() {
    Interruption.check(caller);
  }

  /** Counts the update of a tile by some columns. */
  void add(Region tile, int depth) {
    checkInterrupt();
    double columns = tile.columnTo() - tile.columnFrom();
    double overDiagonal = Math.max(0, tile.columnTo() - tile.rowFrom());
    double work =
        (2 * columns * (tile.rowTo() - tile.rowFrom()) - overDiagonal * overDiagonal) * depth;
    if (work >= MIN_FLOPS) {
      flops.add(work);
      if (Thread.currentThread().equals(caller)) {
        report(Math.min(flops.sum() / expectedFlops, 1 - STEP));
      }
    }
  }

  private void report(double share) {
    if (share >= reported + STEP) {
      reported = share;
      listener.accept(share);
    }
  }
}
