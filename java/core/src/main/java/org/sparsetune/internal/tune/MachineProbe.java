package org.sparsetune.internal.tune;

import java.util.EnumMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.EncodedMatrix;
import org.sparsetune.internal.exec.KernelChoice;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.format.slices.SliceFormat;
import org.sparsetune.internal.format.survey.Format;
import org.sparsetune.internal.format.symmetric.MirroredRowFormat;
import org.sparsetune.internal.format.tile.Recipe;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Triplets;
import org.sparsetune.internal.runtime.Caches;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.Machine;
import org.sparsetune.internal.runtime.Machine.Quantity;
import org.sparsetune.internal.runtime.MemoryProbes;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.runtime.Stopwatch;
import org.sparsetune.internal.runtime.Workers;

/** Measures a {@link Machine}. Gathers and scatters are timed in the kernels that make them. */
public final class MachineProbe {
  private static final int ROWS = 1024;
  private static final int PAIRS_PER_ROW = 8;
  private static final int ROUNDS = 6;
  private static final int BATCHES = 100;

  private static final double MIN_FORK_SECONDS = 1e-8;

  private MachineProbe() {}

  private static final class Once {
    static final Machine MACHINE = measure();

    private static Machine measure() {
      Machine typical = Machine.typical(Caches.current());
      try (MemoryProbes memory =
          new MemoryProbes(NativeLibrary.ISA.orThrow(Kernels.Kind.NATIVE.name()))) {
        Map<Quantity, Double> values = new EnumMap<>(typical.values());
        measureLatencies(memory, values);
        return new Machine(values);
      } catch (OutOfMemoryError e) {
        return typical; // the choices that this one makes give the same bits
      }
    }
  }

  /**
   * Returns a typical machine with the cache and the latencies that the first call measured. Those
   * hold even while the JIT compiler is busy, as it is during tuning.
   */
  static Machine once() {
    return Once.MACHINE;
  }

  /**
   * Measures this machine.
   *
   * @throws UnsupportedOperationException without the native back end
   */
  public static Machine measure() {
    Kernels kernels = KernelChoice.of(Kernels.Kind.NATIVE).kernels();
    int threads = Workers.members(Integer.MAX_VALUE);
    Map<Quantity, Double> values = new EnumMap<>(Quantity.class);
    try (Csr matrix = cachedMatrix();
        MemoryProbes memory =
            new MemoryProbes(NativeLibrary.ISA.orThrow(Kernels.Kind.NATIVE.name()))) {
      // The first rounds share the cores with the JIT compiler, so each figure is the best of all.
      for (int round = 0; round < ROUNDS; round++) {
        values.merge(
            Quantity.GATHER_SECONDS,
            seconds(matrix, SliceFormat.DIRECT, kernels) / matrix.nonzeros(),
            Math::min);
        values.merge(
            Quantity.SCATTER_SECONDS,
            2 * seconds(matrix, MirroredRowFormat.MIRRORED_ROWS, kernels) / matrix.nonzeros(),
            Math::min);
        values.merge(Quantity.FORK_SECONDS, forkSeconds(threads), Math::min);
        values.merge(Quantity.ONE_THREAD_BYTES_PER_SECOND, memory.bandwidth(1), Math::max);
        values.merge(Quantity.BYTES_PER_SECOND, memory.bandwidth(threads), Math::max);
      }
      measureLatencies(memory, values);
    }
    Machine.typical(Caches.current()).values().forEach(values::putIfAbsent);
    return new Machine(values);
  }

  private static void measureLatencies(MemoryProbes memory, Map<Quantity, Double> values) {
    double near = memory.cacheLatency();
    double far = memory.latency();
    values.put(Quantity.CACHE_LATENCY_SECONDS, near);
    values.put(Quantity.LATENCY_SECONDS, far);
    values.put(Quantity.CACHE_BYTES, (double) memory.cacheBytes(near, far));
  }

  /** Returns a symmetric matrix with random columns, whose x fits L1. */
  private static Csr cachedMatrix() {
    SplittableRandom random = new SplittableRandom(1);
    try (Triplets entries = new Triplets(ROWS, ROWS)) {
      for (int k = 0; k < ROWS * PAIRS_PER_ROW; k++) {
        int column = random.nextInt(ROWS);
        double value = random.nextDouble();
        entries.add(k % ROWS, column, value);
        entries.add(column, k % ROWS, value);
      }
      return entries.build(false, 1);
    }
  }

  private static double seconds(Csr matrix, Format format, Kernels kernels) {
    Recipe recipe = Survey.of(matrix, 1, kernels, Precision.DOUBLE, false).recipe(format);
    try (EncodedMatrix encoded = EncodedMatrix.encode(matrix, recipe, kernels)) {
      return new Trial(matrix, Precision.DOUBLE).seconds(encoded, BATCHES);
    }
  }

  /** Each task lasts a while, or the caller would take them all before a worker heard of any. */
  private static double forkSeconds(int threads) {
    long taskNanos = 3000;
    Job busy =
        (_, _) -> {
          for (long start = System.nanoTime(); System.nanoTime() - start < taskNanos; ) {
            Thread.onSpinWait();
          }
        };
    double together = Stopwatch.best(BATCHES, () -> Workers.run(busy, 0, threads, threads));
    double alone = taskNanos * 1e-9;
    return Math.max((together - alone) / Math.max(1, Workers.forkCost(threads)), MIN_FORK_SECONDS);
  }
}
