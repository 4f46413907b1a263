package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.sparsetune.CsrMatrix;

/** The core alone has no dense solver. The other tests of these classes are in its module. */
class MissingDenseModuleTest {
  @Test
  void theFirstCallNamesTheDependencyToAdd() {
    CsrMatrix a = CsrMatrix.builder(1, 1).build();
    assertThatThrownBy(() -> Eigensolver.of(a))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("org.sparsetune:sparsetune-eigen");
    assertThatThrownBy(() -> TruncatedSvd.of(a)).hasMessageContaining("sparsetune-eigen");
  }
}
