package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatienceTest {
  @ParameterizedTest
  @CsvSource({"0.97, 1000", "0.98, 100", "1.01, 100"})
  void onlyASlowSolveIsCancelled(double rate, int allowed) {
    Patience patience = new Patience();
    assertThat(
            IntStream.rangeClosed(1, 1000).takeWhile(i -> patience.proceed(i, Math.pow(rate, i))))
        .hasSize(allowed);
  }
}
