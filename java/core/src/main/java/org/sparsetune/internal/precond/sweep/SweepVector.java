package org.sparsetune.internal.precond.sweep;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.dense.Precision;

/**
 * A vector in the order and the precision of some sweeps, padded to whole slices. A wide one holds
 * eight vectors, interleaved, and only the C kernel takes it.
 */
public final class SweepVector {
  /** Stands for an operand that is left out. */
  public static final SweepVector NONE = new SweepVector();

  public static final int WIDE = SweepOrder.HEIGHT;

  /** How many vectors it holds: 1 or {@link #WIDE}. */
  public final int width;

  /** Empty unless it has that precision. */
  final double[] doubles;

  private final float[] floats;
  final MemorySegment segment;

  private SweepVector() {
    width = 1;
    doubles = new double[0];
    floats = new float[0];
    segment = MemorySegment.NULL;
  }

  public SweepVector(int length, Precision precision) {
    this(length, 1, precision);
  }

  public SweepVector(int length, int width, Precision precision) {
    this.width = width;
    int padded = Math.multiplyExact(SweepOrder.wholeSlices(length), width);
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

  /** Multiplies each row in a range by that of a single vector. */
  public void multiplyBy(SweepVector other, int from, int to) {
    int shift = Integer.numberOfTrailingZeros(width);
    for (int i = from << shift; i < to << shift; i++) {
      set(i, get(i) * other.get(i >> shift));
    }
  }

  /**
   * Sets a lane's entry i to factor × scale[i] × source[index[i]] in a range, and sums their sizes.
   */
  double gather(
      int lane, double factor, double[] scale, double[] source, int[] index, int from, int to) {
    double sizes = 0;
    for (int i = from; i < to; i++) {
      double value = factor * (scale[i] * source[index[i]]);
      sizes += Math.abs(value);
      set(i * width + lane, value);
    }
    return sizes;
  }

  /** Sets target[index[i]] to factor × scale[i] × a lane's entry i, in a range. */
  void scatter(
      int lane, double factor, double[] scale, double[] target, int[] index, int from, int to) {
    for (int i = from; i < to; i++) {
      target[index[i]] = factor * get(i * width + lane) * scale[i];
    }
  }
}
