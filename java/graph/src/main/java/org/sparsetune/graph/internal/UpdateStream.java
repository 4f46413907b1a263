package org.sparsetune.graph.internal;

/** The stream of RandomAccess: word k is X^k modulo X^64 + X^2 + X + 1, over GF(2). */
public final class UpdateStream {
  private UpdateStream() {}

  public static long next(long word) {
    return (word << 1) ^ ((word >> 63) & 7);
  }

  public static long at(long position) {
    long word = 1;
    for (int bit = Long.SIZE - 1 - Long.numberOfLeadingZeros(position); bit >= 0; bit--) {
      word = (position >>> bit & 1) == 0 ? square(word) : next(square(word));
    }
    return word;
  }

  /** Over GF(2) the cross terms cancel, which leaves Horner's rule in X^2. */
  private static long square(long word) {
    long square = 0;
    for (int bit = Long.SIZE - 1; bit >= 0; bit--) {
      square = next(next(square)) ^ (word >>> bit & 1);
    }
    return square;
  }
}
