package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_sweep;
import org.sparsetune.internal.runtime.PrefetchProbe;

/** One thread's arrays for the C kernel that searches from eight sources at once. */
final class LaneSweep {
  static final int LANES = 8;

  /** A line of counts, two marks, and at worst a visit for each lane and one for a level's end. */
  static final int BYTES_PER_VERTEX = LANES * Double.BYTES + 2 + (LANES + 1) * Long.BYTES;

  private final NativeGraph graph;
  private final MemorySegment struct;
  private final MemorySegment vertices;
  private final MemorySegment weights;

  LaneSweep(NativeGraph graph, long count, Blocks blocks) {
    this.graph = graph;
    struct = blocks.allocate(1, st_sweep.sizeof());
    vertices = blocks.allocate(LANES, Integer.BYTES);
    weights = blocks.allocate(LANES, Double.BYTES);
    MemorySegment counts =
        blocks.allocateFor(struct, st_sweep.counts$offset(), count * LANES, Double.BYTES);
    blocks.allocateFor(struct, st_sweep.seen$offset(), count, Byte.BYTES);
    blocks.allocateFor(struct, st_sweep.marks$offset(), count, Byte.BYTES);
    blocks.allocateFor(struct, st_sweep.visits$offset(), (LANES + 1) * count + 1, Long.BYTES);
    struct.set(JAVA_INT, st_sweep.ahead$offset(), PrefetchProbe.distanceFor(counts.byteSize()));
  }

  /**
   * Returns how many sources shared a step, on average, or 0 if their path counts would overflow.
   */
  double add(Sources sources, int from, int count, Tallies tallies) {
    MemorySegment.copy(sources.vertices, from, vertices, JAVA_INT, 0, count);
    MemorySegment.copy(sources.weights, from, weights, JAVA_DOUBLE, 0, count);
    return Abi.st_sweep_from(
        graph.isa.code(), graph.struct, struct, tallies.struct, vertices, weights, count);
  }
}
