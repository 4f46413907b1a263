package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorModelTest {
  private static final String TEXT =
      "sparsetune-model 1\ngain: 1 0 0 0 0\nIMBALANCE: row_mean > 1.5, density <= 1\n";

  private static Explanation explain(String model, Example example) {
    try (Plan plan =
        Plan.tune(example.matrix(), Options.defaults().model(SelectorModel.parse(model)))) {
      return plan.explanation();
    }
  }

  @Test
  void aUsersModelDecidesAndExplains() {
    Explanation full = explain(TEXT, Example.of(new double[] {4, 1}, new double[] {1, 3}));
    assertThat(full.bottleneck()).isEqualTo(Bottleneck.IMBALANCE);
    assertThat(full.features()).isEqualTo(Map.of("row_mean", 2.0, "density", 1.0));
    assertThat(full.predictedGain()).isCloseTo(Math.E, within(1e-12));
    assertThat(full.toString()).contains("row_mean 2.00 > 1.50", "2.7x");
    assertThat(explain(TEXT, Example.of(new double[] {4})).bottleneck())
        .isEqualTo(Bottleneck.COMPUTE);
  }

  @Test
  void readsItsOwnTextAndTextAsPeopleSaveIt() {
    String shipped = SelectorModel.shipped().toString();
    String edited =
        "\uFEFF# mine\n\n"
            + shipped.toUpperCase(Locale.ROOT).replace(' ', '\t').replace("\n", " \r\n");
    assertThat(SelectorModel.parse(edited)).hasToString(shipped);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "model 1 | model 2 | line 1",
        "row_mean | rows | 'rows' is none of",
        "> | = | line 3",
        "1.5 | 1,5 | line 3",
        "1 0 0 | 1 | of 5 numbers"
      })
  void namesTheLineAndTheCause(String good, String bad, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SelectorModel.parse(TEXT.replace(good, bad)))
        .withMessageContaining(message);
  }
}
