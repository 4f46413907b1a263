package org.sparsetune.internal.backend;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lends a plan's calls, a bounded number at once, and knows when none is under way. */
final class CallPool {
  private static final int SIZE = Math.max(4, Runtime.getRuntime().availableProcessors());

  private final Supplier<Call> maker;
  private final Semaphore permits = new Semaphore(SIZE);
  private final AtomicReferenceArray<@Nullable Call> idle = new AtomicReferenceArray<>(SIZE);
  private volatile boolean closed;

  CallPool(Supplier<Call> maker) {
    this.maker = maker;
  }

  /** Waits while all calls are lent. */
  Call borrow() {
    permits.acquireUninterruptibly();
    try {
      if (closed) {
        throw new IllegalStateException("the plan is closed");
      }
      for (int i = 0; i < SIZE; i++) {
        Call call = idle.get(i);
        if (call != null && idle.compareAndSet(i, call, null)) {
          return call;
        }
      }
      return maker.get();
    } catch (RuntimeException | Error e) {
      permits.release();
      throw e;
    }
  }

  void giveBack(Call call) {
    call.forgetOperands();
    int i = 0;
    while (i < SIZE && !idle.compareAndSet(i, null, call)) {
      i++;
    }
    if (i == SIZE) {
      call.close();
    }
    permits.release();
  }

  /** Refuses new calls, waits for those under way, and then runs {@code release}. */
  void close(Runnable release) {
    closed = true;
    permits.acquireUninterruptibly(SIZE);
    try {
      for (int i = 0; i < SIZE; i++) {
        Call call = idle.getAndSet(i, null);
        if (call != null) {
          call.close();
        }
      }
      release.run();
    } finally {
      permits.release(SIZE);
    }
  }
}
