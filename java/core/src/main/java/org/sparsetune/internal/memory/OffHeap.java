package org.sparsetune.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * One block of native memory, freed by {@link #close} or once this object is unreachable. Holding
 * the segment alone does not keep it alive.
 */
public final class OffHeap implements AutoCloseable {
  public static final int ALIGNMENT = 64;

  /** Closing a shared arena stops every thread briefly, which a small block is not worth. */
  private static final long SMALL_BYTES = 64 << 10;

  private static final Cleaner CLEANER = Cleaner.create();

  private final MemorySegment segment;
  private final Cleaner.Cleanable cleanable;

  private OffHeap(MemorySegment segment, Runnable release) {
    long bytes = segment.byteSize();
    this.segment = segment;
    this.cleanable =
        CLEANER.register(
            this,
            () -> {
              release.run();
              MemoryBudget.giveBack(bytes);
            });
  }

  /** Returns zeroed memory. */
  public static OffHeap allocate(long bytes) {
    if (bytes <= SMALL_BYTES) {
      return from(bytes, size -> Arena.ofAuto().allocate(size, ALIGNMENT), _ -> {});
    }
    Arena arena = Arena.ofShared();
    return from(bytes, size -> arena.allocate(size, ALIGNMENT), _ -> arena.close());
  }

  /** Returns memory from another allocator. */
  public static OffHeap from(
      long bytes, LongFunction<MemorySegment> allocator, Consumer<MemorySegment> release) {
    MemoryBudget.take(bytes);
    MemorySegment segment;
    try {
      segment = allocator.apply(bytes);
    } catch (RuntimeException | Error e) {
      MemoryBudget.giveBack(bytes);
      throw e;
    }
    return new OffHeap(segment, () -> release.accept(segment));
  }

  /** Returns the size of all blocks that are not yet freed. */
  public static long heldBytes() {
    return MemoryBudget.held();
  }

  public static long align(long bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }

  public MemorySegment segment() {
    return segment;
  }

  @Override
  public void close() {
    cleanable.clean();
  }
}
