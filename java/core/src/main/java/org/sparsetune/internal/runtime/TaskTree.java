package org.sparsetune.internal.runtime;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that form a forest, run from the leaves up or from the roots down. A task may open a loop,
 * in which threads that have no task of their own join it.
 */
public final class TaskTree {
  private static final int NONE = -1;

  /** The work of one task. */
  @FunctionalInterface
  public interface Task {
    void run(int task, Member member);
  }

  private final int[] parent;
  private final int[] firstChild;
  private final int[] nextSibling;

  /** Takes over each task's parent, which comes after it, or -1 for a root. */
  public TaskTree(int[] parent) {
    this.parent = parent;
    firstChild = new int[parent.length];
    nextSibling = new int[parent.length];
    Arrays.fill(firstChild, NONE);
    for (int task = parent.length - 1; task >= 0; task--) {
      if (parent[task] != NONE) {
        nextSibling[task] = firstChild[parent[task]];
        firstChild[parent[task]] = task;
      }
    }
  }

  /** Runs each task after its children, lower numbers first. A failure stops it and is rethrown. */
  public void upward(Task task, int threads) {
    new Traversal(task, true, Workers.members(threads)).run();
  }

  /** Runs each task after its parent, higher numbers first. A failure stops it and is rethrown. */
  public void downward(Task task, int threads) {
    new Traversal(task, false, Workers.members(threads)).run();
  }

  /** One thread of a traversal. */
  public static final class Member {
    private final Traversal traversal;
    private final int number;

    private Member(Traversal traversal, int number) {
      this.traversal = traversal;
      this.number = number;
    }

    /** Returns a number below {@link Workers#members}, which can index scratch memory. */
    public int number() {
      return number;
    }

    /** Runs some independent pieces, with whatever threads are idle, and waits for them. */
    public void forEach(int count, Job piece) {
      Recorder recorder = Workers.recorder();
      if (recorder != null) {
        recorder.loop(piece, count);
        return;
      }
      if (count > 1 && traversal.loops.length() > 1) {
        traversal.share(new Loop(count, piece), number);
        return;
      }
      for (int i = 0; i < count; i++) {
        piece.run(i, number);
      }
    }
  }

  private static final class Loop {
    final int count;
    final Job piece;
    final AtomicInteger started = new AtomicInteger();
    final AtomicInteger ended = new AtomicInteger();

    Loop(int count, Job piece) {
      this.count = count;
      this.piece = piece;
    }
  }

  private final class Traversal {
    private final Task work;
    private final boolean isUpward;
    private final AtomicReferenceArray<@Nullable Loop> loops;

    // These change under the traversal's lock.
    private final BitSet ready = new BitSet(parent.length);
    private final int[] awaited = new int[parent.length];
    private volatile boolean anyReady;
    private volatile int unfinished = parent.length;

    private volatile @Nullable Throwable failure;

    Traversal(Task work, boolean isUpward, int members) {
      this.work = work;
      this.isUpward = isUpward;
      loops = new AtomicReferenceArray<>(members);
      for (int task = 0; task < parent.length; task++) {
        ready.set(task, (isUpward ? firstChild[task] : parent[task]) == NONE);
        if (parent[task] != NONE) {
          awaited[parent[task]]++;
        }
      }
      anyReady = !ready.isEmpty();
    }

    void run() {
      Recorder recorder = Workers.recorder();
      if (recorder != null) {
        Member only = new Member(this, 0);
        recorder.tree((task, _) -> work.run(task, only), parent, isUpward, loops.length());
        return;
      }
      Workers.run((_, number) -> serve(number), 0, loops.length(), loops.length());
      rethrow();
    }

    private void rethrow() {
      switch (failure) {
        case null -> {}
        case RuntimeException exception -> throw exception;
        case Error error -> throw error;
        case Throwable checked -> throw new IllegalStateException(checked);
      }
    }

    private void serve(int number) {
      Member member = new Member(this, number);
      for (int spins = 0; unfinished > 0 && failure == null; ) {
        int task = anyReady ? claim() : NONE;
        if (task != NONE) {
          attempt(task, member);
        }
        spins = task != NONE || help(number) ? 0 : Workers.pause(spins);
      }
    }

    private void attempt(int task, Member member) {
      try {
        work.run(task, member);
        finish(task);
      } catch (Throwable e) {
        fail(e);
      }
    }

    private synchronized void fail(Throwable e) {
      failure = failure == null ? e : failure;
    }

    private synchronized int claim() {
      int task = isUpward ? ready.nextSetBit(0) : ready.length() - 1;
      if (task != NONE) {
        ready.clear(task);
        anyReady = !ready.isEmpty();
      }
      return task;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // it holds the lock
    private synchronized void finish(int task) {
      if (!isUpward) {
        for (int child = firstChild[task]; child != NONE; child = nextSibling[child]) {
          ready.set(child);
        }
      } else if (parent[task] != NONE && --awaited[parent[task]] == 0) {
        ready.set(parent[task]);
      }
      anyReady = !ready.isEmpty();
      unfinished--;
    }

    private boolean help(int number) {
      for (int i = 1; i < loops.length(); i++) {
        Loop loop = loops.get((number + i) % loops.length());
        if (loop != null && loop.started.get() < loop.count) {
          drain(loop, number);
          return true;
        }
      }
      return false;
    }

    void share(Loop loop, int number) {
      loops.set(number, loop);
      drain(loop, number);
      loops.set(number, null);
      for (int spins = 0; loop.ended.get() < loop.count; ) {
        spins = Workers.pause(spins);
      }
      rethrow();
    }

    private void drain(Loop loop, int number) {
      for (int i; (i = loop.started.getAndIncrement()) < loop.count; loop.ended.incrementAndGet()) {
        try {
          if (failure == null) {
            loop.piece.run(i, number);
          }
        } catch (Throwable e) {
          fail(e);
        }
      }
    }
  }
}
