package org.sparsetune.layout;

/**
 * Cuts a range of indices into one block for each bank. Index i has the position {@code sign * i +
 * shift}, from 0.
 */
record Strip(int sign, long shift, long block) {
  /** Returns equal blocks of [first, last]. */
  static Strip even(long first, long last, int banks) {
    return new Strip(1, -first, Math.max(1, Math.ceilDiv(last - first + 1, banks)));
  }

  long position(long index) {
    return sign * index + shift;
  }

  Affine position(Affine index) {
    return index.times(sign).plus(shift);
  }

  Affine index(Affine position) {
    return position.plus(-shift).times(sign);
  }
}
