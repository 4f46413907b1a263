package org.sparsetune.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.sparsetune.internal.bindings.Abi;

/**
 * Measures the caches and main memory with the native probes, on one buffer well past the caches.
 */
public final class MemoryProbes implements AutoCloseable {
  private static final int REPEATS = 3;
  private static final int CHUNK_BYTES = 1 << 20;
  private static final int HOPS = 8192;

  /** Lines are fetched in pairs. */
  private static final int HOP_BYTES = 128;

  private final Isa isa;
  private final OffHeap buffer;

  public MemoryProbes(Isa isa) {
    this.isa = isa;
    long wanted = Math.clamp(4 * Caches.current().lastLevelBytes(), 128L << 20, 1L << 30);
    buffer = OffHeap.allocate(wanted / CHUNK_BYTES * CHUNK_BYTES);
    Workers.run((i, _) -> chunk(i).fill((byte) 0), 0, chunks(buffer.bytes()), Integer.MAX_VALUE);
  }

  private static int chunks(long bytes) {
    return (int) Math.ceilDiv(bytes, CHUNK_BYTES);
  }

  private MemorySegment chunk(int number) {
    return buffer.segment().asSlice((long) number * CHUNK_BYTES, CHUNK_BYTES);
  }

  private void read(long bytes, int threads) {
    Workers.run(
        (i, _) -> Abi.st_probe_read(isa.code(), chunk(i), CHUNK_BYTES / Double.BYTES),
        0,
        chunks(bytes),
        threads);
  }

  /** Returns the bytes a second that some threads read together. */
  public double bandwidth(int threads) {
    return buffer.bytes() / Stopwatch.best(REPEATS, () -> read(buffer.bytes(), threads));
  }

  /** Returns the seconds that one dependent load from memory takes. */
  public double latency() {
    return latency(buffer.bytes());
  }

  /** Returns the same for the last-level cache. */
  public double cacheLatency() {
    return latency(leastCacheBytes());
  }

  private long leastCacheBytes() {
    return Math.min(buffer.bytes(), Math.max(CHUNK_BYTES, 3 * Caches.current().l2Bytes()));
  }

  /**
   * Returns the size at which half of the loads miss the last-level cache, or its reported size. A
   * virtual machine often gets far less than the system reports.
   */
  public long cacheBytes(double cacheLatency, double latency) {
    long fits = leastCacheBytes();
    long misses = Math.min(buffer.bytes(), Caches.current().lastLevelBytes());
    if (misses <= fits || latency(misses) < (cacheLatency + latency) / 2) {
      return misses;
    }
    while (misses > 1.25 * fits) {
      long bytes = (long) Math.sqrt((double) fits * misses);
      if (latency(bytes) < (cacheLatency + latency) / 2) {
        fits = bytes;
      } else {
        misses = bytes;
      }
    }
    return fits;
  }

  private double latency(long bytes) {
    double best = Double.POSITIVE_INFINITY;
    for (int seed = 0; seed < REPEATS; seed++) {
      best = Math.min(best, chase(bytes, new SplittableRandom(seed)));
    }
    return best;
  }

  /**
   * Chases a cycle through the buffer's start, after reading all of that in order. Caches favour
   * lines that were used twice, so each cycle serves once.
   */
  private double chase(long bytes, SplittableRandom random) {
    MemorySegment links = buffer.segment();

    long interval = bytes / HOP_BYTES / HOPS;
    long[] stops = new long[HOPS];
    for (int i = 1; i < HOPS; i++) {
      int j = 1 + random.nextInt(i);
      stops[i] = stops[j];
      stops[j] = (i * interval + random.nextLong(interval)) * (HOP_BYTES / Long.BYTES);
    }
    for (int i = 0; i < HOPS; i++) {
      links.setAtIndex(JAVA_LONG, stops[i], stops[(i + 1) % HOPS]);
    }
    read(bytes, 1);
    read(bytes, 1);
    long start = System.nanoTime();
    Abi.st_probe_chase(links, HOPS);
    double seconds = (System.nanoTime() - start) * 1e-9 / HOPS;
    // As doubles the links are subnormal, which would slow the next reading.
    for (long stop : stops) {
      links.setAtIndex(JAVA_LONG, stop, 0);
    }
    return seconds;
  }

  @Override
  public void close() {
    buffer.close();
  }
}
