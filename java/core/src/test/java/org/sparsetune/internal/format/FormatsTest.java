package org.sparsetune.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.Facts;

class FormatsTest {
  @ParameterizedTest
  @CsvSource({
    "COMPUTE, size_over_l2=0.1, DIRECT",
    "IMBALANCE, size_over_l2=0.6, DIRECT_FINE",
    "LATENCY, x_over_last_level=1 far_scatter=0.04, TWO_PHASE",
    "LATENCY, x_over_last_level=0.1 far_scatter=0.9, DIRECT",
    "COMPUTE, blocks_3=1, BLOCKS_3",
    "COMPUTE, blocks_3=1 few_values=1, DIRECT",
    "BANDWIDTH, blocks_3=1 symmetric=1 size_over_l2=50, MIRRORED_BLOCKS_3",
    "BANDWIDTH, full_diagonals=0.9 symmetric=1 size_over_last_level=2, MIRRORED_DIAGONALS",
    "COMPUTE, full_diagonals=0.9 symmetric=1 size_over_last_level=2, MIRRORED_ROWS"
  })
  void classAndStructureChooseTheRecipe(BottleneckClass bottleneck, String facts, String expected) {
    Map<String, Double> inputs =
        Stream.of(facts.split(" ", -1))
            .map(fact -> fact.split("=", -1))
            .collect(Collectors.toMap(pair -> pair[0], pair -> Double.valueOf(pair[1])));
    Facts known = feature -> inputs.getOrDefault(feature.label(), 0.0);
    assertThat(Formats.preferred(bottleneck, known, _ -> true).name()).isEqualTo(expected);
  }
}
