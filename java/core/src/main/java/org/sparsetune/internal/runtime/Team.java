package org.sparsetune.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Worker threads that serve one job at a time. No thread's part in a fork or a join grows faster
 * than the logarithm of the team's size.
 *
 * <p>The caller announces a job in one word, which all workers watch. Each member has a share of
 * consecutive tasks, so that a task finds its data in the same core's cache each time. Whoever runs
 * out takes tasks from the ends of a few other shares. The caller at last looks at all of them, so
 * a job never waits for a worker that has not started.
 */
final class Team {
  private static final int MEMBER_BITS = 12;
  static final int MAX_SIZE = (1 << MEMBER_BITS) - 1;

  /** A round of spins takes a few microseconds. */
  private static final int SPINS_PER_ROUND = 128;

  private static final int ROUNDS_BEFORE_YIELD = 16;
  private static final int ROUNDS_BEFORE_NAPS = 400;
  private static final long NAP_NANOS = 50_000;

  /** Each member that joins a job wakes up to this many others. */
  private static final int WAKES = 4;

  /** Idle workers end, so that they do not pin a discarded class loader. */
  private static final long RETIRE_NANOS = 5_000_000_000L;

  private static final int ABSENT = 0;
  private static final int AWAKE = 1;
  private static final int PARKED = 2;

  private final Shares shares;
  private final @Nullable Thread[] workers;
  private final AtomicIntegerArray states;

  /** The threads of the job under way, the caller included, or 0. */
  private final AtomicInteger hired = new AtomicInteger();

  /** The latest job's number, and in the low bits its count of members. */
  private volatile long announced;

  // These hold from a step's claim until it is finished, since the job cannot end in between.
  private @Nullable Job job;
  private int first;
  private int count;
  private int steps;

  private volatile @Nullable Throwable failure;

  Team(int size) {
    shares = new Shares(size);
    workers = new Thread[size];
    states = new AtomicIntegerArray(size);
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
  void run(Job work, int firstTask, int tasks) {
    int members = Math.min(hired(), tasks);
    int stepsEach = Math.min(Math.ceilDiv(tasks, members), Shares.MAX_STEPS);
    long goal = shares.finished() + (long) members * stepsEach;
    long call = (announced | MAX_SIZE) + 1 + members;
    job = work;
    first = firstTask;
    count = tasks;
    steps = stepsEach;
    announced = call;
    join(call, 0);
    await(call, goal);
    job = null;
    Throwable thrown = failure;
    if (thrown != null) {
      failure = null;
      Team.<RuntimeException>rethrow(thrown);
    }
  }

  /** Kotlin and Scala throw checked exceptions undeclared. They pass as they do on one thread. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  private static int members(long call) {
    return (int) call & MAX_SIZE;
  }

  /** A member's victims are those whose numbers differ from its own in one bit. */
  private void join(long call, int member) {
    int members = members(call);
    for (int other = WAKES * member + 1;
        other <= WAKES * (member + 1) && other < members;
        other++) {
      if (states.get(other) != AWAKE) {
        wake(other);
      }
    }
    // With one task each there is nothing to balance.
    boolean steals = member == 0 || steps > 1;
    drain(call, member, member);
    for (int bit = 1; steals && bit < members; bit *= 2) {
      if ((member ^ bit) < members) {
        drain(call, member ^ bit, member);
      }
    }
  }

  private void drain(long call, int share, int member) {
    int stepsEach = steps;
    int done = 0;
    for (int step;
        (step = shares.claim(share, share == member, call >>> MEMBER_BITS, stepsEach)) >= 0;
        done++) {
      long from = (long) count * share / members(call);
      long tasks = (long) count * (share + 1) / members(call) - from;
      attempt(from + tasks * step / stepsEach, from + tasks * (step + 1) / stepsEach, member);
    }
    if (done > 0) {
      shares.finish(share, done, members(call), stepsEach);
    }
  }

  private void attempt(long from, long to, int member) {
    for (int task = first + (int) from, end = first + (int) to; task < end; task++) {
      try {
        requireNonNull(job).run(task, member);
      } catch (Throwable e) {
        failure = e;
      }
    }
  }

  private void await(long call, long goal) {
    for (long spins = 1; shares.finished() != goal; spins++) {
      if (spins == SPINS_PER_ROUND) {
        for (int share = members(call) - 1; share > 0; share--) {
          drain(call, share, 0);
        }
      } else if (spins < SPINS_PER_ROUND * ROUNDS_BEFORE_NAPS) {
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
    if (states.compareAndSet(member, PARKED, AWAKE)) {
      LockSupport.unpark(workers[member]);
    } else if (states.compareAndSet(member, ABSENT, AWAKE)) {
      try {
        Thread worker = new Thread(null, () -> serve(member), "sparsetune-" + member, 0, false);
        worker.setDaemon(true);
        worker.setContextClassLoader(null);
        workers[member] = worker;
        worker.start();
      } catch (OutOfMemoryError e) {
        // The system has no thread to give. The others take over this share.
        states.set(member, ABSENT);
      }
    }
  }

  private void serve(int member) {
    SpinAllowance allowance = new SpinAllowance();
    long seen = 0;
    do {
      allowance.wake();
      for (long spins = 1; spins % SPINS_PER_ROUND != 0 || allowance.spendRound(); spins++) {
        spin(spins);
        long call = announced;
        if (call != seen && member < members(call)) {
          seen = call;
          join(call, member);
          allowance.earn();
          spins = 0;
        }
      }
    } while (sleep(member, seen));
  }

  /** Returns false if nobody woke this worker for a long time, and it must end. */
  private boolean sleep(int member, long seen) {
    states.set(member, PARKED);
    long since = System.nanoTime();
    long call = announced;
    while (states.get(member) == PARKED && (call == seen || member >= members(call))) {
      if (System.nanoTime() - since >= RETIRE_NANOS || Thread.interrupted()) {
        return !states.compareAndSet(member, PARKED, ABSENT);
      }
      LockSupport.parkNanos(this, RETIRE_NANOS);
    }
    states.set(member, AWAKE);
    return true;
  }
}
