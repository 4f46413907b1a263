package org.sparsetune.internal.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Decides which threads may lead an OpenMP team. Only a few may, since the runtime keeps a team for
 * each thread that ever led one. The others use the library's own workers, with the same results.
 */
public final class OpenMp {
  private static final int MAX_LEADERS = 2;
  private static final AtomicReferenceArray<@Nullable Thread> LEADERS =
      new AtomicReferenceArray<>(MAX_LEADERS);

  private static volatile boolean loaded;
  private static boolean tried;

  private OpenMp() {}

  /** Loads the library at the first call, and returns whether this thread may use it. */
  public static boolean admitsCurrentThread() {
    Thread current = Thread.currentThread();
    for (int i = 0; i < MAX_LEADERS; i++) {
      if (current.equals(LEADERS.get(i))) {
        return true;
      }
    }
    // A virtual thread would leave a team on each of its carriers.
    for (int i = 0; i < MAX_LEADERS && !current.isVirtual() && (loaded || load()); i++) {
      Thread leader = LEADERS.get(i);
      if ((leader == null || !leader.isAlive()) && LEADERS.compareAndSet(i, leader, current)) {
        return true;
      }
    }
    return false;
  }

  /** With OMP_PROC_BIND or OMP_PLACES set, loading pins a thread, so a short-lived one does it. */
  private static synchronized boolean load() {
    if (!tried) {
      tried = true;
      try {
        loaded =
            CompletableFuture.supplyAsync(
                    () -> NativeLibrary.loadOpenMp().value() != null,
                    loader -> Thread.ofPlatform().daemon().start(loader))
                .join();
      } catch (OutOfMemoryError e) {
        return false; // the system has no thread to give, so it would give OpenMP none either
      }
    }
    return loaded;
  }
}
