package org.sparsetune.layout.internal.place;

import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Range;

/**
 * Cuts a range of indices into one block for each bank. Index i has the position {@code sign * i +
 * shift}, from 0.
 */
public record Strip(int sign, long shift, long block) {
  public static Strip even(Range range, int banks) {
    return new Strip(1, -range.low(), Math.max(1, Math.ceilDiv(range.length(), banks)));
  }

  public long position(long index) {
    return sign * index + shift;
  }

  public Affine position(Affine index) {
    return index.times(sign).plus(shift);
  }

  public Affine index(Affine position) {
    return position.plus(-shift).times(sign);
  }

  /** Returns the indices of a bank's block. */
  public Range indices(long bank) {
    long edge = sign * (bank * block - shift);
    return sign > 0 ? new Range(edge, edge + block - 1) : new Range(edge - block + 1, edge);
  }
}
