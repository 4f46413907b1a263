package org.sparsetune.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.sparsetune.internal.bindings.Abi;

/** Finds how far ahead scattered loads should be prefetched, by a short form of RandomAccess. */
public final class PrefetchProbe {
  /** Enough for data that a cache holds, which is not worth a probe. */
  private static final int NEAR = 24;

  private static final List<Integer> DISTANCES = List.of(8, 16, 32, 64, 128);
  private static final int UPDATES = 100_000;
  private static final int ROUNDS = 3;

  /** A longer distance wastes more at the end of each short loop, so it must win clearly. */
  private static final double MARGIN = 1.05;

  private static int measured;

  private PrefetchProbe() {}

  /** Returns the distance, in loads, for an array of this size. */
  public static int distanceFor(long bytes) {
    return bytes <= Caches.current().usableBytes() || NativeLibrary.ISA.value() == null
        ? NEAR
        : measured();
  }

  private static synchronized int measured() {
    if (measured == 0) {
      double[] seconds = measure();
      double best = Arrays.stream(seconds).min().orElseThrow();
      int i = 0;
      while (seconds[i] > MARGIN * best) {
        i++;
      }
      measured = DISTANCES.get(i);
    }
    return measured;
  }

  private static double[] measure() {
    long words =
        Long.highestOneBit(Math.max(64 << 20, 4 * Caches.current().usableBytes())) / Long.BYTES;
    double[] seconds = new double[DISTANCES.size()];
    Arrays.fill(seconds, Double.POSITIVE_INFINITY);
    SplittableRandom random = new SplittableRandom(1);
    try (OffHeap table = OffHeap.allocate(words * Long.BYTES);
        Arena arena = Arena.ofConfined()) {
      table.segment().fill((byte) 1);
      for (int trial = 0; trial < ROUNDS * seconds.length; trial++) {
        int i = trial % seconds.length;
        MemorySegment word = arena.allocateFrom(JAVA_LONG, random.nextLong());
        long start = System.nanoTime();
        Abi.st_update_table(table.segment(), words - 1, word, 1, DISTANCES.get(i), UPDATES);
        seconds[i] = Math.min(seconds[i], (System.nanoTime() - start) * 1e-9);
      }
    }
    return seconds;
  }
}
