package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.sparsetune.Example;

/** The test by which a caller chooses conjugate gradients. */
class NearSymmetryTest {
  private static boolean isNearlySymmetric(double[][] dense) {
    return Example.of(dense).matrix().isSymmetric(1e-12);
  }

  @Test
  void roundingDoesNotCountAgainstSymmetry() {
    assertThat(isNearlySymmetric(new double[][] {{0, 1}, {Math.nextUp(1.0), 0}})).isTrue();
    assertThat(isNearlySymmetric(new double[][] {{4, 1e-17}, {0, 3}})).isTrue();
  }

  @Test
  void aRealDifferenceCountsAtAnyScale() {
    assertThat(isNearlySymmetric(new double[][] {{4, 1}, {1.000001, 3}})).isFalse();
    assertThat(isNearlySymmetric(new double[][] {{4e-200, 1e-200}, {0, 3e-200}})).isFalse();
    assertThat(isNearlySymmetric(new double[][] {{4e200, 0}, {1e200, 3e200}})).isFalse();
    assertThat(isNearlySymmetric(new double[][] {{4, Double.NaN}, {1, 3}})).isFalse();
    assertThat(isNearlySymmetric(new double[][] {{1, 0}})).isFalse();
  }
}
