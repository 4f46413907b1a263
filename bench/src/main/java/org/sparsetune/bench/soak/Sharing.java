package org.sparsetune.bench.soak;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.Selector;
import org.sparsetune.bench.Processes;
import org.sparsetune.io.Generators;

/** Many threads multiply on shared plans, which are now and then closed under them and replaced. */
final class Sharing {
  private static final int CALLERS = 64;
  private static final int PERIODS = 10;
  private static final int CALLS_PER_PLAN = 2000;
  private static final int CALLS_PER_TURN = 16;
  private static final long MOST_GROWTH_KIB = 32 << 10;

  /** A matrix, its right product, and its current plan. */
  private static final class Slot {
    final CsrMatrix matrix;
    final Options options;
    final double[] x;
    final double[] expected;
    final AtomicReference<Plan> plan;
    final AtomicLong calls = new AtomicLong();

    Slot(String generator, Options options) {
      this.options = options;
      matrix = Generators.generate(generator);
      plan = new AtomicReference<>(Plan.tune(matrix, options));
      x = new SplittableRandom(1).doubles(matrix.cols()).toArray();
      expected = new double[matrix.rows()];
      requireNonNull(plan.get()).multiply(x, expected);
    }
  }

  private final List<Slot> slots =
      List.of(
          new Slot("gen:poisson3d:30", Options.defaults()),
          new Slot("gen:mesh3:14", Options.defaults()),
          new Slot("gen:circuit:30000", Options.defaults()),
          new Slot("gen:rmat:14", Options.defaults()),
          new Slot("gen:band:10000", Options.defaults().selector(Selector.BASELINE)));
  private final LongAdder entries = new LongAdder();
  private final LongAdder wrong = new LongAdder();
  private final LongAdder closedInUse = new LongAdder();

  static boolean run(double seconds) throws Exception {
    Sharing sharing = new Sharing();
    sharing.throughput(CALLERS, seconds / 20);
    double alone = 0;
    double together = 0;
    long[] memory = new long[PERIODS];
    long[] threads = new long[PERIODS];
    for (int period = 0; period < PERIODS; period++) {
      alone += sharing.throughput(1, seconds / PERIODS / 10);
      together += sharing.throughput(CALLERS, seconds / PERIODS);
      System.gc();
      Thread.sleep(200);
      memory[period] = Processes.status("VmRSS");
      threads[period] = Processes.status("Threads");
    }
    SoakCommand.say(
        "throughput "
            + SoakCommand.rounded(together / alone)
            + "x one caller's; "
            + sharing.wrong
            + " wrong results; "
            + sharing.closedInUse
            + " calls met a closed plan");
    SoakCommand.say(
        "resident KiB " + Arrays.toString(memory) + ", threads " + Arrays.toString(threads));
    return sharing.wrong.sum() == 0
        && together >= alone
        && growth(memory) <= MOST_GROWTH_KIB
        && growth(threads) <= 2;
  }

  /** Returns by how much the later half's peak passes the earlier half's. */
  static long growth(long[] samples) {
    int half = samples.length / 2;
    return Arrays.stream(samples, half, samples.length).max().orElseThrow()
        - Arrays.stream(samples, 0, half).max().orElseThrow();
  }

  private double throughput(int callers, double seconds)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    long end = start + (long) (seconds * 1e9);
    entries.reset();
    try (ExecutorService platform = Executors.newCachedThreadPool();
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<?>> running = new ArrayList<>();
      for (int i = 0; i < callers; i++) {
        SplittableRandom random = new SplittableRandom(i);
        running.add((i % 2 == 0 ? platform : virtual).submit(() -> call(random, end)));
      }
      for (Future<?> caller : running) {
        caller.get();
      }
    }
    return entries.sum() / (double) (System.nanoTime() - start);
  }

  @SuppressWarnings("ThreadPriorityCheck") // or two virtual threads would keep the carriers
  private void call(SplittableRandom random, long end) {
    double[][] results =
        slots.stream().map(slot -> new double[slot.expected.length]).toArray(double[][]::new);
    while (System.nanoTime() < end) {
      int which = random.nextInt(slots.size());
      for (int i = 0; i < CALLS_PER_TURN; i++) {
        multiply(slots.get(which), results[which]);
      }
      if (Thread.currentThread().isVirtual()) {
        Thread.yield();
      }
    }
  }

  private void multiply(Slot slot, double[] y) {
    try {
      y[0] = Double.NaN;
      requireNonNull(slot.plan.get()).multiply(slot.x, y);
      wrong.add(Arrays.equals(y, slot.expected) ? 0 : 1);
      entries.add(slot.matrix.nonzeros());
    } catch (IllegalStateException closed) {
      closedInUse.increment();
    }
    if (slot.calls.incrementAndGet() % CALLS_PER_PLAN == 0) {
      requireNonNull(slot.plan.getAndSet(Plan.tune(slot.matrix, slot.options))).close();
    }
  }
}
