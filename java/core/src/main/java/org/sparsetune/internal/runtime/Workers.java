package org.sparsetune.internal.runtime;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The library's threads. Each job that is under way has a {@link Team} to itself. A job that starts
 * beside others gets the processors that they leave, and with none left runs on its caller alone.
 */
public final class Workers {
  private static final int PROCESSORS =
      Math.min(Runtime.getRuntime().availableProcessors(), Team.MAX_SIZE);
  private static final int MAX_TEAMS = 4;
  private static final int HEAP_PER_SCRATCH_BYTE = 8;
  private static final int SPINS_BEFORE_YIELDS = 2_000;
  private static final int SPINS_BEFORE_NAPS = 6_000;
  private static final long NAP_NANOS = 50_000;

  /** Made for the first job that has work for two threads, which a small program never has. */
  private static final class Teams {
    static final Team[] ALL = new Team[Math.clamp(PROCESSORS / 2, 1, MAX_TEAMS)];

    static {
      for (int i = 0; i < ALL.length; i++) {
        ALL[i] = new Team(PROCESSORS);
      }
    }
  }

  /** A thread that never runs. If it may access a segment, any thread may. */
  private static final Thread STRANGER = new Thread(null, null, "sparsetune-stranger", 0, false);

  static {
    STRANGER.setContextClassLoader(null);
  }

  private static final ScopedValue<Recorder> RECORDER = ScopedValue.newInstance();

  private Workers() {}

  /** Runs an action, and leaves the jobs that it starts on this thread to a recorder. */
  public static void record(Recorder recorder, Runnable action) {
    ScopedValue.where(RECORDER, recorder).run(action);
  }

  static @Nullable Recorder recorder() {
    return RECORDER.isBound() ? RECORDER.get() : null;
  }

  /** Returns what a fork and join of some threads costs, where that of two costs 1. */
  public static int forkCost(int threads) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(threads - 1);
  }

  /**
   * Returns how many threads some work is worth. Each one's share must grow with the fork's cost.
   *
   * @param leastShare the work for each thread from which two are worth their fork
   */
  public static int threadsFor(long work, long leastShare, int most) {
    long best = 1;
    for (int cost = 1; cost <= forkCost(most); cost++) {
      best = Math.max(best, Math.min(1L << cost, work / leastShare / cost));
    }
    return (int) Math.min(best, most);
  }

  /** Returns the most threads that work on a job that asks for {@code threads}. */
  public static int members(int threads) {
    return Math.min(threads, RECORDER.isBound() ? RECORDER.get().processors() : PROCESSORS);
  }

  /**
   * Returns how many of some threads may each keep some bytes on the heap. Those beyond the second
   * get only a small part of it, so a job needs about the same heap on any number of processors.
   */
  public static int withinHeap(int threads, long bytesEach) {
    long affordable = Runtime.getRuntime().maxMemory() / HEAP_PER_SCRATCH_BYTE / bytesEach;
    return (int) Math.min(Math.max(2, affordable), members(threads));
  }

  /** Returns whether the workers may use a segment, which they may not if it is confined. */
  public static boolean mayAccess(MemorySegment segment) {
    return segment.isAccessibleBy(STRANGER);
  }

  /** Runs {@code count} tasks from {@code first}, and rethrows a failure once all have ended. */
  public static void run(Job job, int first, int count, int threads) {
    Team team = hire(Math.min(threads, count));
    try {
      runPhase(team, job, first, count, threads);
    } finally {
      dismiss(team);
    }
  }

  /**
   * Runs phases one after the other, on one team and with a barrier after each.
   *
   * @param starts each phase's first task, and then the end of the last phase
   */
  public static void runPhases(Job job, int[] starts, int threads) {
    Team team = hire(Math.min(threads, starts[starts.length - 1] - starts[0]));
    try {
      for (int phase = 0; phase + 1 < starts.length; phase++) {
        runPhase(team, job, starts[phase], starts[phase + 1] - starts[phase], threads);
      }
    } finally {
      dismiss(team);
    }
  }

  private static void runPhase(@Nullable Team team, Job job, int first, int count, int threads) {
    if (team != null && count > 1) {
      team.run(job, first, count);
    } else if (count > 1 && threads > 1 && RECORDER.isBound()) {
      RECORDER.get().phase(job, first, count, members(Math.min(threads, count)));
    } else {
      for (int task = first; task < first + count; task++) {
        job.run(task, 0);
      }
    }
  }

  /** Returns a team of two or more, or null if the caller must work alone. */
  private static @Nullable Team hire(int wanted) {
    if (wanted <= 1 || RECORDER.isBound()) {
      return null;
    }
    int idle = PROCESSORS;
    for (Team team : Teams.ALL) {
      idle -= team.hired();
    }
    for (int i = 0; i < Teams.ALL.length && idle > 1; i++) {
      if (Teams.ALL[i].tryHire(Math.min(wanted, idle))) {
        return Teams.ALL[i];
      }
    }
    return null;
  }

  private static void dismiss(@Nullable Team team) {
    if (team != null) {
      team.dismiss();
    }
  }

  /** Waits a little, the longer the more often it has waited, and returns the new count. */
  @SuppressWarnings("ThreadPriorityCheck") // a spinning thread must not starve the one it awaits
  public static int pause(int spins) {
    if (spins < SPINS_BEFORE_YIELDS) {
      Thread.onSpinWait();
    } else if (spins < SPINS_BEFORE_NAPS) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(NAP_NANOS);
    }
    return Math.min(spins + 1, SPINS_BEFORE_NAPS);
  }
}
