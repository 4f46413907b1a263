package org.sparsetune.internal.sweep;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.dense.Precision;

/** A vector in the order and the precision of some sweeps, padded to whole slices. */
public final class SweepVector {
  /** Stands for an operand that is left out. */
  public static final SweepVector NONE = new SweepVector();

  /** Empty unless it has that precision. */
  final double[] doubles;

  private final float[] floats;
  final MemorySegment segment;

  private SweepVector() {
    doubles = new double[0];
    floats = new float[0];
    segment = MemorySegment.NULL;
  }

  public SweepVector(int length, Precision precision) {
    int padded = SweepOrder.wholeSlices(length);
    doubles = new double[precision == Precision.DOUBLE ? padded : 0];
    floats = new float[padded - doubles.length];
    segment = floats.length > 0 ? MemorySegment.ofArray(floats) : MemorySegment.ofArray(doubles);
  }

  public double get(int i) {
    return floats.length > 0 ? floats[i] : doubles[i];
  }

  public void set(int i, double value) {
    if (floats.length > 0) {
      floats[i] = (float) value;
    } else {
      doubles[i] = value;
    }
  }

  /** Multiplies each entry in a range by that of another vector. */
  public void multiplyBy(SweepVector other, int from, int to) {
    for (int i = from; i < to; i++) {
      set(i, get(i) * other.get(i));
    }
  }

  /** Sets entry i to factor × scale[i] × source[index[i]] in a range, and sums their sizes. */
  double gather(double factor, double[] scale, double[] source, int[] index, int from, int to) {
    double sizes = 0;
    for (int i = from; i < to; i++) {
      double value = factor * (scale[i] * source[index[i]]);
      sizes += Math.abs(value);
      set(i, value);
    }
    return sizes;
  }

  /** Sets target[index[i]] to factor × scale[i] × entry i, in a range. */
  void scatter(double factor, double[] scale, double[] target, int[] index, int from, int to) {
    for (int i = from; i < to; i++) {
      target[index[i]] = factor * get(i) * scale[i];
    }
  }
}
