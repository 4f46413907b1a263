package org.sparsetune.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Worker threads that serve one job at a time, with forks and joins of well under a microsecond.
 *
 * <p>A job's tasks are dealt in order into one share per thread, so that a task finds its data in
 * the same core's cache each time. The caller works on the first share. Whoever runs out takes
 * tasks from the end of another share, so a job never waits for a worker that has not started.
 */
final class Team {
  /** A round of spins takes a few microseconds. */
  private static final int SPINS_PER_ROUND = 128;

  private static final int ROUNDS_BEFORE_YIELD = 16;
  private static final int ROUNDS_BEFORE_NAPS = 400;
  private static final long NAP_NANOS = 50_000;

  /** Idle workers end, so that they do not pin a discarded class loader. */
  private static final long RETIRE_NANOS = 5_000_000_000L;

  private static final long ABSENT = 0;
  private static final long AWAKE = 1;
  private static final long PARKED = 2;

  private final Shares shares;
  private final @Nullable Thread[] workers;

  /** The threads of the job under way, the caller included, or 0. */
  private final AtomicInteger hired = new AtomicInteger();

  // Read only after a task is claimed, which the caller's writes precede and its return follows.
  private @Nullable Job job;
  private volatile @Nullable Throwable failure;

  Team(int size) {
    shares = new Shares(size);
    workers = new Thread[size];
  }

  int hired() {
    return hired.get();
  }

  /** Reserves the team for the caller, unless another has it. */
  boolean tryHire(int members) {
    return hired.compareAndSet(0, members);
  }

  void dismiss() {
    hired.setRelease(0);
  }

  /** Runs two or more tasks on the hired team, and rethrows a failure once all have ended. */
  void run(Job work, int first, int count) {
    Throwable thrown;
    try {
      job = work;
      forkAndJoin(first, count, Math.min(hired(), count));
      thrown = failure;
      if (thrown != null) {
        failure = null;
      }
    } finally {
      job = null;
    }
    if (thrown != null) {
      Team.<RuntimeException>rethrow(thrown);
    }
  }

  /** Kotlin and Scala throw checked exceptions undeclared. They pass as they do on one thread. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  private void forkAndJoin(int first, int count, int members) {
    // With one task each there is nothing to balance, and workers leave the other shares alone.
    int thieves = count == members ? 1 : members;
    for (int member = members - 1; member >= 0; member--) {
      int from = first + (int) ((long) count * member / members);
      int to = first + (int) ((long) count * (member + 1) / members);
      shares.deal(member, member == 0 ? from + 1 : from, to, thieves);
      if (member > 0 && shares.state(member) != AWAKE) {
        wake(member);
      }
    }
    attempt(first, 0);
    drain(0, members);
    for (int member = 0; member < members; member++) {
      awaitShare(member);
    }
  }

  private void drain(int member, int members) {
    for (int i = 0; i < members; i++) {
      int share = member + i < members ? member + i : member + i - members;
      for (int task; (task = shares.claim(share, member)) >= 0; ) {
        attempt(task, member);
        shares.finish(share);
      }
    }
  }

  private void attempt(int task, int member) {
    try {
      requireNonNull(job).run(task, member);
    } catch (Throwable e) {
      failure = e;
    }
  }

  private void awaitShare(int share) {
    for (long spins = 1; !shares.isFinished(share); spins++) {
      if (spins < SPINS_PER_ROUND * ROUNDS_BEFORE_NAPS) {
        spin(spins);
      } else {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // a spinning thread must not starve the one it awaits
  private static void spin(long spins) {
    if (spins % SPINS_PER_ROUND == 0 && spins > SPINS_PER_ROUND * ROUNDS_BEFORE_YIELD) {
      Thread.yield();
    } else {
      Thread.onSpinWait();
    }
  }

  private void wake(int member) {
    if (shares.changeState(member, PARKED, AWAKE)) {
      LockSupport.unpark(workers[member]);
    } else if (shares.changeState(member, ABSENT, AWAKE)) {
      try {
        Thread worker =
            Thread.ofPlatform()
                .daemon()
                .name("sparsetune-" + member)
                .inheritInheritableThreadLocals(false)
                .unstarted(() -> serve(member));
        worker.setContextClassLoader(null);
        workers[member] = worker;
        worker.start();
      } catch (OutOfMemoryError e) {
        // The system has no thread to give. The others take over this share.
        shares.changeState(member, AWAKE, ABSENT);
      }
    }
  }

  private void serve(int member) {
    SpinAllowance allowance = new SpinAllowance();
    do {
      allowance.wake();
      for (long spins = 1; spins % SPINS_PER_ROUND != 0 || allowance.spendRound(); spins++) {
        spin(spins);
        int thieves = shares.thievesIfOpen(member);
        if (thieves > 0) {
          drainAsWorker(member, thieves);
          allowance.earn();
          spins = 0;
        }
      }
    } while (sleep(member));
  }

  private void drainAsWorker(int member, int thieves) {
    if (member < thieves) {
      drain(member, thieves);
      return;
    }
    int task = shares.claim(member, member);
    if (task >= 0) {
      attempt(task, member);
      shares.finish(member);
    }
  }

  /** Returns false if nobody woke this worker for a long time, and it must end. */
  private boolean sleep(int member) {
    shares.changeState(member, AWAKE, PARKED);
    long since = System.nanoTime();
    while (shares.state(member) == PARKED && shares.thievesIfOpen(member) == 0) {
      if (System.nanoTime() - since >= RETIRE_NANOS || Thread.interrupted()) {
        return !shares.changeState(member, PARKED, ABSENT);
      }
      LockSupport.parkNanos(this, RETIRE_NANOS);
    }
    shares.changeState(member, PARKED, AWAKE);
    return true;
  }
}
