package org.sparsetune.graph.internal;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.internal.runtime.Availability;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.runtime.Workers;

/**
 * Shares sources among threads, and adds up what they give. Each thread has tallies of its own, and
 * takes a batch whenever it is free.
 */
public final class Sweeps implements AutoCloseable {
  /** Below this, the machine's size is not worth looking up. */
  private static final long SMALL_BYTES = 128 << 20;

  /** In a graph of more levels, random sources hardly ever keep in step. */
  private static final int SHALLOW = 32;

  /** A step in lanes takes about as long as this many from one source, on Zen 3. */
  private static final double LANE_COST = 2.2;

  /** The same in a light graph, where little but the work on each vertex counts. */
  private static final double LIGHT_LANE_COST = 3;

  // A light graph has fewer edges a vertex, and its single search fits the cache.
  private static final int LIGHT_DEGREE = 10;
  private static final int LIGHT_VERTICES = 100_000;

  /** After a batch in lanes that did not pay, this many are searched singly, and then ever more. */
  private static final int FIRST_PAUSE = 16;

  private final Graph graph;
  private final Set<Tally> wanted;
  private final boolean sampled;
  private final boolean light;
  private final boolean triesLanes;
  private final @Nullable NativeGraph nativeGraph;
  private final int threads;
  private final Totals totals;

  /** Set once path counts overflow in C, since those of other sources will too. */
  private volatile boolean overflowed;

  private volatile boolean failed;

  /** Takes how many sources will come first. A sample also has its squares summed. */
  public Sweeps(Graph graph, Set<Tally> wanted, int sources, boolean sampled, Options options) {
    this.graph = graph;
    this.wanted = wanted;
    this.sampled = sampled;
    totals = new Totals(graph);
    int vertices = graph.out.vertices();
    light = vertices < LIGHT_VERTICES && graph.out.edges() < LIGHT_DEGREE * vertices;
    Isa isa = instructionSet(options.backend());
    triesLanes =
        isa != null
            && wanted.size() == 1
            && graph.out.lengths == null
            && (sources > vertices / 2 || (graph.depth <= SHALLOW && !light));
    long bytes =
        Tallies.bytes(graph, wanted, sampled)
            + Math.max(
                NativeSearch.bytes(graph.out),
                triesLanes ? (long) graph.out.vertices() * LaneSweep.BYTES_PER_VERTEX : 0);
    int most = Workers.members(options.threads());
    threads =
        bytes * most < SMALL_BYTES
            ? most
            : Math.clamp(MemoryBudget.machineBytes() / 3 / bytes, 1, most);
    nativeGraph = isa == null ? null : new NativeGraph(graph, isa, triesLanes, scalesByDistance());
  }

  /** Returns that of the C kernels, or null if the search runs in Java. */
  private static @Nullable Isa instructionSet(Backend wanted) {
    if (wanted.resolve() != Backend.NATIVE) {
      return null;
    }
    Availability<Isa> library = NativeLibrary.graphKernels();
    return wanted == Backend.NATIVE ? library.orThrow(wanted.name()) : library.value();
  }

  /**
   * A few sources just beside a vertex give it much of its score, and a sample mostly misses them.
   * Where each path is also found from its other end, it can count mainly from the far one
   * (Geisberger, Sanders and Schultes, 2008).
   */
  private boolean scalesByDistance() {
    return sampled && graph.symmetric;
  }

  public Totals totals() {
    return totals;
  }

  /**
   * Searches from more sources. In a graph whose trees are folded, they must be all that there are.
   */
  public void add(int[] vertices, DoubleConsumer progress) {
    Sources sources =
        graph.sizes == null
            ? Sources.of(graph, vertices)
            : Sources.withoutTwins(graph, graph.sizes);
    int count = sources.vertices.length;
    int batchSize = Math.clamp(Math.ceilDiv(count, threads), 1, LaneSweep.LANES);
    int batches = Math.ceilDiv(count, batchSize);
    AtomicInteger taken = new AtomicInteger();
    AtomicInteger done = new AtomicInteger();
    Thread caller = Thread.currentThread();
    Workers.run(
        (_, _) -> {
          try (Worker worker = new Worker(sources)) {
            for (int batch; !failed && (batch = taken.getAndIncrement()) < batches; ) {
              checkInterrupt(caller);
              worker.add(batch * batchSize, Math.min(batchSize, count - batch * batchSize));
              double part = (double) done.incrementAndGet() / batches;
              if (Thread.currentThread().equals(caller)) {
                progress.accept(part);
              }
            }
            totals.add(worker.tallies, wanted, sampled);
          } catch (RuntimeException | Error e) {
            failed = true;
            throw e;
          }
        },
        0,
        Math.clamp(batches, 1, threads),
        threads);
    checkInterrupt(caller);
  }

  private static void checkInterrupt(Thread caller) {
    if (caller.isInterrupted()) {
      throw new CancellationException("betweenness was interrupted");
    }
  }

  @Override
  public void close() {
    if (nativeGraph != null) {
      nativeGraph.close();
    }
  }

  /** Holds the arrays of one kind of search at a time. */
  private final class Worker implements AutoCloseable {
    private final Sources sources;
    private final Tallies tallies = new Tallies(graph, wanted, sampled);
    private final Blocks blocks = new Blocks();
    private @Nullable LaneSweep lanes;
    private @Nullable NativeSearch single;
    private @Nullable JavaSearch inJava;

    /** A running mean of how many sources shared a step in lanes, or 0 before the first batch. */
    private double sharing;

    private int pause;
    private int nextPause = FIRST_PAUSE;

    Worker(Sources sources) {
      this.sources = sources;
    }

    void add(int from, int count) {
      boolean inLanes = triesLanes && count > LANE_COST && pause-- <= 0;
      if (inLanes && !overflowed && addInLanes(requireNonNull(nativeGraph), from, count)) {
        return;
      }
      for (int i = from; i < from + count; i++) {
        addSingly(sources.vertices[i], sources.weights[i]);
      }
    }

    private boolean addInLanes(NativeGraph edges, int from, int count) {
      if (lanes == null) {
        dropArrays();
        lanes = new LaneSweep(edges, graph.out.vertices(), blocks);
      }
      double shared = lanes.add(sources, from, count, tallies);

      sharing = sharing == 0 ? shared : (3 * sharing + shared) / 4;
      if (shared == 0 || sharing < (light ? LIGHT_LANE_COST : LANE_COST)) {
        sharing = 0;
        pause = nextPause;
        nextPause = Math.min(2 * nextPause, 1 << 10);
      }
      return shared > 0;
    }

    private void addSingly(int source, double weight) {
      if (nativeGraph != null && !overflowed) {
        if (single == null) {
          dropArrays();
          single = new NativeSearch(nativeGraph, graph.out, blocks);
        }
        if (single.add(source, weight, tallies)) {
          return;
        }
        overflowed = true;
      }
      if (inJava == null) {
        dropArrays();
        inJava = new JavaSearch(graph, scalesByDistance());
      }
      inJava.add(source, weight, tallies);
    }

    private void dropArrays() {
      blocks.close();
      lanes = null;
      single = null;
    }

    @Override
    public void close() {
      blocks.close();
      tallies.close();
    }
  }
}
