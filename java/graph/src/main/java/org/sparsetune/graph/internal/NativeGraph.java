package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.st_graph;
import org.sparsetune.internal.runtime.Isa;

/** A graph as the C kernels read it. */
final class NativeGraph implements AutoCloseable {
  static final int PADDING = 8;

  final Isa isa;
  final MemorySegment struct;

  private final Blocks blocks = new Blocks();

  /** Only a search in lanes needs the edges backwards too. */
  NativeGraph(Graph graph, Isa isa, boolean forLanes, boolean scalesByDistance) {
    this.isa = isa;
    Adjacency out = graph.out;
    struct = blocks.allocate(1, st_graph.sizeof());
    struct.set(JAVA_INT, st_graph.vertices$offset(), out.vertices());
    struct.set(JAVA_INT, st_graph.scales_by_distance$offset(), scalesByDistance ? 1 : 0);
    copy(st_graph.out_start$offset(), out.start, out.start.length);
    copy(st_graph.out_neighbours$offset(), out.neighbours, out.edges());
    copy(st_graph.lengths$offset(), out.lengths, out.edges());
    copy(st_graph.sizes$offset(), graph.sizes, out.vertices());
    if (graph.symmetric) {
      MemorySegment.copy(
          struct, st_graph.out_start$offset(), struct, st_graph.in_start$offset(), Long.BYTES);
      MemorySegment.copy(
          struct,
          st_graph.out_neighbours$offset(),
          struct,
          st_graph.in_neighbours$offset(),
          Long.BYTES);
    } else if (forLanes) {
      Adjacency in = out.reversed();
      copy(st_graph.in_start$offset(), in.start, in.start.length);
      copy(st_graph.in_neighbours$offset(), in.neighbours, in.edges());
    }
  }

  private void copy(long field, int[] array, int count) {
    MemorySegment.copy(
        array,
        0,
        blocks.allocateFor(struct, field, (long) count + PADDING, Integer.BYTES),
        JAVA_INT,
        0,
        count);
  }

  private void copy(long field, double @Nullable [] array, int count) {
    if (array != null) {
      MemorySegment.copy(
          array,
          0,
          blocks.allocateFor(struct, field, (long) count + PADDING, Double.BYTES),
          JAVA_DOUBLE,
          0,
          count);
    }
  }

  @Override
  public void close() {
    blocks.close();
  }
}
