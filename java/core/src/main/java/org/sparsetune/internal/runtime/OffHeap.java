package org.sparsetune.internal.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;

/**
 * One block of zeroed memory. It is freed when its last owner closes it, or once this object is
 * unreachable.
 *
 * <p>Its segment is valid in any thread and is not checked for use after free, so whoever uses it
 * must own the block. {@link #segmentIn} gives a view for readers that do not.
 *
 * <p>With the native library, a large block lies on huge pages, costs nothing until it is touched,
 * and changes its size without a copy.
 */
public final class OffHeap extends Shared {
  public static final int ALIGNMENT = 64;
  public static final int HUGE_PAGE_BYTES = 2 << 20;

  /** Closing a shared arena stops every thread briefly, which a smaller block is not worth. */
  private static final long MIN_ARENA_BYTES = 64 << 10;

  private static final Cleaner CLEANER = Cleaner.create();
  private static final boolean NATIVE = NativeLibrary.ISA.value() != null;

  /** The memory itself, which the cleaner holds. */
  private static final class Allocation {
    private final boolean hugePages;
    private MemorySegment segment = MemorySegment.NULL;
    private @Nullable Arena arena;

    Allocation(boolean hugePages) {
      this.hugePages = hugePages;
    }

    /**
     * Rounds up to whole huge pages, from half of one. On Zen 4, touching one takes as long as
     * touching 40 small pages, so a tail of small ones would cost more than many megabytes.
     */
    private long footprint(long bytes) {
      boolean isRounded = NATIVE && hugePages && bytes >= HUGE_PAGE_BYTES / 2;
      return isRounded ? Math.max(bytes, wholeHugePages(bytes)) : bytes;
    }

    synchronized void resize(long bytes) {
      long growth = footprint(bytes) - footprint(segment.byteSize());
      MemoryBudget.change(growth);
      try {
        segment = NATIVE ? resizedInC(bytes) : resizedInJava(bytes);
      } catch (RuntimeException | Error e) {
        MemoryBudget.undo(growth);
        throw e;
      }
    }

    private MemorySegment resizedInC(long bytes) {
      MemorySegment moved =
          Abi.st_resize(
              segment, footprint(segment.byteSize()), footprint(bytes), hugePages ? 1 : 0);
      if (moved.address() == 0 && bytes > 0) {
        throw new OutOfMemoryError("the system refused " + (bytes >> 20) + " MiB off the heap");
      }
      return moved.reinterpret(bytes);
    }

    /** No C code will ask for its address, so a small block can lie on the heap. */
    private MemorySegment resizedInJava(long bytes) {
      Arena fresh = bytes < MIN_ARENA_BYTES ? null : Arena.ofShared();
      MemorySegment moved =
          fresh == null
              ? MemorySegment.ofArray(new long[(int) bytes / Long.BYTES + 1]).asSlice(0, bytes)
              : fresh.allocate(bytes, ALIGNMENT);
      Bulk.copy(segment, 0, moved, 0, Math.min(bytes, segment.byteSize()));
      if (arena != null) {
        arena.close();
      }
      arena = fresh;
      return moved;
    }
  }

  private final Allocation allocation;
  private final Cleaner.Cleanable cleanable;

  private OffHeap(Allocation allocation) {
    this.allocation = allocation;
    cleanable = CLEANER.register(this, () -> allocation.resize(0));
  }

  public static OffHeap allocate(long bytes) {
    return allocate(bytes, true);
  }

  /**
   * Returns a block, which lies on huge pages only if that is asked for.
   *
   * @throws OutOfMemoryError if the machine or the container cannot hold it
   */
  public static OffHeap allocate(long bytes, boolean hugePages) {
    OffHeap block = new OffHeap(new Allocation(hugePages));
    block.resize(bytes);
    return block;
  }

  /**
   * Gives back the pages after some bytes, if that moves nothing. Earlier segments stay valid up to
   * there. Only a sole owner may call it.
   */
  public void trim(long kept) {
    if (NATIVE && bytes() > wholeHugePages(kept)) {
      resize(wholeHugePages(kept));
    }
  }

  static long wholeHugePages(long bytes) {
    return Math.max(1, Math.ceilDiv(bytes, HUGE_PAGE_BYTES)) * HUGE_PAGE_BYTES;
  }

  /** Rounds a size up to whole cache lines. */
  public static long align(long bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }

  public MemorySegment segment() {
    return allocation.segment;
  }

  /** Returns a view that throws, and does no harm, if it is used after the arena is closed. */
  public MemorySegment segmentIn(Arena arena) {
    return NATIVE ? segment().reinterpret(arena, null) : segment();
  }

  public long bytes() {
    return segment().byteSize();
  }

  /** Keeps the content, and ends the use of earlier segments. Only a sole owner may call it. */
  public void resize(long bytes) {
    try {
      if (bytes != bytes()) {
        allocation.resize(bytes);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Adds an owner, and returns this block. */
  public OffHeap share() {
    addOwner();
    return this;
  }

  /** Closes each block that is there. */
  public static void closeAll(@Nullable OffHeap... blocks) {
    for (OffHeap block : blocks) {
      if (block != null) {
        block.close();
      }
    }
  }

  @Override
  protected void free() {
    cleanable.clean();
  }
}
