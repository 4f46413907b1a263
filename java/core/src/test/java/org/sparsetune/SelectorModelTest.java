package org.sparsetune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.io.InputStream;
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
    assertThat(full.toString()).contains("more work than others", "a row has 2 entries on average");
    assertThat(explain(TEXT, Example.of(new double[] {4})).bottleneck())
        .isEqualTo(Bottleneck.COMPUTE);
  }

  @Test
  void theShippedModelOfFormatOneStillLoadsWhole() throws IOException {
    try (InputStream bytes = getClass().getResourceAsStream("format-1.model")) {
      String text = new String(bytes.readAllBytes(), UTF_8);
      assertThat(SelectorModel.parse(text)).hasToString(text);
      assertThat(explain(text, Example.of(new double[] {4})).predictedSeconds())
          .isEqualTo(
              explain(SelectorModel.shipped().toString(), Example.of(new double[] {4}))
                  .predictedSeconds());
    }
  }

  @ParameterizedTest
  @CsvSource({"TREE, IMBALANCE, CSR", "BAYES, LATENCY, CSR + prefetch"})
  void thePublishedMethodAppliesItsClassifiersRemedy(
      Selector selector, Bottleneck named, String remedy) {
    String text =
        "sparsetune-model 2\nIMBALANCE: row_mean > 0\nbayes COMPUTE 0.9: row_mean 5 1\nbayes LATENCY 0.1: row_mean 0 1";
    Options options = Options.defaults().model(SelectorModel.parse(text)).selector(selector);
    try (Plan plan = Plan.tune(Example.of(new double[] {4}).matrix(), options)) {
      assertThat(plan.explanation().bottleneck()).isEqualTo(named);
      assertThat(plan.explanation().recipe()).startsWith(remedy);
    }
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
        "model 1 | model 3 | line 1",
        "row_mean | length | 'length' is none of",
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
