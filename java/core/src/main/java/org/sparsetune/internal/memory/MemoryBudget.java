package org.sparsetune.internal.memory;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts the off-heap bytes that the library holds. The collector cannot see them, so a program
 * that drops matrices and plans without filling its heap would otherwise run the machine dry.
 */
public final class MemoryBudget {
  /** Below this, the machine's size is not even looked up: that takes tens of milliseconds. */
  private static final long ALWAYS_GRANTED = 128L << 20;

  private static final int CLEANER_WAIT_MILLIS = 500;

  private static final AtomicLong HELD = new AtomicLong();
  private static long machineSize;
  private static long collectAt;

  private MemoryBudget() {}

  static void take(long bytes) {
    if (HELD.get() + bytes > ALWAYS_GRANTED) {
      makeRoom(bytes);
    }
    HELD.addAndGet(bytes);
  }

  static void giveBack(long bytes) {
    HELD.addAndGet(-bytes);
  }

  static long held() {
    return HELD.get();
  }

  /** Returns the memory of the machine, or of the container. */
  public static synchronized long machineBytes() {
    if (machineSize == 0) {
      machineSize =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }
    return machineSize;
  }

  private static synchronized void makeRoom(long bytes) {
    long machineBytes = machineBytes();
    collectAt = Math.min(Math.max(collectAt, machineBytes / 4), nextCollection(0));
    if (HELD.get() + bytes > collectAt && bytes <= machineBytes) {
      System.gc();
      for (int i = 0; i < CLEANER_WAIT_MILLIS && HELD.get() + bytes > machineBytes; i++) {
        LockSupport.parkNanos(1_000_000);
      }
      collectAt = nextCollection(bytes);
    }
    if (HELD.get() + bytes > machineBytes) {
      throw new OutOfMemoryError(
          "%d MiB more are needed off the heap, but sparsetune holds %d of the machine's %d MiB"
              .formatted(bytes >> 20, HELD.get() >> 20, machineBytes >> 20));
    }
  }

  private static long nextCollection(long bytes) {
    long held = HELD.get() + bytes;
    return held + (machineBytes() - held) / 4;
  }
}
