package org.sparsetune.layout.internal.place;

import org.sparsetune.layout.Banks;
import org.sparsetune.layout.internal.nest.Variable;

/** Where the elements of one array lie. Offsets count its elements, from its start on bank 0. */
public final class ArrayPlace {
  /** Rows are padded to whole units unless that wastes more than this share. */
  private static final double MOST_PADDING = 0.25;

  public final Variable variable;
  public final Banks banks;
  public final long startByte;

  /** The dimension that is cut into blocks, with its strip; or -1, for plain rows. */
  public final int dimension;

  public final Strip strip;

  /** Within one bank's block, or within the plain array. */
  private final long[] strides;

  private final long length;

  ArrayPlace(Variable variable, Banks banks, long startByte, int dimension, Strip strip) {
    this.variable = variable;
    this.banks = banks;
    this.startByte = startByte;
    this.dimension = dimension;
    this.strip = strip;
    strides = new long[variable.shape().size()];
    long size = 1;
    for (int d = strides.length - 1; d >= 0; d--) {
      // In a block of one index, that index moves nothing.
      strides[d] = d == dimension && strip.block() == 1 ? 0 : size;
      size = Math.multiplyExact(size, d == dimension ? strip.block() : variable.shape().get(d));
      long padded = Math.ceilDiv(size, unit()) * unit();
      size = isBanked() && padded <= size * (1 + MOST_PADDING) ? padded : size;
    }
    long round = (long) unit() * banks.count();
    length = Math.ceilDiv(size, isBanked() ? unit() : round) * round;
  }

  static ArrayPlace plain(Variable variable, Banks banks, long startByte) {
    return new ArrayPlace(variable, banks, startByte, -1, new Strip(1, 0, 1));
  }

  public String name() {
    return variable.name();
  }

  public int elementBytes() {
    return variable.type().bytes();
  }

  /** Returns how many consecutive elements lie in one bank. */
  public int unit() {
    return banks.interleaveBytes() / elementBytes();
  }

  public long stride(int d) {
    return strides[d];
  }

  public boolean isBanked() {
    return dimension >= 0;
  }

  /** Returns the bytes that it takes, with padding. */
  public long bytes() {
    return length * elementBytes();
  }

  /** Returns the bank of an element of a banked array. */
  public long bank(long[] index) {
    return Math.floorDiv(strip.position(index[dimension]), strip.block());
  }

  /** Returns an element's number within its bank's block, or within the plain array. */
  public long local(long[] index) {
    long local = 0;
    for (int d = 0; d < strides.length; d++) {
      local +=
          strides[d]
              * (d == dimension
                  ? Math.floorMod(strip.position(index[d]), strip.block())
                  : index[d]);
    }
    return local;
  }

  public long offset(long[] index) {
    return isBanked() ? inBank(bank(index), local(index)) : local(index);
  }

  /** Returns the offset of a bank's {@code local}-th element. */
  public long inBank(long bank, long local) {
    return (Math.floorDiv(local, unit()) * banks.count() + bank) * unit()
        + Math.floorMod(local, unit());
  }
}
