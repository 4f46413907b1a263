package org.sparsetune.internal.direct.front;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.direct.kernel.Trapezoid;
import org.sparsetune.internal.direct.symbolic.AssemblyTree;
import org.sparsetune.internal.runtime.OffHeap;

/** The memory of the factors, and the scratch memory in which they are made. */
final class FrontMemory implements AutoCloseable {
  /** Scratch of up to so many bytes comes from a thread's own pool, which stays in its cache. */
  private static final long MAX_OWN_BYTES = OffHeap.HUGE_PAGE_BYTES / 2;

  /** Longer stretches would keep scratch out, or find no room beside it. */
  private static final long MAX_STRETCH = 1 << 20;

  /** For the factors, and for contributions that are large or that another thread may take. */
  final FrontPool shared;

  final int entryBytes;
  private final AssemblyTree tree;

  private final FrontPool[] own;

  /** The entries of one side in all fronts before each, if no pivot is delayed. */
  private final long[] plannedBefore;

  FrontMemory(AssemblyTree tree, int entryBytes) {
    this.entryBytes = entryBytes;
    this.tree = tree;
    plannedBefore = new long[tree.rows.length + 1];
    for (int front = 0; front < tree.rows.length; front++) {
      long length = Trapezoid.length(tree.rows[front].length, tree.fronts.pivots(front));
      plannedBefore[front + 1] = plannedBefore[front] + length;
    }
    long factors = plannedBefore[tree.rows.length];
    long excess = tree.fronts.excessEntries;
    shared = new FrontPool(tree.sides * (factors + excess + excess / 2), entryBytes);
    own = new FrontPool[tree.tasks.threads];
    long ownLength = Math.min(4L * tree.sides * excess, 4 * MAX_OWN_BYTES / entryBytes);
    Arrays.setAll(own, _ -> new FrontPool(ownLength, entryBytes));
  }

  FrontPool scratch(int member, long entries) {
    return entries * entryBytes <= MAX_OWN_BYTES ? own[member] : shared;
  }

  Stretch stretch(int task) {
    return new Stretch(tree.tasks.first[task + 1]);
  }

  /** Gives a task's fronts memory in a row, so that a substitution reads one stream. */
  final class Stretch {
    private final int endFront;
    private final long[] next = new long[tree.sides];
    private final long[] left = new long[tree.sides];

    private Stretch(int endFront) {
      this.endFront = endFront;
    }

    MemorySegment take(int side, int front, long entries) {

      if (left[side] < entries) {
        shared.give(next[side], left[side]);
        int end = front + 1;
        while (end < endFront && plannedBefore[end + 1] - plannedBefore[front] <= MAX_STRETCH) {
          end++;
        }
        left[side] = entries + plannedBefore[end] - plannedBefore[front + 1];
        next[side] = shared.take(left[side]);
      }
      left[side] -= entries;
      next[side] += entries;
      return shared.memory(next[side] - entries, entries);
    }

    void finish() {
      for (int side = 0; side < tree.sides; side++) {
        shared.give(next[side], left[side]);
      }
    }
  }

  /** Makes all memory available to the next factorisation. */
  void reset() {
    for (FrontPool pool : own) {
      pool.reset();
    }
    shared.reset();
    shared.reserve();
  }

  @Override
  public void close() {
    for (FrontPool pool : own) {
      pool.close();
    }
    shared.close();
  }
}
