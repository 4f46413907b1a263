package org.sparsetune.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import no.uib.cipr.matrix.BandMatrix;
import no.uib.cipr.matrix.DenseMatrix;
import no.uib.cipr.matrix.LowerSymmPackMatrix;
import no.uib.cipr.matrix.Matrix;
import no.uib.cipr.matrix.MatrixEntry;
import no.uib.cipr.matrix.PermutationMatrix;
import no.uib.cipr.matrix.SymmTridiagMatrix;
import no.uib.cipr.matrix.UnitLowerTriangBandMatrix;
import no.uib.cipr.matrix.UnitLowerTriangDenseMatrix;
import no.uib.cipr.matrix.UnitUpperTriangPackMatrix;
import no.uib.cipr.matrix.UpperSymmBandMatrix;
import no.uib.cipr.matrix.UpperSymmDenseMatrix;
import no.uib.cipr.matrix.sparse.CompColMatrix;
import no.uib.cipr.matrix.sparse.CompDiagMatrix;
import no.uib.cipr.matrix.sparse.FlexCompColMatrix;
import no.uib.cipr.matrix.sparse.FlexCompRowMatrix;
import no.uib.cipr.matrix.sparse.LinkedSparseMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

class MtjProductProperties {
  private interface Product {
    Matrix of(Matrix a, Matrix b, Matrix c);
  }

  private record Form(boolean transposeA, boolean transposeB, Product product) {}

  private static final List<Form> FORMS =
      List.of(
          new Form(false, false, (a, b, c) -> a.mult(b, c)),
          new Form(false, false, (a, b, c) -> a.multAdd(2, b, c)),
          new Form(true, false, (a, b, c) -> a.transAmultAdd(-1, b, c)),
          new Form(false, true, (a, b, c) -> a.transBmult(3, b, c)),
          new Form(true, true, (a, b, c) -> a.transABmultAdd(b, c)));

  /** Small whole numbers, whose sums are exact in any order. */
  private static CsrMatrix random(int rows, int cols, SplittableRandom random) {
    CsrMatrix.Builder builder = CsrMatrix.builder(rows, cols);
    for (int cell = 0; cell < rows * cols; cell += random.nextInt(1, 4)) {
      builder.add(cell % rows, cell / rows, random.nextInt(-3, 4));
    }
    return builder.build();
  }

  /** MTJ's own products, which take each cell with get, are the reference. */
  private static void assertAgrees(Form form, Plan plan, Matrix b, Matrix c) {
    Matrix expected =
        form.product()
            .of(new FlexCompRowMatrix(MtjMatrix.toCompRow(plan.matrix())), b, new DenseMatrix(c));
    for (Matrix target : List.of(new DenseMatrix(c), new FlexCompRowMatrix(c))) {
      assertThat(form.product().of(new MtjMatrix(plan), b, target)).isSameAs(target);
      for (MatrixEntry cell : expected) {
        assertThat(target.get(cell.row(), cell.column()) - cell.get())
            .as("%s", b.getClass())
            .isZero();
      }
    }
  }

  @Property(tries = 25, seed = "1")
  void productsAgreeWithMtjsOwn(
      @ForAll @IntRange(min = 1, max = 7) int rows,
      @ForAll @IntRange(min = 1, max = 7) int inner,
      @ForAll @IntRange(min = 1, max = 7) int cols,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (Form form : FORMS) {
      CsrMatrix a = random(rows, inner, random);
      CsrMatrix right = random(inner, cols, random);
      Matrix b = MtjMatrix.toCompRow(form.transposeB() ? right.transpose() : right);
      Matrix c = MtjMatrix.toCompRow(random(rows, cols, random));
      try (Plan plan = Plan.tune(form.transposeA() ? a.transpose() : a)) {
        for (Matrix kind :
            List.of(
                b,
                new DenseMatrix(b),
                new CompColMatrix(b),
                new FlexCompColMatrix(b),
                new LinkedSparseMatrix(b))) {
          assertAgrees(form, plan, kind, c);
        }
      }
    }
  }

  @Example
  void matricesThatStoreOnlyAPartOfThemselvesCountInFull() {
    SplittableRandom random = new SplittableRandom(1);
    Matrix band = new DenseMatrix(new double[][] {{1, 2, 0}, {2, 3, 4}, {0, 4, 5}});
    try (Plan plan = Plan.tune(random(3, 3, random))) {
      for (Matrix b :
          List.of(
              new UpperSymmDenseMatrix(band),
              new LowerSymmPackMatrix(band),
              new UpperSymmBandMatrix(band, 1),
              new SymmTridiagMatrix(band),
              new BandMatrix(band, 1, 1),
              new CompDiagMatrix(band),
              new UnitLowerTriangDenseMatrix(3),
              new UnitUpperTriangPackMatrix(3),
              new UnitLowerTriangBandMatrix(3, 1),
              new PermutationMatrix(new int[] {2, 0, 1}),
              new MtjMatrix(plan))) {
        FORMS.forEach(form -> assertAgrees(form, plan, b, band));
      }
    }
  }

  /** A walk over these 10^11 cells would not end. */
  @Example
  void productsAndNormsVisitOnlyStoredEntries() {
    int n = 300_000;
    try (Plan plan = Plan.tune(CsrMatrix.builder(n, n).add(0, n - 1, 3).add(n - 1, 0, 4).build())) {
      MtjMatrix a = new MtjMatrix(plan);
      assertThat(FORMS)
          .extracting(form -> form.product().of(a, a, new FlexCompRowMatrix(n, n)).get(0, 0))
          .containsExactly(12.0, 24.0, -16.0, 27.0, 12.0);
      DenseMatrix b = new DenseMatrix(n, 2);
      b.set(0, 1, 2);
      assertThat(a.mult(b, new DenseMatrix(n, 2)).get(n - 1, 1)).isEqualTo(8);
      assertThat(a.norm(Matrix.Norm.Frobenius)).isEqualTo(5);
      assertThat(a.norm(Matrix.Norm.One)).isEqualTo(4);
      assertThat(a.transpose(new FlexCompRowMatrix(n, n)).get(0, n - 1)).isEqualTo(4);
    }
  }
}
