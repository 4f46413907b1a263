package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

/** Plans under threads and the garbage collector. */
@Timeout(120)
class PlanLifeTest {
  /** Large enough for several threads, with a row that is split between them. */
  private static final Example EXAMPLE =
      Examples.make(Examples.Shape.HUGE_ROW, Examples.Values.REAL, 3);

  @ParameterizedTest
  @EnumSource(Selector.class)
  void sharedPlansGiveTheSameBitsUntilTheyAreClosed(Selector selector) throws Exception {
    for (CsrMatrix matrix : List.of(EXAMPLE.matrix(), Examples.band(30_000, 10))) {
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
    CsrMatrix matrix = Examples.band(30_000, 10);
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
    CsrMatrix matrix = Examples.band(30_000, 10);
    long before = Hardware.offHeapBytes();
    long bytes = 0;
    for (int i = 0; i < 20; i++) {
      bytes = Plan.tune(matrix).explanation().bytes();
    }
    while (Hardware.offHeapBytes() >= before + bytes) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(bytes).isGreaterThan(1 << 20);
    assertThat(Hardware.offHeapBytes()).isGreaterThan(12 * matrix.nonzeros());
    matrix.close();
  }
}
