package org.sparsetune;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FeaturesTest {
  @Test
  void matchesAHandComputedMatrix() {
    // Rows {0, 1, 2, 40} and {5, 7}.
    CsrMatrix matrix =
        CsrMatrix.of(2, 50, new int[] {0, 4, 6}, new int[] {0, 1, 2, 40, 5, 7}, new double[6]);
    assertThat(Features.of(matrix))
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-12, Double.class)
        .isEqualTo(new Features(true, 0.06, 2, 4, 3, 1, 2, 40, 21, 19, 0.55, 0.45, 0.75, 0.5));
  }
}
