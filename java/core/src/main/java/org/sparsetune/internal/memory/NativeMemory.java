package org.sparsetune.internal.memory;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.library.NativeLibrary;

/**
 * Zeroed memory that, when it is large and the native library loads, lies on huge pages and is
 * untouched until it is filled.
 */
public final class NativeMemory {
  private static final long HUGE_PAGE_BYTES = 2 << 20;

  private NativeMemory() {}

  /**
   * Returns a block whose segment is valid in any thread and costs a downcall no reference count.
   * Its owner must make sure that nothing uses it once it is closed.
   */
  public static OffHeap allocate(long bytes) {
    return allocate(bytes, true);
  }

  public static OffHeap allocate(long bytes, boolean hugePages) {
    if (bytes < HUGE_PAGE_BYTES || NativeLibrary.ISA.value() == null) {
      return OffHeap.allocate(bytes);
    }
    return OffHeap.from(
        bytes, size -> reserve(size, hugePages), block -> Abi.st_release(block, bytes));
  }

  /** Returns the address of a block as a segment without bounds, lifetime or owner thread. */
  public static MemorySegment pointer(OffHeap block, long offset) {
    return MemorySegment.ofAddress(block.segment().address() + offset);
  }

  private static MemorySegment reserve(long bytes, boolean hugePages) {
    MemorySegment block = Abi.st_reserve(bytes, hugePages ? 1 : 0);
    if (block.address() == 0) {
      throw new OutOfMemoryError("the system refused " + (bytes >> 20) + " MiB off the heap");
    }
    return block.reinterpret(bytes);
  }
}
