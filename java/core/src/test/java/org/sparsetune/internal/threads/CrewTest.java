package org.sparsetune.internal.threads;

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
class CrewTest {
  @Test
  void everyTaskRunsOnceAndNoMemberNumberIsShared() {
    Crew crew = new Crew(5);
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 3000; round++) {
      int count = random.nextInt(40);
      int threads = random.nextInt(1, 8);
      int[] runs = new int[count];
      AtomicIntegerArray inUse = new AtomicIntegerArray(crew.members(threads));
      crew.run(
          (task, member) -> {
            assertThat(inUse.getAndSet(member, 1)).isZero();
            runs[task - 7]++;
            inUse.set(member, 0);
          },
          7,
          count,
          threads);
      assertThat(Arrays.stream(runs).allMatch(n -> n == 1)).isTrue();
    }
  }

  @Test
  void workersReallyRunBesideTheCaller() {
    CountDownLatch both = new CountDownLatch(2);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Crew.Job meet =
        (_, _) -> {
          threads.add(Thread.currentThread());
          both.countDown();
          while (both.getCount() > 0 && !Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
          }
        };
    new Crew(2).run(meet, 0, 2, 2);
    assertThat(threads).hasSize(2);
  }

  @Test
  void aFailureReachesTheCallerAndTheCrewGoesOn() {
    Crew crew = new Crew(3);
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                crew.run(
                    (task, _) -> {
                      if (task == 5) {
                        throw new IllegalStateException("five");
                      }
                    },
                    0,
                    9,
                    3))
        .withMessage("five");
    AtomicInteger runs = new AtomicInteger();
    crew.run((_, _) -> runs.incrementAndGet(), 0, 9, 3);
    assertThat(runs).hasValue(9);
  }

  @Test
  void aJobMayStartAnother() {
    Crew crew = new Crew(2);
    AtomicInteger runs = new AtomicInteger();
    crew.run((_, _) -> crew.run((_, _) -> runs.incrementAndGet(), 0, 4, 2), 0, 4, 2);
    assertThat(runs).hasValue(16);
  }
}
