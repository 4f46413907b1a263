package org.sparsetune.internal.direct.factors;

import org.sparsetune.internal.dense.Vectors;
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
      plain = Math.max(plain, Vectors.sizeBits(x[i]));
      scaled = Math.max(scaled, Vectors.sizeBits(x[i] / scales[i]));
    }
    return new Sizes(Double.longBitsToDouble(plain), Double.longBitsToDouble(scaled));
  }

  /** Returns the size of a row's largest entry, once the columns are scaled. */
  public static double largestInRow(SparseRows a, int row, double[] columnScales) {
    int[] column = a.column();
    double[] value = a.value();
    long largest = 0;
    for (int k = a.start()[row], end = a.start()[row + 1]; k != end; k++) {
      largest = Math.max(largest, Vectors.sizeBits(value[k] * columnScales[column[k]]));
    }
    return Double.longBitsToDouble(largest);
  }

  public Sizes max(Sizes other) {
    return new Sizes(Math.max(plain, other.plain), Math.max(scaled, other.scaled));
  }

  /** Returns the larger of the two ratios to a solution's sizes. */
  public double relativeTo(Sizes x) {
    return plain == 0 ? 0 : Math.max(plain / x.plain, scaled / x.scaled);
  }
}
