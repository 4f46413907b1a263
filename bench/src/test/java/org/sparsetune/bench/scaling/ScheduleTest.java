package org.sparsetune.bench.scaling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Span number i takes i seconds, so each schedule can be worked out by hand. */
class ScheduleTest {
  private static List<Fork.Strand> tasks(int... seconds) {
    return IntStream.of(seconds).mapToObj(s -> new Fork.Strand(List.of(s), List.of())).toList();
  }

  private static double run(int cores, List<Fork.Strand> tasks, boolean isUpward, int... parent) {
    return new Schedule(new Fork("", cores, tasks, parent, isUpward), span -> span, 0.5).run();
  }

  @Test
  void anIdleCoreTakesTheNextTask() {
    assertThat(run(2, tasks(5, 1, 2, 4), true)).isEqualTo(7);
    assertThat(run(8, tasks(5, 1, 2, 4), true)).isEqualTo(5);
  }

  @Test
  void aTreeTakesAsLongAsItsLongestPath() {
    assertThat(run(8, tasks(3, 1, 2, 4), true, 3, 2, 3, -1)).isEqualTo(7);
    assertThat(run(8, tasks(3, 1, 5, 4), false, 3, 2, 3, -1)).isEqualTo(10);
  }

  @Test
  void idleCoresHelpInALoop() {
    Fork loop = new Fork("", 3, tasks(2, 2, 2, 2, 2, 2), new int[0], true);
    assertThat(run(3, List.of(new Fork.Strand(List.of(1, 3), List.of(loop))), true, -1))
        .isEqualTo(1 + 4 + 0.5 + 3);
  }
}
