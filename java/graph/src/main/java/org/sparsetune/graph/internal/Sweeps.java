package org.sparsetune.graph.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.internal.runtime.Availability;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/**
 * Shares the sources among threads. Each has scores of its own, and takes a batch whenever it is
 * free.
 */
public final class Sweeps {
  /** Below this, the machine's size is not worth looking up. */
  private static final long SMALL_BYTES = 128 << 20;

  private final Graph graph;
  private final int[] sources;
  private final @Nullable Isa isa;
  private final int threads;
  private final int batchSize;
  private final int batches;
  private final AtomicInteger taken = new AtomicInteger();
  private final AtomicInteger done = new AtomicInteger();

  /** Ends once path counts overflow the lanes, since those of other sources will too. */
  private volatile boolean usesLanes;

  private volatile boolean failed;

  public Sweeps(Graph graph, int[] vertices, Options options) {
    this.graph = graph;
    // Vertices with like labels have like degrees, or lie close, and so often share levels.
    sources = IntStream.of(vertices).map(vertex -> graph.label[vertex]).sorted().toArray();
    isa = instructionSet(options.backend());
    usesLanes = isa != null;
    long bytes =
        (long) graph.vertices()
            * (Double.BYTES
                + (usesLanes ? LaneSweep.BYTES_PER_VERTEX : SingleSweep.BYTES_PER_VERTEX));
    int wanted = Math.clamp(sources.length, 1, Workers.members(options.threads()));
    threads =
        bytes * wanted < SMALL_BYTES
            ? wanted
            : Math.clamp(MemoryBudget.machineBytes() / 3 / bytes, 1, wanted);
    batchSize = Math.clamp(Math.ceilDiv(sources.length, threads), 1, LaneSweep.LANES);
    batches = Math.ceilDiv(sources.length, batchSize);
  }

  /** Returns that of the C kernel, or null if the search runs in Java. */
  private static @Nullable Isa instructionSet(Backend wanted) {
    if (wanted.resolve() != Backend.NATIVE) {
      return null;
    }
    Availability<Isa> library = NativeLibrary.graphKernels();
    return wanted == Backend.NATIVE ? library.orThrow(wanted.name()) : library.value();
  }

  /** Returns the sum of all sources' dependencies, by the vertices' own numbers. */
  public double[] sum(DoubleConsumer progress) {
    double[] total = new double[graph.vertices()];
    Thread caller = Thread.currentThread();
    Workers.run(
        (_, _) -> {
          try (Worker worker = new Worker()) {
            for (int batch; !failed && (batch = taken.getAndIncrement()) < batches; ) {
              if (caller.isInterrupted()) {
                throw new CancellationException("betweenness was interrupted");
              }
              worker.add(
                  batch * batchSize, Math.min(batchSize, sources.length - batch * batchSize));
              double part = (double) done.incrementAndGet() / batches;
              if (Thread.currentThread().equals(caller)) {
                progress.accept(part);
              }
            }
            worker.addTo(total);
          } catch (RuntimeException | Error e) {
            failed = true;
            throw e;
          }
        },
        0,
        threads,
        threads);
    return total;
  }

  private final class Worker implements AutoCloseable {
    private final OffHeap scores = OffHeap.allocate((long) graph.vertices() * Double.BYTES);
    private @Nullable LaneSweep lanes;
    private @Nullable SingleSweep single;

    void add(int from, int count) {
      if (usesLanes && isa != null) {
        lanes = lanes == null ? new LaneSweep(graph, scores.segment(), isa) : lanes;
        if (lanes.add(sources, from, count)) {
          return;
        }
        usesLanes = false;
      }
      if (lanes != null) {
        lanes.close();
        lanes = null;
      }
      single = single == null ? new SingleSweep(graph, scores.segment()) : single;
      for (int i = from; i < from + count; i++) {
        single.add(sources[i]);
      }
    }

    void addTo(double[] total) {
      synchronized (Sweeps.this) {
        for (int vertex = 0; vertex < total.length; vertex++) {
          total[vertex] += scores.segment().getAtIndex(JAVA_DOUBLE, graph.label[vertex]);
        }
      }
    }

    @Override
    public void close() {
      scores.close();
      if (lanes != null) {
        lanes.close();
      }
      if (single != null) {
        single.close();
      }
    }
  }
}
