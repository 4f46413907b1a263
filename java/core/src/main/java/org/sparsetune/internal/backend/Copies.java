package org.sparsetune.internal.backend;

import org.sparsetune.internal.threads.Passes;

/** A call's own x and y, for operands that the kernels cannot work on where they lie. */
final class Copies {
  private static final float[] NO_FLOATS = {};

  final double[] x;
  final double[] y;

  // The passes are made once and take their arguments from fields, so a call allocates nothing.
  private final Passes passes;
  private final Passes.Pass widen = this::widen;
  private final Passes.Pass narrow = this::narrow;
  private float[] floats = NO_FLOATS;
  private double beta;

  Copies(Outline outline) {
    x = new double[outline.cols()];
    y = new double[outline.rows()];
    passes = new Passes(outline.threads());
  }

  void readX(float[] source) {
    runOn(source, widen);
  }

  /** Sets target = y + factor target. */
  void writeY(float[] target, double factor) {
    beta = factor;
    runOn(target, narrow);
  }

  private void runOn(float[] vector, Passes.Pass pass) {
    floats = vector;
    passes.run(vector.length, pass);
    floats = NO_FLOATS;
  }

  private double widen(int from, int to) {
    float[] source = floats;
    for (int i = from; i < to; i++) {
      x[i] = source[i];
    }
    return 0;
  }

  private double narrow(int from, int to) {
    float[] target = floats;
    double factor = beta;
    for (int i = from; i < to && factor != 0; i++) {
      y[i] += factor * target[i];
    }
    for (int i = from; i < to; i++) {
      target[i] = (float) y[i];
    }
    return 0;
  }
}
