package org.sparsetune.internal.backend;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** OpenMP keeps a team for each thread that ever led one, so only a few threads may lead. */
final class TeamLeaders {
  private static final int MOST = 2;
  private static final AtomicReferenceArray<@Nullable Thread> LEADERS =
      new AtomicReferenceArray<>(MOST);

  private TeamLeaders() {}

  static boolean admitsCurrentThread() {
    Thread current = Thread.currentThread();
    for (int i = 0; i < MOST; i++) {
      if (current.equals(LEADERS.get(i))) {
        return true;
      }
    }
    // A virtual thread would leave a team on each of its carriers.
    for (int i = 0; i < MOST && !current.isVirtual(); i++) {
      Thread leader = LEADERS.get(i);
      if ((leader == null || !leader.isAlive()) && LEADERS.compareAndSet(i, leader, current)) {
        return true;
      }
    }
    return false;
  }
}
