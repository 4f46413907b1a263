package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sparsetune.internal.memory.OffHeap;

/** Plans under threads and the garbage collector. */
@Timeout(120)
class PlanLifeTest {
  /** Large enough for several threads, with a row that is split between them. */
  private static final Example EXAMPLE =
      Examples.make(Examples.Shape.HUGE_ROW, Examples.Values.REAL, 3);

  private static CsrMatrix band(int rows) {
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, rows);
    SplittableRandom random = new SplittableRandom(1);
    for (int k = 0; k < 10 * rows; k++) {
      builder.add(k / 10, (k / 10 + random.nextInt(200)) % rows, random.nextDouble());
    }
    return builder.build();
  }

  @ParameterizedTest
  @EnumSource(Selector.class)
  void sharedPlansGiveTheSameBitsUntilTheyAreClosed(Selector selector) throws Exception {
    for (CsrMatrix matrix : List.of(EXAMPLE.matrix(), band(30_000))) {
      Plan plan = Plan.tune(matrix, Options.defaults().threads(4).selector(selector));
      double[] x = Examples.realVector(matrix.cols(), 1);
      double[] expected = new double[matrix.rows()];
      plan.multiply(2, x, 0, expected);
      CountDownLatch calls = new CountDownLatch(500);
      Runnable caller =
          () -> {
            double[] y = new double[matrix.rows()];
            while (true) {
              plan.multiply(2, x, 0, y);
              assertThat(Arrays.equals(y, expected)).isTrue();
              calls.countDown();
            }
          };
      try (ExecutorService platform = Executors.newCachedThreadPool();
          ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
        List<Future<?>> callers = new ArrayList<>();
        IntStream.range(0, 12)
            .forEach(i -> callers.add((i % 2 == 0 ? platform : virtual).submit(caller)));
        boolean ran = calls.await(60, TimeUnit.SECONDS);
        plan.close();
        for (Future<?> ended : callers) {
          assertThatThrownBy(ended::get).hasRootCauseMessage("the plan is closed");
        }
        assertThat(ran).isTrue();
      }
    }
  }

  @Test
  void tuningAgainGivesTheSameBits() {
    CsrMatrix matrix = band(30_000);
    double[] x = Examples.realVector(matrix.cols(), 1);
    double[][] y = new double[2][matrix.rows()];
    for (double[] product : y) {
      try (Plan plan = Plan.tune(matrix)) {
        plan.multiply(x, product);
      }
    }
    assertThat(y[0]).isEqualTo(y[1]);
  }

  @Test
  void droppedPlansAreFreed() throws InterruptedException {
    CsrMatrix matrix = band(30_000);
    long before = OffHeap.heldBytes();
    long bytes = 0;
    for (int i = 0; i < 20; i++) {
      bytes = Plan.tune(matrix).explanation().bytes();
    }
    while (OffHeap.heldBytes() >= before + bytes) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(bytes).isGreaterThan(1 << 20);
    assertThat(OffHeap.heldBytes()).isGreaterThan(12 * matrix.nonzeros());
  }

  /** The JIT compiler must first remove the wrappers of the arrays, so it waits for that. */
  @ParameterizedTest
  @EnumSource(names = {"NATIVE", "SCALAR"})
  void aMultiplyAllocatesNothing(Backend backend) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    try (Plan plan = Plan.tune(band(1000), Options.defaults().backend(backend))) {
      double[] x = new double[1000];
      double[] y = new double[1000];
      long least = Long.MAX_VALUE;
      for (int round = 0; round < 2000 && least > 0; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int call = 0; call < 500; call++) {
          plan.multiply(2, x, 0, y);
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      assertThat(least).isZero();
    }
  }
}
