package org.sparsetune;

import java.util.List;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.MemoryProbes;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.runtime.PrefetchProbe;

/**
 * The machine, as tuning sees it.
 *
 * @param instructionSets those that the native kernels can use, best last; empty without them
 * @param cores the processors that the JVM may use, within any container limit
 * @param cachesDetected false where the system does not tell, and the sizes are typical ones
 */
public record Hardware(
    List<String> instructionSets,
    int cores,
    long l1Bytes,
    long l2Bytes,
    long lastLevelBytes,
    int lineBytes,
    boolean cachesDetected) {

  public static Hardware current() {
    Caches caches = Caches.current();
    List<Isa> supported = NativeLibrary.ISA.value() == null ? List.of() : Isa.supported();
    return new Hardware(
        supported.stream().map(Isa::label).toList(),
        Runtime.getRuntime().availableProcessors(),
        caches.l1Bytes(),
        caches.l2Bytes(),
        caches.lastLevelBytes(),
        caches.lineBytes(),
        caches.detected());
  }

  /** Returns the memory of the machine, or the limit of the container that the JVM runs in. */
  public static long memoryBytes() {
    return MemoryBudget.machineBytes();
  }

  /** Returns the memory that all matrices and plans hold off the heap. */
  public static long offHeapBytes() {
    return MemoryBudget.heldBytes();
  }

  /**
   * Measures the bytes a second that some threads together read from main memory. It takes a
   * fraction of a second and up to 1 GiB.
   *
   * @throws UnsupportedOperationException without the native back end
   */
  public static double measureBandwidth(int threads) {
    int checked = Options.defaults().threads(threads).threads();
    try (MemoryProbes probes = probes()) {
      return probes.bandwidth(checked);
    }
  }

  private static MemoryProbes probes() {
    return new MemoryProbes(NativeLibrary.ISA.orThrow(Backend.NATIVE.name()));
  }

  /**
   * Returns how many scattered loads from main memory it pays to prefetch ahead. The first call
   * measures it, with a short form of RandomAccess.
   *
   * @throws UnsupportedOperationException without the native back end
   */
  public static int prefetchDistance() {
    NativeLibrary.ISA.orThrow(Backend.NATIVE.name());
    return PrefetchProbe.distanceFor(Long.MAX_VALUE);
  }

  /**
   * Measures the seconds that one load from main memory takes.
   *
   * @throws UnsupportedOperationException without the native back end
   */
  public static double measureLatency() {
    try (MemoryProbes probes = probes()) {
      return probes.latency();
    }
  }
}
