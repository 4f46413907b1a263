package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Examples;
import org.sparsetune.Plan;
import org.sparsetune.Undeclared;

class ThrowingPreconditionerTest {
  private static final int ROWS = 200_000;

  /** The caller's part waits until a worker has thrown, so the caller cannot do all the work. */
  private record ThrowsOnAWorker(Thread caller, CountDownLatch thrown) implements Preconditioner {
    @Override
    public void apply(double[] r, double[] z) {
      System.arraycopy(r, 0, z, 0, r.length);
    }

    @Override
    public Optional<Pointwise> pointwise() {
      return Optional.of(
          (r, z, from, to) -> {
            if (!Thread.currentThread().equals(caller)) {
              thrown.countDown();
              Undeclared.raise(new IOException("from a worker"));
            }
            while (thrown.getCount() > 0 && !caller.isInterrupted()) {
              LockSupport.parkNanos(100_000);
            }
            System.arraycopy(r, from, z, from, to - from);
          });
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aCheckedExceptionOnAWorkerReachesTheCaller() {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "there are no workers");
    CsrMatrix.Builder builder = CsrMatrix.builder(ROWS, ROWS);
    for (int i = 0; i < ROWS; i++) {
      builder.add(i, i, 1 + i % 7);
    }
    Preconditioner throwing = new ThrowsOnAWorker(Thread.currentThread(), new CountDownLatch(1));
    try (CsrMatrix a = builder.build();
        Plan plan = Plan.tune(a);
        Solver solver = Solver.cg(plan).preconditioner(throwing)) {
      assertThatThrownBy(() -> solver.solve(Examples.realVector(ROWS, 1), new double[ROWS]))
          .isInstanceOf(IOException.class)
          .hasMessage("from a worker");
    }
  }
}
