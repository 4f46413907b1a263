package org.sparsetune.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.sparsetune.internal.bindings.Abi;

/** Measures main memory with the native probes, on a buffer well past the last-level cache. */
public final class MemoryProbes {
  private static final int REPEATS = 7;
  private static final int CHUNK_BYTES = 4 << 20;
  private static final int HOPS = 200_000;

  private MemoryProbes() {}

  private static long bufferBytes() {
    long wanted = Math.clamp(8 * Caches.current().lastLevelBytes(), 128L << 20, 1L << 30);
    return wanted / CHUNK_BYTES * CHUNK_BYTES;
  }

  /** Returns the bytes a second that some threads read together. */
  public static double bandwidth(Isa isa, int threads) {
    long bytes = bufferBytes();
    int chunks = (int) (bytes / CHUNK_BYTES);
    try (OffHeap buffer = OffHeap.allocate(bytes)) {
      IntFunction<MemorySegment> chunk =
          i -> buffer.segment().asSlice((long) i * CHUNK_BYTES, CHUNK_BYTES);
      Workers.run((i, _) -> chunk.apply(i).fill((byte) 0x3f), 0, chunks, threads);
      Job read =
          (i, _) -> Abi.st_probe_read(isa.code(), chunk.apply(i), CHUNK_BYTES / Double.BYTES);
      return bytes / Stopwatch.best(REPEATS, () -> Workers.run(read, 0, chunks, threads));
    }
  }

  /** Returns the seconds that one dependent load from memory takes. */
  public static double latency() {
    long bytes = bufferBytes();
    int stride = 2 * Caches.current().lineBytes() / Long.BYTES; // lines are fetched in pairs
    int[] next = cycle((int) (bytes / Long.BYTES / stride));
    try (OffHeap buffer = OffHeap.allocate(bytes)) {
      MemorySegment links = buffer.segment();
      for (int i = 0; i < next.length; i++) {
        links.setAtIndex(JAVA_LONG, (long) i * stride, (long) next[i] * stride);
      }
      // Each run goes on where the last ended, or it would find its lines in the cache.
      Runnable chase =
          () -> {
            long end = Abi.st_probe_chase(links, HOPS);
            links.setAtIndex(JAVA_LONG, 0, links.getAtIndex(JAVA_LONG, end));
          };
      return Stopwatch.best(3, chase) / HOPS;
    }
  }

  /** Sattolo's shuffle: one random cycle through every position. */
  private static int[] cycle(int length) {
    int[] next = IntStream.range(0, length).toArray();
    SplittableRandom random = new SplittableRandom(1);
    for (int i = length - 1; i > 0; i--) {
      int j = random.nextInt(i);
      int swapped = next[i];
      next[i] = next[j];
      next[j] = swapped;
    }
    return next;
  }
}
