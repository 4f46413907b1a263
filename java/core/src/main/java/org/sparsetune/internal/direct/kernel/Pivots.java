package org.sparsetune.internal.direct.kernel;

/**
 * The pivots of one front, as the kernels read them. Each is its size times its sign, which is a
 * complex number of size 1 if the front is complex.
 */
public final class Pivots {
  public static final Pivots NONE = new Pivots(0, 1);

  /**
   * First each pivot if it must be real, and else its size. Both parts of each complex front's
   * signs follow.
   */
  public final double[] values;

  public final int count;

  public Pivots(int count, int planes) {
    this.count = count;
    values = new double[planes == 1 ? count : 3 * count];
  }

  /** Returns one plane of a pivot's sign. */
  public double sign(int pivot, int plane) {
    if (values.length > count) {
      return values[count + 2 * pivot + plane];
    }
    return plane == 0 ? Math.copySign(1, values[pivot]) : 0;
  }

  /** Takes the pivot's parts. Only those of the type {@link EntryType#COMPLEX} are not real. */
  public void set(int pivot, EntryType type, double re, double im) {
    boolean isReal = type != EntryType.COMPLEX || (re == 0 && im == 0);
    values[pivot] = isReal ? re : Math.sqrt(re * re + im * im);
    if (values.length > count) {
      values[count + 2 * pivot] = isReal ? Math.copySign(1, re) : re / values[pivot];
      values[count + 2 * pivot + 1] = isReal ? 0 : im / values[pivot];
    }
  }
}
