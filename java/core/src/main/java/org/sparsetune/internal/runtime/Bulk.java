package org.sparsetune.internal.runtime;

import java.lang.foreign.MemorySegment;

/** Long copies, cut into pieces, since a garbage collection must wait for one copy to end. */
public final class Bulk {
  private static final int PIECE_BYTES = 256 << 10;

  private Bulk() {}

  /** Copies on the caller's thread. The ranges may overlap if the target starts first. */
  public static void copy(
      MemorySegment source, long sourceStart, MemorySegment target, long targetStart, long bytes) {
    for (long done = 0; done < bytes; done += PIECE_BYTES) {
      long length = Math.min(PIECE_BYTES, bytes - done);
      MemorySegment.copy(source, sourceStart + done, target, targetStart + done, length);
    }
  }

  /** Fills the target from the start of the source, on up to some threads. */
  public static void fill(MemorySegment target, MemorySegment source, int threads) {
    long bytes = target.byteSize();
    Workers.run(
        (page, _) -> {
          long start = (long) page * OffHeap.HUGE_PAGE_BYTES;
          copy(source, start, target, start, Math.min(OffHeap.HUGE_PAGE_BYTES, bytes - start));
        },
        0,
        Math.toIntExact(Math.ceilDiv(bytes, OffHeap.HUGE_PAGE_BYTES)),
        Workers.mayAccess(source) ? threads : 1);
  }
}
