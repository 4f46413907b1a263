package org.sparsetune.bench.scaling;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntToDoubleFunction;

/**
 * Runs one fork on ideal cores. An idle core takes the first task that is ready, or else helps in
 * the loop of another task. The core that opened a loop works on it, and then waits for its end.
 */
final class Schedule {
  private record Event(double time, Runnable action) {}

  /** A loop that a task has opened. */
  private static final class Loop {
    final Queue<Fork.Strand> pieces;
    double end;

    Loop(Fork fork) {
      pieces = new ArrayDeque<>(fork.tasks());
    }
  }

  private final Fork fork;
  private final IntToDoubleFunction seconds;
  private final double loopSeconds;
  private final Queue<Event> events = new PriorityQueue<>(Comparator.comparingDouble(Event::time));
  private final Queue<Integer> ready;
  private final Queue<Loop> loops = new ArrayDeque<>();
  private final List<List<Integer>> followers = new ArrayList<>();
  private final int[] awaited;
  private int idle;
  private double now;

  /**
   * Prepares the replay of a fork.
   *
   * @param seconds the time of each span
   * @param loopSeconds what it costs to open a loop and to close it
   */
  Schedule(Fork fork, IntToDoubleFunction seconds, double loopSeconds) {
    this.fork = fork;
    this.seconds = seconds;
    this.loopSeconds = loopSeconds;
    idle = fork.threads();
    ready =
        new PriorityQueue<>(
            fork.isUpward() ? Comparator.<Integer>naturalOrder() : Comparator.reverseOrder());
    awaited = new int[fork.tasks().size()];
    fork.tasks().forEach(_ -> followers.add(new ArrayList<>()));
    for (int task = 0; task < fork.parent().length; task++) {
      int parent = fork.parent()[task];
      if (parent >= 0) {
        followers.get(fork.isUpward() ? task : parent).add(fork.isUpward() ? parent : task);
        awaited[fork.isUpward() ? parent : task]++;
      }
    }
  }

  /** Returns the seconds until the last task has ended. */
  double run() {
    for (int task = 0; task < awaited.length; task++) {
      if (awaited[task] == 0) {
        ready.add(task);
      }
    }
    for (employ(); !events.isEmpty(); employ()) {
      Event next = events.remove();
      now = next.time();
      next.action().run();
    }
    return now;
  }

  private void employ() {
    loops.removeIf(loop -> loop.pieces.isEmpty());
    while (idle > 0 && !(ready.isEmpty() && loops.isEmpty())) {
      idle--;
      if (ready.isEmpty()) {
        runPiece(loops.element(), () -> idle++);
        loops.removeIf(loop -> loop.pieces.isEmpty());
      } else {
        runSpan(ready.remove(), 0);
      }
    }
  }

  private void runSpan(int task, int span) {
    Fork.Strand strand = fork.tasks().get(task);
    double end = now + seconds.applyAsDouble(strand.spans().get(span));
    events.add(
        new Event(end, span < strand.forks().size() ? () -> open(task, span) : () -> finish(task)));
  }

  private void open(int task, int span) {
    Loop loop = new Loop(fork.tasks().get(task).forks().get(span));
    loops.add(loop);
    own(loop, () -> runSpan(task, span + 1));
  }

  private void own(Loop loop, Runnable then) {
    if (loop.pieces.isEmpty()) {
      events.add(new Event(Math.max(now, loop.end) + loopSeconds, then));
    } else {
      runPiece(loop, () -> own(loop, then));
    }
  }

  private void runPiece(Loop loop, Runnable then) {
    double end = now + seconds.applyAsDouble(loop.pieces.remove().spans().getFirst());
    loop.end = Math.max(loop.end, end);
    events.add(new Event(end, then));
  }

  private void finish(int task) {
    idle++;
    for (int follower : followers.get(task)) {
      if (--awaited[follower] == 0) {
        ready.add(follower);
      }
    }
  }
}
