package org.sparsetune.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ojalgo.matrix.MatrixC128;
import org.ojalgo.matrix.MatrixR064;
import org.ojalgo.matrix.store.GenericStore;
import org.ojalgo.matrix.store.MatrixStore;
import org.ojalgo.matrix.store.R064CSR;
import org.ojalgo.matrix.store.SparseStore;
import org.ojalgo.scalar.ComplexNumber;
import org.ojalgo.scalar.Quaternion;
import org.ojalgo.structure.Access2D;
import org.sparsetune.CsrMatrix;
import org.sparsetune.adapters.internal.RowArrays;

class OjAlgoMatricesTest {
  static List<String> entries(CsrMatrix matrix) {
    RowArrays rows = RowArrays.of(matrix);
    List<String> entries = new ArrayList<>();
    for (int row = 0; row < matrix.rows(); row++) {
      for (int k = rows.start()[row]; k < rows.start()[row + 1]; k++) {
        entries.add(row + "," + rows.columns()[k] + "=" + rows.values()[k]);
      }
    }
    return entries;
  }

  @ParameterizedTest
  @CsvSource({"46340, 46340", "46341, 46341", "65536, 32768", "100000, 100000", "3000, 2000000"})
  void entriesStayInPlaceAtAnySize(int rows, int cols) {
    CsrMatrix matrix =
        CsrMatrix.builder(rows, cols).add(rows / 2, cols / 2, 2).add(rows - 1, cols - 1, 3).build();
    MatrixStore<Double> copy = OjAlgoMatrices.toOjAlgo(matrix);
    List<String> listed = new ArrayList<>();
    copy.nonzeros().forEach(e -> listed.add(e.row() + "," + e.column() + "=" + e.doubleValue()));
    assertThat(listed).isEqualTo(entries(matrix));
    assertThat(copy.doubleValue(rows - 1, cols - 1)).isEqualTo(3);
    assertThat(entries(OjAlgoMatrices.from(copy))).isEqualTo(listed);
  }

  /** A walk over these 10^12 cells would not end. */
  @Test
  void sparseMatricesAreNotReadCellByCell() {
    int n = 1_000_000;
    R064CSR rows = OjAlgoMatrices.toOjAlgo(CsrMatrix.builder(n, n).add(7, n - 1, 2).build());
    assertThat(entries(OjAlgoMatrices.from(rows.transpose()))).containsExactly("999999,7=2.0");
    assertThat(entries(OjAlgoMatrices.from(rows.below(rows))))
        .containsExactly("7,999999=2.0", "1000007,999999=2.0");
    assertThat(OjAlgoMatrices.from(MatrixR064.FACTORY.makeIdentity(n)).nonzeros()).isEqualTo(n);
    var builder = MatrixR064.FACTORY.newSparseBuilder(50_000, 50_000);
    builder.set(7, 49_999, 2.0);
    MatrixR064 corner = builder.build();
    assertThat(entries(OjAlgoMatrices.from(corner))).containsExactly("7,49999=2.0");
    assertThat(entries(OjAlgoMatrices.from(corner.below(n).right(n).transpose())))
        .containsExactly("49999,7=2.0");
  }

  @Test
  void aSparseStoreThatHasLostItsPositionsIsRefused() {
    SparseStore<Double> store = SparseStore.R064.make(100_000, 100_000);
    store.set(50_000, 50_000, 2.0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OjAlgoMatrices.from(store))
        .withMessageContainingAll("100000 x 100000", "R064CSR");
  }

  @Test
  void numbersThatNoDoubleHoldsAreRefused() {
    SparseStore<ComplexNumber> imaginary = SparseStore.C128.make(1, 2);
    imaginary.set(0, 1, ComplexNumber.of(0, 4));
    var byRows = GenericStore.C128.makeRowsSupplier(2);
    byRows.addRow().set(1, ComplexNumber.of(3, 4));
    for (Access2D<?> matrix :
        List.<Access2D<?>>of(
            imaginary,
            byRows,
            MatrixC128.FACTORY.copy(imaginary),
            Access2D.wrap(new Quaternion[][] {{Quaternion.ONE, Quaternion.of(1, 0, 0, 1)}}),
            Access2D.wrap(new BigDecimal[][] {{BigDecimal.ZERO, new BigDecimal("1e-400")}}),
            Access2D.wrap(new BigDecimal[][] {{BigDecimal.ONE, new BigDecimal("1e400")}}))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> OjAlgoMatrices.from(matrix))
          .withMessageContainingAll("entry (0, 1)", "real numbers");
    }
    imaginary.set(0, 1, ComplexNumber.of(3, 0));
    assertThat(entries(OjAlgoMatrices.from(imaginary))).containsExactly("0,1=3.0");
  }
}
