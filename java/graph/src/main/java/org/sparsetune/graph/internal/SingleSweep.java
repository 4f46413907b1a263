package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * Brandes' algorithm from one source at a time, in Java. A path count is a double and a further
 * exponent, since those of a large grid pass 10^1000.
 */
final class SingleSweep implements AutoCloseable {
  static final int BYTES_PER_VERTEX = 2 * Long.BYTES + Integer.BYTES;

  /**
   * A vertex's tag is its level, from 1, times this, plus its count's exponent; or 0 if it is
   * unseen.
   */
  private static final long LEVEL = 1L << 32;

  private static final int EXPONENT_BITS = 500;
  private static final double CARRY = Math.scalb(1.0, EXPONENT_BITS);

  private final Adjacency edges;
  private final MemorySegment scores;
  private final OffHeap block;

  /** For each vertex its tag, and beside it its count and later (1 + dependency) / count. */
  private final MemorySegment state;

  private final MemorySegment queue;

  SingleSweep(Graph graph, MemorySegment scores) {
    this.scores = scores;
    edges = graph.out;
    block = OffHeap.allocate((long) graph.vertices() * BYTES_PER_VERTEX);
    state = block.segment();
    queue = state.asSlice(2L * Long.BYTES * graph.vertices());
  }

  void add(int source) {
    set(source, LEVEL, 1);
    queue.setAtIndex(JAVA_INT, 0, source);
    int end = 1;
    for (int head = 0; head < end; head++) {
      end = expand(queue.getAtIndex(JAVA_INT, head), end);
    }
    for (int i = end - 1; i > 0; i--) {
      settle(queue.getAtIndex(JAVA_INT, i));
    }
    boolean most = end > edges.vertices() / 8;
    if (most) {
      state.asSlice(0, 2L * Long.BYTES * edges.vertices()).fill((byte) 0);
    }
    for (int i = 0; i < end && !most; i++) {
      set(queue.getAtIndex(JAVA_INT, i), 0, 0);
    }
  }

  /**
   * Passes a vertex's count on, queues the neighbours that are new, and returns the queue's end.
   */
  private int expand(int vertex, int queued) {
    if (count(vertex) > CARRY) {
      set(vertex, tag(vertex) + 1, count(vertex) / CARRY);
    }
    long next = tag(vertex) + LEVEL;
    double paths = count(vertex);
    int end = queued;
    for (int k = edges.start(vertex), stop = edges.start(vertex + 1); k < stop; k++) {
      int neighbour = edges.neighbour(k);
      long tag = tag(neighbour);
      if (tag == 0) {
        set(neighbour, next, paths);
        queue.setAtIndex(JAVA_INT, end++, neighbour);
      } else if (tag == next) {
        set(neighbour, tag, count(neighbour) + paths);
      } else if ((tag ^ next) < LEVEL) {
        long larger = Math.max(tag, next);
        set(
            neighbour,
            larger,
            scaled(count(neighbour), tag - larger) + scaled(paths, next - larger));
      }
    }
    return end;
  }

  private void settle(int vertex) {
    long next = tag(vertex) + LEVEL;
    double paths = count(vertex);
    double shares = 0;
    double distant = 0;
    for (int k = edges.start(vertex), stop = edges.start(vertex + 1); k < stop; k++) {
      int neighbour = edges.neighbour(k);
      long tag = tag(neighbour);
      if (tag == next) {
        shares += count(neighbour);
      } else if ((tag ^ next) < LEVEL) {
        distant += scaled(paths * count(neighbour), next - tag);
      }
    }
    double dependency = paths * shares + distant;
    set(vertex, next - LEVEL, (1 + dependency) / paths);
    scores.setAtIndex(JAVA_DOUBLE, vertex, scores.getAtIndex(JAVA_DOUBLE, vertex) + dependency);
  }

  private static double scaled(double value, long exponent) {
    return Math.scalb(value, EXPONENT_BITS * (int) Math.max(exponent, -4));
  }

  private long tag(int vertex) {
    return state.getAtIndex(JAVA_LONG, 2L * vertex);
  }

  private double count(int vertex) {
    return state.getAtIndex(JAVA_DOUBLE, 2L * vertex + 1);
  }

  private void set(int vertex, long tag, double count) {
    state.setAtIndex(JAVA_LONG, 2L * vertex, tag);
    state.setAtIndex(JAVA_DOUBLE, 2L * vertex + 1, count);
  }

  @Override
  public void close() {
    block.close();
  }
}
