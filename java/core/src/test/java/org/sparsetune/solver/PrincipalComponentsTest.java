package org.sparsetune.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.junit.jupiter.api.Test;
import org.sparsetune.CsrMatrix;

/**
 * Implicit centring, against the dense decomposition of a matrix that was centred entry by entry.
 */
class PrincipalComponentsTest {
  private static RealMatrix centred(CsrMatrix a) {
    RealMatrix dense = Spectra.dense(a);
    for (int j = 0; j < a.cols(); j++) {
      for (int pass = 0; pass < 2; pass++) {
        double mean = Arrays.stream(dense.getColumn(j)).average().orElseThrow();
        dense.setColumnVector(j, dense.getColumnVector(j).mapSubtract(mean));
      }
    }
    return dense;
  }

  @Property(tries = 100, seed = "4")
  void findsTheComponentsTheirVariancesAndTheRowsCoordinates(
      @ForAll @IntRange(min = 1, max = 200) int rows,
      @ForAll @IntRange(min = 1, max = 200) int cols,
      @ForAll @IntRange(min = 0, max = 4) int perRow,
      @ForAll @IntRange(min = 1, max = 25) int wanted,
      @ForAll boolean isHidden,
      @ForAll long seed) {
    CsrMatrix a = Spectra.random(rows, cols, perRow, seed);
    int count = Math.min(wanted, Math.min(rows, cols));
    TruncatedSvd svd = isHidden ? TruncatedSvd.of(new Spectra.Hidden(a)) : TruncatedSvd.of(a);
    SingularTriplets found = svd.subtractColumnMeans().largest(count).orThrow();
    RealMatrix dense = centred(a);
    double[] sigma =
        Arrays.copyOf(new SingularValueDecomposition(dense).getSingularValues(), count);
    assertThat(found.values()).containsExactly(sigma, within(1e-9));
    assertThat(found.explainedVariance())
        .containsExactly(Systems.map(sigma, s -> s * s / Math.max(1, rows - 1)), within(1e-9));
    double norm = dense.getFrobeniusNorm();
    if (isHidden) {
      assertThat(found.explainedVarianceRatio()[0]).isNaN();
    } else {
      assertThat(found.explainedVarianceRatio())
          .containsExactly(
              Systems.map(sigma, s -> norm == 0 ? 0 : s * s / norm / norm), within(1e-9));
    }
    double[][] coordinates = found.project(a);
    RealMatrix expected = dense.multiply(MatrixUtils.createRealMatrix(found.right()).transpose());
    for (int row = 0; row < rows; row++) {
      assertThat(coordinates[row]).containsExactly(expected.getRow(row), within(1e-12));
      assertThat(coordinates[row][0]).isCloseTo(sigma[0] * found.left()[0][row], within(1e-7));
    }
    assertThat(found.project(Spectra.dense(a).getRow(0)))
        .containsExactly(coordinates[0], within(1e-12));
  }

  @Test
  void timeStampsAndConstantsCostNoDigits() {
    CsrMatrix.Builder offsets = CsrMatrix.builder(300, 200);
    IntStream.range(0, 300).forEach(row -> offsets.add(row, 0, 1.7e15 + row % 7).add(row, 1, 1e20));
    CsrMatrix a = Spectra.random(300, 200, 5, 1).plus(1, offsets.build());
    double[] sigma = new SingularValueDecomposition(centred(a)).getSingularValues();
    SingularTriplets found = TruncatedSvd.of(a).subtractColumnMeans().largest(5).orThrow();
    assertThat(found.values()).containsExactly(Arrays.copyOf(sigma, 5), within(1e-9));
    assertThat(found.explainedVarianceRatio()[0])
        .isCloseTo(Math.pow(sigma[0] / centred(a).getFrobeniusNorm(), 2), within(1e-4));
    assertThat(TruncatedSvd.of(new Spectra.Hidden(a)).subtractColumnMeans().largest(5).converged())
        .isFalse();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> found.project(new double[3]))
        .withMessageContainingAll("3 columns", "200");
  }

  @Test
  void anOperatorGetsWideBlocksOnlyIfItsCallsAreCostly() {
    class Counted extends Spectra.Hidden {
      final boolean isCostly;
      int vectors;

      Counted(boolean isCostly) {
        super(Spectra.random(2000, 1500, 10, 0));
        this.isCostly = isCostly;
        TruncatedSvd.of(this).largest(40).orThrow();
      }

      @Override
      public void multiply(double[][] x, double[][] y) {
        vectors += x.length;
        super.multiply(x, y);
      }

      @Override
      public boolean hasCostlyCalls() {
        return isCostly;
      }
    }
    Counted cheap = new Counted(false);
    Counted costly = new Counted(true);
    assertThat(cheap.vectors).isLessThan(costly.vectors / 2);
    assertThat(costly.calls).isLessThan(cheap.calls / 2);
  }

  @Test
  void tooManyTripletsAreRefusedWithTheirSize() {
    assertThatThrownBy(() -> TruncatedSvd.of(Spectra.identity(200_000)).largest(100_000))
        .isInstanceOf(OutOfMemoryError.class)
        .hasMessageContainingAll("100,000 singular triplets", "305,176 MiB");
  }
}
