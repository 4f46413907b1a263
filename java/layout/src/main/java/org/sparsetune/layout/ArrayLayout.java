package org.sparsetune.layout;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/** Where each element of one array lies in the memory of a {@link DataLayout}. */
public final class ArrayLayout {
  /** Rows are padded to whole units unless that wastes more than this share. */
  private static final double MOST_PADDING = 0.25;

  final Banks banks;

  /** The dimension that is cut into blocks, with its strip; or -1, for plain rows. */
  final int dimension;

  final Strip strip;

  /** Within one bank's block, or within the plain array. */
  final long[] strides;

  private final String name;
  private final List<Long> extents;
  private final long start;
  private final long length;

  ArrayLayout(
      String name, List<Long> extents, Banks banks, long start, int dimension, Strip strip) {
    this.name = name;
    this.extents = extents;
    this.banks = banks;
    this.start = start;
    this.dimension = dimension;
    this.strip = strip;
    strides = new long[extents.size()];
    long size = 1;
    for (int d = strides.length - 1; d >= 0; d--) {
      strides[d] = size;
      size = Math.multiplyExact(size, d == dimension ? strip.block() : extents.get(d));
      long padded = Math.ceilDiv(size, banks.unit()) * banks.unit();
      size = isBanked() && padded <= size * (1 + MOST_PADDING) ? padded : size;
    }
    length = Math.ceilDiv(size, isBanked() ? banks.unit() : banks.round()) * banks.round();
  }

  static ArrayLayout plain(String name, List<Long> extents, Banks banks, long start) {
    return new ArrayLayout(name, extents, banks, start, -1, new Strip(1, 0, 1));
  }

  public String name() {
    return name;
  }

  public List<Long> extents() {
    return extents;
  }

  /** Returns whether each block lies in its thread's bank, and not in plain rows. */
  public boolean isBanked() {
    return dimension >= 0;
  }

  /** Returns where the array starts, in doubles. That is always on bank 0. */
  public long start() {
    return start;
  }

  /** Returns the doubles that it takes, with padding. */
  public long length() {
    return length;
  }

  /**
   * Returns where an element lies, in doubles from the start of the whole memory.
   *
   * @throws IndexOutOfBoundsException if the element is outside the array
   */
  public long offset(long... index) {
    if (index.length != strides.length) {
      throw new IllegalArgumentException(
          name + " takes " + strides.length + " indices, but got " + index.length);
    }
    long local = 0;
    long bank = 0;
    for (int d = 0; d < index.length; d++) {
      long at = Objects.checkIndex(index[d], extents.get(d));
      if (d == dimension) {
        bank = strip.position(at) / strip.block();
        at = strip.position(at) - bank * strip.block();
      }
      local += at * strides[d];
    }
    return start + (isBanked() ? banks.offset(bank, local) : local);
  }

  public double get(MemorySegment memory, long... index) {
    return memory.getAtIndex(JAVA_DOUBLE, offset(index));
  }

  public void set(MemorySegment memory, double value, long... index) {
    memory.setAtIndex(JAVA_DOUBLE, offset(index), value);
  }

  /** Copies the array from plain rows into the layout. */
  public void pack(MemorySegment rows, MemorySegment memory) {
    forEachElement(
        rows,
        (plain, offset) ->
            memory.setAtIndex(JAVA_DOUBLE, offset, rows.getAtIndex(JAVA_DOUBLE, plain)));
  }

  /** Copies the array from the layout into plain rows. */
  public void unpack(MemorySegment memory, MemorySegment rows) {
    forEachElement(
        rows,
        (plain, offset) ->
            rows.setAtIndex(JAVA_DOUBLE, plain, memory.getAtIndex(JAVA_DOUBLE, offset)));
  }

  long elements() {
    return extents.stream().reduce(1L, Math::multiplyExact);
  }

  private interface Mover {
    void move(long plain, long offset);
  }

  private void forEachElement(MemorySegment rows, Mover mover) {
    if (rows.byteSize() != elements() * Double.BYTES) {
      throw new IllegalArgumentException(
          name
              + " has "
              + elements()
              + " doubles, but the rows have "
              + rows.byteSize()
              + " bytes");
    }
    long[] index = new long[strides.length];
    for (long plain = 0, count = elements(); plain < count; plain++) {
      mover.move(plain, offset(index));
      for (int d = index.length - 1; d >= 0 && ++index[d] == extents.get(d); d--) {
        index[d] = 0;
      }
    }
  }
}
