package org.sparsetune.internal.encode;

import java.util.Set;
import org.sparsetune.internal.format.Layout;
import org.sparsetune.internal.format.Tile;
import org.sparsetune.internal.hardware.Caches;

/**
 * What an encoding is made for.
 *
 * @param layouts those that the back end runs
 * @param taskEntries the most entries that an ordinary task should hold
 * @param fewValues whether value dictionaries are likely, which makes padding nearly free
 * @param ordered whether each row must be summed in one piece, from left to right
 */
public record Target(
    int threads,
    Caches caches,
    Set<Layout> layouts,
    int taskEntries,
    Target.Residence residence,
    boolean fewValues,
    boolean ordered) {
  /** Short enough to balance threads and not to hold up a garbage collection. */
  public static final int TASK_ENTRIES = 1 << 18;

  /** The longest row for a critical call: even if every entry misses, it takes some 10 ms. */
  public static final int CRITICAL_ENTRIES = 1 << 20;

  /** Where the encoded matrix is when a call starts. */
  public enum Residence {
    PRIVATE_CACHE,
    SHARED_CACHE,
    MEMORY
  }

  public Target divided(int newThreads, int newTaskEntries) {
    return new Target(newThreads, caches, layouts, newTaskEntries, residence, fewValues, ordered);
  }

  /** Only the native kernels, which run every layout, gather x into SIMD lanes. */
  boolean gathersInLanes() {
    return runs(Layout.BLOCKS);
  }

  boolean runs(Layout layout) {
    return layouts.contains(layout);
  }

  /**
   * A prefetch costs a load and widening a float costs time, so neither is free in a near cache.
   */
  int streamFlags() {
    return switch (residence) {
      case PRIVATE_CACHE -> 0;
      case SHARED_CACHE -> Tile.FLOATS;
      case MEMORY -> Tile.FLOATS | Tile.PREFETCH;
    };
  }
}
