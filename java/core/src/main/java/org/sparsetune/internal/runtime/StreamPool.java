package org.sparsetune.internal.runtime;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Hands out memory for many streams, one behind the other, from a few blocks that are freed
 * together. That lets streams of any size lie on huge pages. Any thread may allocate.
 */
public final class StreamPool extends Shared {
  private static final long MAX_BLOCK_BYTES = 64L << 20;

  private final List<OffHeap> blocks = new ArrayList<>();
  private long usedOfLast;
  private long used;

  /**
   * Returns a stream that starts on a cache line.
   *
   * @param expectedBytes a guess at the size of all streams together
   */
  public synchronized MemorySegment allocate(long bytes, long expectedBytes) {
    long aligned = OffHeap.align(bytes);
    if (blocks.isEmpty() || usedOfLast + aligned > blocks.getLast().bytes()) {
      trim();
      long toCome = Math.max(expectedBytes - used, used / 8);
      long wanted = Math.max(aligned, Math.min(toCome + toCome / 4, MAX_BLOCK_BYTES));
      boolean large = wanted >= OffHeap.HUGE_PAGE_BYTES / 2;
      blocks.add(OffHeap.allocate(large ? OffHeap.wholeHugePages(wanted) : aligned));
      usedOfLast = 0;
    }
    usedOfLast += aligned;
    used += aligned;
    return blocks.getLast().segment().asSlice(usedOfLast - aligned, bytes);
  }

  /** Gives back the pages that no stream reached, where that moves nothing. */
  public synchronized void trim() {
    if (!blocks.isEmpty()) {
      blocks.getLast().trim(usedOfLast);
    }
  }

  /** Returns the size of the streams. */
  public synchronized long bytes() {
    return used;
  }

  /** Adds an owner, and returns this pool. */
  public StreamPool share() {
    addOwner();
    return this;
  }

  @Override
  protected synchronized void free() {
    blocks.forEach(OffHeap::close);
    blocks.clear();
  }
}
