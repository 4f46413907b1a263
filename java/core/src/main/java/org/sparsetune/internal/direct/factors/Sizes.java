package org.sparsetune.internal.direct.factors;

import org.sparsetune.internal.matrix.SparseRows;

/**
 * The largest entry of a vector of unknowns, in the caller's units and with the columns scaled
 * alike. Either is NaN if an entry is.
 */
public record Sizes(double plain, double scaled) {
  public static Sizes of(double[] x, double[] scales) {
    return of(x, scales, 0, x.length);
  }

  public static Sizes of(double[] x, double[] scales, int from, int to) {
    long plain = 0;
    long scaled = 0;
    for (int i = from; i < to; i++) {
      plain = Math.max(plain, bits(x[i]));
      scaled = Math.max(scaled, bits(x[i] / scales[i]));
    }
    return new Sizes(Double.longBitsToDouble(plain), Double.longBitsToDouble(scaled));
  }

  /** Returns the size of the largest of some values. */
  public static double largest(double[] values, int from, int to) {
    long largest = 0;
    for (int k = from; k < to; k++) {
      largest = Math.max(largest, bits(values[k]));
    }
    return Double.longBitsToDouble(largest);
  }

  /** Returns the size of a row's largest entry, once the columns are scaled. */
  public static double largestInRow(SparseRows a, int row, double[] columnScales) {
    int[] column = a.column();
    double[] value = a.value();
    long largest = 0;
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      largest = Math.max(largest, bits(value[k] * columnScales[column[k]]));
    }
    return Double.longBitsToDouble(largest);
  }

  /** Returns where the entry of the largest size is. */
  public static int largestAt(double[] x) {
    int at = 0;
    for (int i = 1; i < x.length; i++) {
      at = Math.abs(x[i]) > Math.abs(x[at]) ? i : at;
    }
    return at;
  }

  /** Returns bits that are ordered as sizes are, with NaN last, and compare without a branch. */
  public static long bits(double value) {
    return Double.doubleToRawLongBits(value) & Long.MAX_VALUE;
  }

  public Sizes max(Sizes other) {
    return new Sizes(Math.max(plain, other.plain), Math.max(scaled, other.scaled));
  }

  /** Returns the larger of the two ratios to a solution's sizes. */
  public double relativeTo(Sizes x) {
    return plain == 0 ? 0 : Math.max(plain / x.plain, scaled / x.scaled);
  }
}
