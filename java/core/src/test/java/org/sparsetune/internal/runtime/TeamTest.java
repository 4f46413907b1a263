package org.sparsetune.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.sparsetune.Undeclared;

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
  void moreThreadsNeedLargerShares() {
    assertThat(Workers.threadsFor(7_999, 4_000, 64)).isEqualTo(1);
    assertThat(Workers.threadsFor(8_000, 4_000, 64)).isEqualTo(2);
    assertThat(Workers.threadsFor(256_000, 4_000, 64)).isEqualTo(16);
    assertThat(Workers.threadsFor(Long.MAX_VALUE, 4_000, 48)).isEqualTo(48);
  }

  /** The larger team has several groups, and members that the caller does not steal from. */
  @ParameterizedTest
  @CsvSource({"5, 40, 3000", "21, 60, 1000", "21, 3000, 100"})
  void everyTaskRunsOnceAndNoMemberNumberIsShared(int size, int mostTasks, int rounds) {
    Team team = new Team(size);
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < rounds; round++) {
      int[] runs = new int[random.nextInt(2, mostTasks)];
      int threads = random.nextInt(2, size + 1);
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

  static Stream<Arguments> failures() {
    return Stream.of(
            new IllegalStateException(),
            new StackOverflowError(),
            new IOException(),
            new Throwable())
        .flatMap(thrown -> Stream.of(arguments(thrown, 0), arguments(thrown, 1)));
  }

  /** Member 0 is the caller. Neither member ends a task until both have one. */
  @ParameterizedTest
  @MethodSource("failures")
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void anyFailureReachesTheCallerAndTheTeamGoesOn(Throwable thrown, int failingMember) {
    Team team = new Team(3);
    Phaser both = new Phaser(2);
    Job failing =
        (_, member) -> {
          both.arriveAndAwaitAdvance();
          if (member == failingMember) {
            Undeclared.raise(thrown);
          }
        };
    assertThatThrownBy(() -> run(team, failing, 0, 2, 2)).isSameAs(thrown);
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
