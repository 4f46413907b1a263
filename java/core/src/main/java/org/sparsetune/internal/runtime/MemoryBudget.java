package org.sparsetune.internal.runtime;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Counts the bytes that the library holds off the heap. It refuses what would not fit beside the
 * heap, and asks for a garbage collection when enough of them may belong to dropped objects. The
 * collector cannot see those bytes, and would otherwise have no reason to run.
 */
public final class MemoryBudget {
  /** Below this, the machine's size is not looked up, which takes tens of milliseconds. */
  private static final long ALWAYS_GRANTED_BYTES = 32L << 20;

  private static final long MIN_BYTES_BETWEEN_COLLECTIONS = 128L << 20;

  /** What a JVM needs beside its heap and the collector's tables: code, classes and stacks. */
  private static final long JVM_BYTES = 96L << 20;

  private static final int HEAP_BYTES_PER_TABLE_BYTE = 16;
  private static final int CLEANER_WAIT_MILLIS = 300;

  private static final AtomicLong HELD = new AtomicLong();

  /** The least that was held since the last collection. No more than that is known to be live. */
  private static final AtomicLong LOW_WATER = new AtomicLong();

  private static final AtomicInteger BUILDS = new AtomicInteger();

  /** A stretch of work whose blocks are all known to be live, or are closed by it. */
  public interface Build extends AutoCloseable {
    @Override
    void close();
  }

  private static final class Machine {
    static final long BYTES =
        Math.min(
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize(),
            ControlGroups.memoryLimit(Path.of("/")));
  }

  private MemoryBudget() {}

  /** Returns the size of all blocks that are not yet freed. */
  public static long heldBytes() {
    return HELD.get();
  }

  /** Returns the memory of the machine, or the limit of a container or control group. */
  public static long machineBytes() {
    return Machine.BYTES;
  }

  /**
   * Checks that some more bytes would fit, without taking them.
   *
   * @param need says what needs them, to begin the error's message
   * @throws OutOfMemoryError if they would not
   */
  public static void requireRoom(long bytes, Supplier<String> need) {
    if (bytes > ALWAYS_GRANTED_BYTES && bytes > freeBytes()) {
      try {
        take(bytes, true);
        undo(bytes);
      } catch (OutOfMemoryError e) {
        throw new OutOfMemoryError(need.get() + ": " + e.getMessage());
      }
    }
  }

  /** Asks for a collection if one is due. A build does so first, since it will not later. */
  public static void collectIfDue() {
    if (isCollectionDue()) {
      take(0, true);
    }
  }

  /** Until it is closed, only a lack of memory is a reason for a collection. */
  public static Build beginBuild() {
    BUILDS.incrementAndGet();
    return BUILDS::decrementAndGet;
  }

  /** Books bytes that are about to be taken, or with a negative number given back. */
  static void change(long bytes) {
    if (bytes > 0 && HELD.get() + bytes > ALWAYS_GRANTED_BYTES) {
      take(bytes, BUILDS.get() == 0);
    } else {
      LOW_WATER.accumulateAndGet(HELD.addAndGet(bytes), Math::min);
    }
  }

  /** Takes back a change that did not happen. */
  static void undo(long bytes) {
    HELD.addAndGet(-bytes);
  }

  private static synchronized void take(long bytes, boolean mayCollect) {
    if (bytes <= machineBytes() && (bytes > freeBytes() || (mayCollect && isCollectionDue()))) {
      LOW_WATER.set(HELD.get());
      System.gc();
      for (int i = 0; i < CLEANER_WAIT_MILLIS && bytes > freeBytes(); i++) {
        LockSupport.parkNanos(1_000_000);
      }
    }
    if (bytes > freeBytes()) {
      throw new OutOfMemoryError(
          String.format(
              Locale.ROOT,
              "%d MiB more are needed off the heap, but of the machine's %d MiB the heap takes %d"
                  + " and sparsetune holds %d; close matrices and plans that are no longer needed",
              Math.ceilDiv(bytes, 1 << 20),
              machineBytes() >> 20,
              Runtime.getRuntime().totalMemory() >> 20,
              HELD.get() >> 20));
    }
    HELD.addAndGet(bytes);
  }

  private static long freeBytes() {
    long heap = Runtime.getRuntime().totalMemory();
    return machineBytes() - JVM_BYTES - heap - heap / HEAP_BYTES_PER_TABLE_BYTE - HELD.get();
  }

  /**
   * A collection takes time in proportion to the heap, so a fuller heap is collected less often.
   */
  private static boolean isCollectionDue() {
    Runtime runtime = Runtime.getRuntime();
    long live = Math.max(LOW_WATER.get(), runtime.totalMemory() - runtime.freeMemory());
    return HELD.get() - LOW_WATER.get() > Math.max(MIN_BYTES_BETWEEN_COLLECTIONS, live);
  }
}
