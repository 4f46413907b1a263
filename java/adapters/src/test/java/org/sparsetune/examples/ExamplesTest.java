package org.sparsetune.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

class ExamplesTest {
  @Test
  void poissonsErrorFallsWithTheSquareOfTheStep() {
    assertThat(Poisson.solve(19) / Poisson.solve(39)).isCloseTo(4, within(0.02));
  }

  @Test
  void pageRankMatchesTheClosedForm() {
    // Page 0 links to page 1, which links nowhere: r0 = (1 - 0.85 r0) / 2.
    double[] rank = PageRank.rank(CsrMatrix.builder(2, 2).add(0, 1, 1).build());
    assertThat(rank).containsExactly(new double[] {1 / 2.85, 1.85 / 2.85}, within(1e-10));
  }

  @Test
  void arpackFindsTheLaplaciansLargestEigenvalue() {
    try (Plan plan = Plan.tune(Poisson.laplacian(20))) {
      assertThat(Eigenvalues.largest(plan, 1)[0])
          .isCloseTo(4 + 4 * Math.cos(Math.PI / 21), within(1e-10));
    }
  }
}
