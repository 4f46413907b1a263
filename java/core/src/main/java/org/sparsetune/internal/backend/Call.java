package org.sparsetune.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.encode.SplitRows;
import org.sparsetune.internal.threads.Crew;
import org.sparsetune.internal.threads.Passes;

/** One multiply's operands and scratch memory. It is reused, so that a call allocates nothing. */
public abstract class Call implements Crew.Job, AutoCloseable {
  private static final double[] NO_ARRAY = {};
  private static final float[] NO_FLOATS = {};

  final Outline outline;
  double alpha;
  double beta;

  // The operands are these arrays, unless the segments are set.
  double[] x = NO_ARRAY;
  double[] y = NO_ARRAY;
  int xOffset;
  int yOffset;
  float[] xFloats = NO_FLOATS;
  float[] yFloats = NO_FLOATS;
  @Nullable MemorySegment xSegment;
  @Nullable MemorySegment ySegment;

  private @Nullable Copies copies;

  private final double[] dots;
  private final Crew.Job runAndDot = this::runAndDot;

  Call(Outline outline) {
    this.outline = outline;

    dots = new double[outline.tasks().size()];
  }

  /** Returns whether the kernels can work on a segment where it lies. */
  abstract boolean takes(MemorySegment segment);

  /** Returns whether the kernels work on floats, and on nothing else. */
  boolean isSingle() {
    return false;
  }

  /** Makes sure of the scratch that a call needs unless alpha is 1 and beta is 0. */
  abstract void prepareScaling();

  abstract double work(int position);

  void runTasks(int first, int count, int threads) {
    Crew.SHARED.run(this, first, count, threads);
  }

  final boolean isScaled() {
    return alpha != 1 || beta != 0;
  }

  /** Multiplies the operands. With {@code dot}, for whole arrays, it returns x times y. */
  final double multiply(double newAlpha, double newBeta, boolean dot) {
    alpha = newAlpha;
    beta = newBeta;
    if (isScaled()) {
      prepareScaling();
    }
    if (outline.packTasks() > 0) {
      runTasks(dots.length, outline.packTasks(), outline.threads());
    }
    double product = 0;
    if (dot) {
      Crew.SHARED.run(runAndDot, 0, dots.length, outline.threads());
      for (double part : dots) {
        product += part;
      }
    } else {
      runTasks(0, dots.length, outline.threads());
    }
    SplitRows splitRows = outline.splitRows();
    for (int g = 0; g < splitRows.groupCount(); g++) {
      SplitRows.Group group = splitRows.group(g);
      for (int i = 0; i < group.count(); i++) {
        int row = splitRows.row(group.first() + i);
        addPieces(group, i, row);
        product += dot ? x[row] * y[row] : 0;
      }
    }
    return product;
  }

  /** The task's rows of y are still in its core's cache. Split rows are 0 so far. */
  private void runAndDot(int task, int member) {
    run(task, member);
    Outline.Rows rows = outline.tasks().get(task);
    dots[task] = Passes.dot(x, y, rows.from(), rows.to());
  }

  private void addPieces(SplitRows.Group group, int i, int row) {
    double sum = 0;
    for (int piece = 0; piece < group.pieces(); piece++) {
      sum += work(group.slot() + piece * group.stride() + i);
    }
    if (isSingle()) {
      yFloats[row] += (float) (alpha * sum);
    } else if (ySegment == null) {
      y[yOffset + row] += alpha * sum;
    } else {
      ySegment.setAtIndex(JAVA_DOUBLE, row, ySegment.getAtIndex(JAVA_DOUBLE, row) + alpha * sum);
    }
  }

  final Copies copies() {
    if (copies == null) {
      copies = new Copies(outline);
    }
    return copies;
  }

  /** Lets go of the caller's vectors. */
  final void forgetOperands() {
    x = NO_ARRAY;
    y = NO_ARRAY;
    xFloats = NO_FLOATS;
    yFloats = NO_FLOATS;
    xSegment = null;
    ySegment = null;
  }

  @Override
  public void close() {}
}
