package org.sparsetune.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TaskTreeProperties {
  private static final int TASKS = 60;

  private static int[] forest(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.range(0, TASKS)
        .map(task -> task + 1 + random.nextInt(8))
        .map(up -> up < TASKS ? up : -1)
        .toArray();
  }

  @Property(seed = "1", tries = 100)
  void eachTaskAndItsLoopEndBeforeThoseThatAwaitItStart(
      @ForAll long seed,
      @ForAll boolean isUpward,
      @ForAll @IntRange(min = 1, max = 8) int threads) {
    int[] parent = forest(seed);
    AtomicInteger clock = new AtomicInteger();
    AtomicIntegerArray pieces = new AtomicIntegerArray(TASKS);
    int[] start = new int[TASKS];
    int[] end = new int[TASKS];
    TaskTree.Task work =
        (task, member) -> {
          start[task] = clock.incrementAndGet();
          member.forEach(task, (_, _) -> pieces.incrementAndGet(task));
          end[task] = pieces.get(task) == task ? clock.incrementAndGet() : -1;
        };
    if (isUpward) {
      new TaskTree(parent).upward(work, threads);
    } else {
      new TaskTree(parent).downward(work, threads);
    }
    assertThat(clock).hasValue(2 * TASKS);
    for (int task = 0; task < TASKS; task++) {
      if (parent[task] >= 0) {
        assertThat(end[isUpward ? task : parent[task]])
            .isLessThan(start[isUpward ? parent[task] : task]);
      }
    }
  }

  @Property(seed = "1", tries = 30)
  void aFailureInALoopStopsTheAncestorsAndIsRethrown(@ForAll long seed) {
    int[] parent = forest(seed);
    AtomicIntegerArray ran = new AtomicIntegerArray(TASKS);
    RuntimeException failure = new IllegalStateException();
    TaskTree.Task work =
        (task, member) ->
            member.forEach(
                5,
                (piece, _) -> {
                  ran.incrementAndGet(task);
                  if (task == 20 && piece == 3) {
                    throw failure;
                  }
                });
    assertThatThrownBy(() -> new TaskTree(parent).upward(work, 4)).isSameAs(failure);
    assertThat(ran.get(parent[20])).isZero();
  }
}
