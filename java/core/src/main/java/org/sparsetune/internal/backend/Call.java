package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.threads.Crew;

/** One multiply's operands and scratch memory. It is reused, so that a call allocates nothing. */
public abstract class Call implements Crew.Job, AutoCloseable {
  private static final double[] NO_ARRAY = {};

  double alpha;
  double beta;

  // The operands are these arrays, unless the segments are set.
  double[] x = NO_ARRAY;
  double[] y = NO_ARRAY;
  int xOffset;
  int yOffset;
  @Nullable MemorySegment xSegment;
  @Nullable MemorySegment ySegment;

  double[] xCopy = NO_ARRAY;
  double[] yCopy = NO_ARRAY;

  /** Returns whether the kernels can work on a segment where it lies. */
  abstract boolean takes(MemorySegment segment);

  /** Makes sure of the scratch that a call needs unless alpha is 1 and beta is 0. */
  abstract void prepareScaling();

  abstract double work(int position);

  void runTasks(int first, int count, int threads) {
    Crew.SHARED.run(this, first, count, threads);
  }

  final boolean isScaled() {
    return alpha != 1 || beta != 0;
  }

  final void addToY(int row, double amount) {
    if (ySegment == null) {
      y[yOffset + row] += amount;
    } else {
      ySegment.setAtIndex(JAVA_DOUBLE, row, ySegment.getAtIndex(JAVA_DOUBLE, row) + amount);
    }
  }

  /** Lets go of the caller's vectors. */
  final void forgetOperands() {
    x = NO_ARRAY;
    y = NO_ARRAY;
    xSegment = null;
    ySegment = null;
  }

  @Override
  public void close() {}
}
