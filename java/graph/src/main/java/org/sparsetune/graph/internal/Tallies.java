package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;

/** Sums over some sources, and for a sample the sums of squares, off the heap. */
final class Tallies implements AutoCloseable {
  /** An array of {@code st_tally}. */
  final MemorySegment struct;

  private final Blocks blocks = new Blocks();

  /** For each tally its sums and then its squares. Those that are not wanted are empty. */
  private final MemorySegment[] arrays = new MemorySegment[2 * Tally.values().length];

  Tallies(Graph graph, Set<Tally> wanted, boolean squares) {
    struct = blocks.allocate(arrays.length, Long.BYTES);
    Arrays.fill(arrays, MemorySegment.NULL);
    for (Tally tally : wanted) {
      for (int i = tally.sumsIndex; i < tally.sumsIndex + (squares ? 2 : 1); i++) {
        arrays[i] = blocks.allocate(tally.length(graph), Double.BYTES);
        struct.setAtIndex(JAVA_LONG, i, arrays[i].address());
      }
    }
  }

  static long bytes(Graph graph, Set<Tally> wanted, boolean squares) {
    long count = 0;
    for (Tally tally : wanted) {
      count += tally.length(graph);
    }
    return count * Double.BYTES * (squares ? 2 : 1);
  }

  boolean wants(Tally tally) {
    return arrays[tally.sumsIndex].byteSize() > 0;
  }

  void add(Tally tally, int index, double value) {
    MemorySegment sums = arrays[tally.sumsIndex];
    MemorySegment squares = arrays[tally.sumsIndex + 1];
    sums.setAtIndex(JAVA_DOUBLE, index, sums.getAtIndex(JAVA_DOUBLE, index) + value);
    if (squares.byteSize() > 0) {
      squares.setAtIndex(
          JAVA_DOUBLE, index, squares.getAtIndex(JAVA_DOUBLE, index) + value * value);
    }
  }

  /** Returns a copy of the sums, or of the squares. */
  double[] get(Tally tally, boolean squares) {
    return arrays[tally.sumsIndex + (squares ? 1 : 0)].toArray(JAVA_DOUBLE);
  }

  @Override
  public void close() {
    blocks.close();
  }
}
