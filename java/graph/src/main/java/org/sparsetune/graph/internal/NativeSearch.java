package org.sparsetune.graph.internal;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.bindings.st_search;

/** One thread's arrays for the C kernel that searches from one source. */
final class NativeSearch {
  private final NativeGraph graph;
  private final MemorySegment struct;

  NativeSearch(NativeGraph graph, Adjacency edges, Blocks blocks) {
    this.graph = graph;
    long count = (long) edges.vertices() + NativeGraph.PADDING;
    struct = blocks.allocate(1, st_search.sizeof());
    blocks.allocateFor(
        struct, st_search.arcs$offset(), (long) edges.edges() + NativeGraph.PADDING, Long.BYTES);
    blocks.allocateFor(struct, st_search.order$offset(), count, Integer.BYTES);
    blocks.allocateFor(struct, st_search.seen$offset(), count, Byte.BYTES);
    blocks.allocateFor(struct, st_search.paths$offset(), count, Double.BYTES);

    blocks.allocateFor(struct, st_search.shares$offset(), count, Double.BYTES);
    MemorySegment distances =
        blocks.allocateFor(struct, st_search.distances$offset(), count, Double.BYTES);
    if (edges.lengths != null) {
      double[] infinite = new double[(int) count];
      Arrays.fill(infinite, Double.POSITIVE_INFINITY);
      distances.copyFrom(MemorySegment.ofArray(infinite));
      blocks
          .allocateFor(struct, st_search.heap_keys$offset(), count, Double.BYTES)
          .copyFrom(distances);
      blocks.allocateFor(struct, st_search.heap_vertices$offset(), count, Integer.BYTES);
      blocks.allocateFor(struct, st_search.heap_places$offset(), count, Integer.BYTES);
    }
  }

  /** Returns the most that a search takes, here or in Java. */
  static long bytes(Adjacency edges) {
    return 45L * edges.vertices() + (long) Long.BYTES * edges.edges();
  }

  /** Returns false if the source's path counts would overflow. */
  boolean add(int source, double weight, Tallies tallies) {
    return Abi.st_search_from(
            graph.isa.code(), graph.struct, struct, tallies.struct, source, weight)
        != 0;
  }
}
