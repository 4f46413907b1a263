package org.sparsetune.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import no.uib.cipr.matrix.DenseVector;
import no.uib.cipr.matrix.sparse.CG;
import no.uib.cipr.matrix.sparse.DefaultIterationMonitor;
import no.uib.cipr.matrix.sparse.DiagonalPreconditioner;
import no.uib.cipr.matrix.sparse.ICC;
import no.uib.cipr.matrix.sparse.SparseVector;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.ConjugateGradient;
import org.apache.commons.math3.linear.JacobiPreconditioner;
import org.ejml.data.DMatrixSparseCSC;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.SymmLQ;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.ojalgo.matrix.store.SparseStore;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.adapters.internal.Products;
import org.sparsetune.adapters.internal.RowArrays;
import org.sparsetune.io.Generators;

class AdaptersTest {
  private static final CsrMatrix WIDE =
      CsrMatrix.of(2, 3, new int[] {0, 2, 4}, new int[] {0, 2, 1, 2}, new double[] {1, 2, 3, 4});

  @AutoClose private final Plan wide = Plan.tune(WIDE);
  @AutoClose private final Plan plan = Plan.tune(Generators.generate("gen:stencil27:7"));
  private final double[] solution = new SplittableRandom(1).doubles(plan.cols()).toArray();
  private final double[] b = Products.of(plan, false, solution);

  @Test
  void commonsMathSolvesOnAPlan() {
    JacobiPreconditioner jacobi = new JacobiPreconditioner(plan.matrix().diagonal(), false);
    double[] x =
        new ConjugateGradient(500, 1e-12, true)
            .solve(new CommonsMathOperator(plan), jacobi, new ArrayRealVector(b))
            .toArray();
    assertThat(x).containsExactly(solution, within(1e-9));
    assertThat(new CommonsMathOperator(wide).operateTranspose(new ArrayRealVector(2, 1)).toArray())
        .containsExactly(1, 3, 6);
  }

  @Test
  void hipparchusSolvesOnAPlan() {
    double[] x =
        new SymmLQ(500, 1e-13, true)
            .solve(new HipparchusOperator(plan), MatrixUtils.createRealVector(b))
            .toArray();
    assertThat(x).containsExactly(solution, within(1e-9));
    assertThat(
            new HipparchusOperator(wide)
                .operateTranspose(MatrixUtils.createRealVector(new double[] {1, 1}))
                .toArray())
        .containsExactly(1, 3, 6);
  }

  @Test
  void mtjSolvesOnAPlanWithItsOwnPreconditioners() throws Exception {
    MtjMatrix matrix = new MtjMatrix(plan);
    for (var preconditioner :
        List.of(new DiagonalPreconditioner(b.length), new ICC(matrix.copy()))) {
      DenseVector x = new DenseVector(b.length);
      CG cg = new CG(x);
      preconditioner.setMatrix(matrix);
      cg.setPreconditioner(preconditioner);
      cg.setIterationMonitor(new DefaultIterationMonitor(500, 1e-12, 0, 1e5));
      cg.solve(matrix, new DenseVector(b), x);
      assertThat(x.getData()).containsExactly(solution, within(1e-9));
    }
  }

  @Test
  void mtjSeesStoredEntriesOnlyAndMayUseSparseVectors() {
    MtjMatrix matrix = new MtjMatrix(wide);
    assertThat(matrix)
        .extracting(e -> e.row() + "," + e.column() + "=" + e.get())
        .containsExactly("0,0=1.0", "0,2=2.0", "1,1=3.0", "1,2=4.0");
    SparseVector y = new SparseVector(3, new int[] {0}, new double[] {10});
    matrix.transMultAdd(2, new DenseVector(new double[] {1, 1}), y);
    assertThat(new DenseVector(y).getData()).containsExactly(12, 6, 12);
  }

  private static void assertIsWide(CsrMatrix matrix) {
    assertThat(RowArrays.of(matrix)).usingRecursiveComparison().isEqualTo(RowArrays.of(WIDE));
    assertThat(matrix.cols()).isEqualTo(3);
  }

  @Test
  void ejmlAndOjAlgoMatricesGoThereAndBack() {
    DMatrixSparseCSC ejml = EjmlMatrices.toEjml(WIDE);
    SparseStore<Double> ojAlgo = OjAlgoMatrices.toOjAlgo(WIDE);
    assertThat(
            new double[] {
              ejml.get(0, 2), ejml.get(1, 0), ojAlgo.doubleValue(0, 2), ojAlgo.doubleValue(1, 0)
            })
        .containsExactly(2, 0, 2, 0);
    assertIsWide(EjmlMatrices.from(ejml));
    assertIsWide(OjAlgoMatrices.from(ojAlgo));
    assertIsWide(OjAlgoMatrices.from(ojAlgo.toCSR()));
  }

  @Test
  void newValuesComeInEjmlsOwnOrder() {
    DMatrixSparseCSC ejml = new DMatrixSparseCSC(2, 3, 4);
    ejml.col_idx = new int[] {0, 1, 2, 4};
    ejml.nz_rows = new int[] {0, 1, 1, 0}; // The last column is not sorted.
    ejml.nz_values = new double[] {9, 8, 7, 6};
    ejml.nz_length = 4;
    CsrMatrix matrix = EjmlMatrices.from(ejml);
    ejml.set(0, 0, 1);
    ejml.set(0, 2, 2);
    ejml.set(1, 1, 3);
    ejml.set(1, 2, 4);
    assertIsWide(matrix.withValues(ejml.nz_values));
    try (Plan old = Plan.tune(matrix);
        Plan updated = old.withValues(ejml.nz_values)) {
      assertThat(Products.of(updated, false, new double[] {1, 10, 100})).containsExactly(201, 430);
    }
  }

  @Test
  void ejmlsSpareCapacityIsNotRead() {
    DMatrixSparseCSC ejml = new DMatrixSparseCSC(9, 9, 20);
    ejml.set(8, 8, 5);
    ejml.reshape(2, 3, 20);
    Arrays.fill(ejml.nz_values, Double.NaN);
    ejml.set(1, 2, 4);
    ejml.set(0, 2, 2);
    ejml.set(1, 1, 3);
    ejml.set(0, 0, 1);
    assertIsWide(EjmlMatrices.from(ejml));
    assertIsWide(EjmlMatrices.from(ejml).withValues(ejml.nz_values));
  }

  @Test
  void ejmlHoldsMoreCellsThanAnIntCounts() {
    DMatrixSparseCSC ejml =
        EjmlMatrices.toEjml(CsrMatrix.builder(100_000, 100_000).add(50_000, 99_999, 2).build());
    assertThat(ejml.get(50_000, 99_999)).isEqualTo(2);
    assertThat(EjmlMatrices.from(ejml).get(50_000, 99_999)).isEqualTo(2);
  }
}
