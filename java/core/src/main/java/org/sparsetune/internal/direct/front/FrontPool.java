package org.sparsetune.internal.direct.front;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * Memory off the heap for fronts, counted in entries. Factors fill it from the bottom, and scratch
 * from the top. So the last factors lie where scratch was before, and few pages are ever touched.
 */
final class FrontPool implements AutoCloseable {
  /** An address has its block's number above so many bits. */
  private static final int OFFSET_BITS = 44;

  private static final long MIN_GROWTH = OffHeap.HUGE_PAGE_BYTES / Double.BYTES;

  private final long firstLength;
  private final int entryBytes;
  private final List<OffHeap> blocks = new ArrayList<>();

  /** Where each free range starts and ends, ascending. */
  private long[] bounds = new long[16];

  private int boundCount;
  private long length;

  /** Takes the size of the first block. */
  FrontPool(long firstLength, int entryBytes) {
    this.entryBytes = entryBytes;
    this.firstLength = firstLength;
  }

  /** Returns the lowest address that has room. */
  synchronized long take(long entries) {
    for (int k = 0; ; k += 2) {
      if (k == boundCount) {
        grow(entries);
      }
      long start = bounds[k];
      if (bounds[k + 1] - start >= entries) {
        bounds[k] += entries;
        dropIfEqual(k);
        return start;
      }
    }
  }

  /** Returns the highest address that has room, for memory that will soon be given back. */
  synchronized long borrow(long entries) {
    int k = boundCount - 2;
    while (k >= 0 && bounds[k + 1] - bounds[k] < entries) {
      k -= 2;
    }
    if (k < 0) {
      grow(entries);
      k = boundCount - 2;
    }
    long start = bounds[k + 1] - entries;
    bounds[k + 1] = start;
    dropIfEqual(k);
    return start;
  }

  synchronized void give(long address, long entries) {
    if (entries == 0) {
      return;
    }
    int k = 0;
    while (k < boundCount && bounds[k] < address) {
      k += 2;
    }
    if (boundCount == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * boundCount);
    }
    System.arraycopy(bounds, k, bounds, k + 2, boundCount - k);
    boundCount += 2;
    bounds[k] = address;
    bounds[k + 1] = address + entries;
    dropIfEqual(k + 1);
    dropIfEqual(k - 1);
  }

  /** Removes a free range that is empty, or a gap between two that is. */
  private void dropIfEqual(int k) {
    if (k >= 0 && k + 1 < boundCount && bounds[k] == bounds[k + 1]) {
      boundCount -= 2;
      System.arraycopy(bounds, k + 2, bounds, k, boundCount - k);
    }
  }

  /** Makes the first block now, and not when it is first needed. */
  synchronized void reserve() {
    if (blocks.isEmpty()) {
      add(OffHeap.allocate(bytesFor(Trapezoid.STRIP)));
    }
  }

  private void grow(long entries) {
    try (MemoryBudget.Build _ = MemoryBudget.beginBuild()) {
      add(OffHeap.allocate(bytesFor(entries)));
    }
  }

  private long bytesFor(long entries) {
    long least =
        blocks.isEmpty() ? firstLength : Math.max(length / 8, Math.min(length, MIN_GROWTH));
    long strips = Math.ceilDiv(Math.max(entries, least), Trapezoid.STRIP);
    return (strips * Trapezoid.STRIP + Trapezoid.SLACK) * entryBytes;
  }

  private void add(OffHeap block) {
    blocks.add(block);
    length += block.bytes() / entryBytes - Trapezoid.SLACK;
    giveBlock(blocks.size() - 1);
  }

  private void giveBlock(int block) {
    give((long) block << OFFSET_BITS, blocks.get(block).bytes() / entryBytes - Trapezoid.SLACK);
  }

  synchronized MemorySegment memory(long address, long entries) {
    long offset = address & (1L << OFFSET_BITS) - 1;
    MemorySegment block = blocks.get((int) (address >>> OFFSET_BITS)).segment();
    return block.asSlice(offset * entryBytes, entries * entryBytes);
  }

  /** Takes back all that was handed out. */
  synchronized void reset() {
    boundCount = 0;
    for (int block = 0; block < blocks.size(); block++) {
      giveBlock(block);
    }
  }

  /** Frees the memory. The pool may be used again. */
  @Override
  public synchronized void close() {
    blocks.forEach(OffHeap::close);
    blocks.clear();
    boundCount = 0;
    length = 0;
  }
}
