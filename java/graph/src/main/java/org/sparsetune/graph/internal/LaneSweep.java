package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_sweep;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.PrefetchProbe;

/** One thread's arrays for the C kernel, which searches from eight sources at once. */
final class LaneSweep implements AutoCloseable {
  static final int LANES = 8;

  /** A line of counts, two marks, and at worst a visit for each lane and one for a level's end. */
  static final int BYTES_PER_VERTEX = LANES * Double.BYTES + 2 + (LANES + 1) * Long.BYTES;

  private final Isa isa;

  private final OffHeap block;
  private final MemorySegment struct;
  private final MemorySegment batch;

  LaneSweep(Graph graph, MemorySegment scores, Isa isa) {
    this.isa = isa;
    int vertices = graph.vertices();
    long counts = (long) vertices * LANES * Double.BYTES;
    long marks = OffHeap.align(vertices);
    long header = OffHeap.align(st_sweep.sizeof() + LANES * Integer.BYTES);
    block =
        OffHeap.allocate(header + counts + 2 * marks + ((LANES + 1L) * vertices + 1) * Long.BYTES);
    MemorySegment memory = block.segment();
    struct = memory.asSlice(0, st_sweep.sizeof());
    batch = memory.asSlice(st_sweep.sizeof(), LANES * Integer.BYTES);
    point(st_sweep.out_start$offset(), graph.out.starts().segment());
    point(st_sweep.out_neighbours$offset(), graph.out.neighbours().segment());
    point(st_sweep.in_start$offset(), graph.in.starts().segment());
    point(st_sweep.in_neighbours$offset(), graph.in.neighbours().segment());
    point(st_sweep.counts$offset(), memory.asSlice(header));
    point(st_sweep.seen$offset(), memory.asSlice(header + counts));
    point(st_sweep.marks$offset(), memory.asSlice(header + counts + marks));
    point(st_sweep.visits$offset(), memory.asSlice(header + counts + 2 * marks));
    point(st_sweep.scores$offset(), scores);
    st_sweep.vertices(struct, vertices);
    st_sweep.ahead(struct, PrefetchProbe.distanceFor(counts));
  }

  private void point(long field, MemorySegment target) {
    struct.set(JAVA_LONG, field, target.address());
  }

  /**
   * Adds the sources' dependencies to the scores, or returns false if their path counts would
   * overflow.
   */
  boolean add(int[] sources, int from, int count) {
    MemorySegment.copy(sources, from, batch, JAVA_INT, 0, count);
    return Abi.st_sweep_from(isa.code(), struct, batch, count) != 0;
  }

  @Override
  public void close() {
    block.close();
  }
}
