package org.sparsetune.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * An array of ints, longs or doubles in an {@link OffHeap} block, for inner loops.
 *
 * <p>In loops as short as a sparse row, a segment's checks take longer than the work. So where the
 * native library is loaded, cells are reached by address, as its kernels reach them, and only
 * assertions check the indices. They come from patterns, which were checked when they were made.
 *
 * <p>Each access is slow until the optimising compiler has seen it, and makes that take longer. So
 * cells are for small methods that must read or write at random. A loop that goes through memory in
 * order should copy it to arrays, a few thousand numbers at a time.
 */
public final class Cells {
  private static final boolean BY_ADDRESS = NativeLibrary.ISA.value() != null;

  /** The compiler removes the checks of a constant segment. */
  private static final MemorySegment ALL_MEMORY =
      BY_ADDRESS ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE) : MemorySegment.NULL;

  /** Changes no address or index, but shows the compiler that each cell lies in that segment. */
  private static final long ADDRESS_BITS = (1L << 58) - 1;

  public final MemorySegment segment;
  private final long address;

  public Cells(MemorySegment segment) {
    this.segment = segment;
    address = BY_ADDRESS ? segment.address() : 0;
  }

  private MemorySegment memory() {
    return BY_ADDRESS ? ALL_MEMORY : segment;
  }

  private long at(long index, int bytes) {
    assert holds(index, bytes);
    return (address & ADDRESS_BITS) + (index & ADDRESS_BITS) * bytes;
  }

  private boolean holds(long index, int bytes) {
    return index >= 0 && index < segment.byteSize() / bytes;
  }

  public int getInt(long index) {
    return memory().get(JAVA_INT_UNALIGNED, at(index, Integer.BYTES));
  }

  public void setInt(long index, int value) {
    memory().set(JAVA_INT_UNALIGNED, at(index, Integer.BYTES), value);
  }

  public long getLong(long index) {
    return memory().get(JAVA_LONG_UNALIGNED, at(index, Long.BYTES));
  }

  public void setLong(long index, long value) {
    memory().set(JAVA_LONG_UNALIGNED, at(index, Long.BYTES), value);
  }

  public double getDouble(long index) {
    return memory().get(JAVA_DOUBLE_UNALIGNED, at(index, Double.BYTES));
  }

  public void setDouble(long index, double value) {
    memory().set(JAVA_DOUBLE_UNALIGNED, at(index, Double.BYTES), value);
  }
}
