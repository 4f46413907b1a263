package org.sparsetune.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Arrays;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TeamTest {
  private static void run(Team team, Job job, int first, int count, int threads) {
    assertThat(team.tryHire(threads)).isTrue();
    assertThat(team.tryHire(threads)).isFalse();
    try {
      team.run(job, first, count);
    } finally {
      team.dismiss();
    }
  }

  @Test
  void everyTaskRunsOnceAndNoMemberNumberIsShared() {
    Team team = new Team(5);
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 3000; round++) {
      int[] runs = new int[random.nextInt(2, 40)];
      int threads = random.nextInt(2, 6);
      AtomicIntegerArray inUse = new AtomicIntegerArray(threads);
      Job job =
          (task, member) -> {
            assertThat(inUse.getAndSet(member, 1)).isZero();
            runs[task - 7]++;
            inUse.set(member, 0);
          };
      run(team, job, 7, runs.length, threads);
      assertThat(Arrays.stream(runs).allMatch(n -> n == 1)).isTrue();
    }
  }

  @Test
  void workersReallyRunBesideTheCaller() {
    CountDownLatch both = new CountDownLatch(2);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Job meet =
        (_, _) -> {
          threads.add(Thread.currentThread());
          both.countDown();
          while (both.getCount() > 0 && !Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
          }
        };
    run(new Team(2), meet, 0, 2, 2);
    assertThat(threads).hasSize(2);
  }

  @Test
  void aFailureReachesTheCallerAndTheTeamGoesOn() {
    Team team = new Team(3);
    Job failing =
        (task, _) -> {
          if (task == 5) {
            throw new IllegalStateException("five");
          }
        };
    assertThatIllegalStateException()
        .isThrownBy(() -> run(team, failing, 0, 9, 3))
        .withMessage("five");
    AtomicInteger runs = new AtomicInteger();
    run(team, (_, _) -> runs.incrementAndGet(), 0, 9, 3);
    assertThat(runs).hasValue(9);
  }

  @Test
  void aJobMayStartAnother() {
    AtomicInteger runs = new AtomicInteger();
    Workers.run((_, _) -> Workers.run((_, _) -> runs.incrementAndGet(), 0, 4, 2), 0, 4, 2);
    assertThat(runs).hasValue(16);
  }

  @Test
  void aPhaseStartsOnlyWhenTheOneBeforeHasEnded() {
    int[] starts = {0, 7, 7, 8, 30};
    for (int round = 0; round < 2000; round++) {
      AtomicInteger done = new AtomicInteger();
      Workers.runPhases(
          (task, _) -> {
            assertThat(done.get()).isGreaterThanOrEqualTo(task < 7 ? 0 : task < 8 ? 7 : 8);
            done.incrementAndGet();
          },
          starts,
          4);
      assertThat(done).hasValue(30);
    }
  }
}
