package org.sparsetune.internal.backend;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.memory.NativeMemory;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.threads.Passes;

/**
 * Copies of x and y off the heap, for a plan with a row that is too long for one critical call and
 * may not be split. An ordinary downcall on the copies holds up no garbage collection.
 */
final class Staging implements AutoCloseable {
  private final OffHeap xBlock;
  private final OffHeap yBlock;
  private final Passes passes;

  Staging(Outline outline) {
    xBlock = NativeMemory.allocate((long) outline.cols() * Double.BYTES);
    yBlock = NativeMemory.allocate((long) outline.rows() * Double.BYTES);
    passes = new Passes(outline.threads());
  }

  MemorySegment x() {
    return xBlock.segment();
  }

  MemorySegment y() {
    return yBlock.segment();
  }

  void copy(MemorySegment source, MemorySegment target) {
    // A confined segment takes only its owner's thread.
    boolean shared = NativeCall.isShared(source) && NativeCall.isShared(target);
    (shared ? passes : new Passes(1)).copy(source, target);
  }

  @Override
  public void close() {
    xBlock.close();
    yBlock.close();
  }
}
