package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.sparsetune.internal.runtime.OffHeap;

/** Zeroed arrays off the heap, which are freed together. */
final class Blocks implements AutoCloseable {
  private final List<OffHeap> blocks = new ArrayList<>();

  MemorySegment allocate(long count, long entryBytes) {
    blocks.add(OffHeap.allocate(count * entryBytes));
    return blocks.getLast().segment();
  }

  /** Allocates an array, and has the field of a struct at this offset point to it. */
  MemorySegment allocateFor(MemorySegment struct, long field, long count, long entryBytes) {
    MemorySegment array = allocate(count, entryBytes);
    struct.set(JAVA_LONG, field, array.address());
    return array;
  }

  @Override
  public void close() {
    blocks.forEach(OffHeap::close);
    blocks.clear();
  }
}
