package org.sparsetune.internal.tune;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.internal.format.survey.BottleneckClass;

class ProfileTest {
  @ParameterizedTest
  @CsvSource({
    "1.0, 1.0, 1.0, COMPUTE",
    "3.0, 1.3, 1.0, LATENCY",
    "1.3, 1.2, 1.0, BANDWIDTH",
    "1.75, 1.2, 1.8, IMBALANCE"
  })
  void theHighestRatioOverItsThresholdNamesTheClass(
      double noxmiss, double inflate, double balance, BottleneckClass expected) {
    assertThat(new Profile(noxmiss, inflate, balance).bottleneck()).isEqualTo(expected);
  }
}
