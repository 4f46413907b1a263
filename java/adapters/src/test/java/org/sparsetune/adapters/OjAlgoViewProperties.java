package org.sparsetune.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sparsetune.adapters.OjAlgoMatricesTest.entries;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ojalgo.function.constant.PrimitiveMath;
import org.ojalgo.matrix.MatrixR064;
import org.ojalgo.matrix.store.MatrixStore;
import org.ojalgo.matrix.store.R064Store;
import org.ojalgo.matrix.store.SparseStore;
import org.ojalgo.structure.Access2D;
import org.sparsetune.CsrMatrix;

class OjAlgoViewProperties {
  @SuppressWarnings("unchecked") // ojAlgo's diagonally takes generic varargs
  @Property(tries = 30, seed = "1")
  void everyViewGivesWhatItsCellsHold(
      @ForAll @IntRange(min = 2, max = 6) int rows,
      @ForAll @IntRange(min = 2, max = 6) int cols,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    var sparse = SparseStore.R064.make(rows, cols);
    var byRows = R064Store.FACTORY.makeRowsSupplier(cols);
    var byColumns = R064Store.FACTORY.makeColumnsSupplier(rows);
    var immutable = MatrixR064.FACTORY.newSparseBuilder(rows, cols);
    byRows.addRows(rows);
    byColumns.addColumns(cols);
    for (int cell = 0; cell < rows * cols; cell += random.nextInt(1, 5)) {
      double value = random.nextDouble();
      for (var target : List.of(sparse, byRows, byColumns, immutable)) {
        target.set(cell % rows, cell / rows, value);
      }
    }
    MatrixR064 built = immutable.build();
    List<Access2D<?>> views =
        new ArrayList<>(
            List.of(
                built, built.transpose(), built.negate(), built.add(built), built.below(built)));
    for (MatrixStore<Double> a :
        List.of(
            sparse,
            sparse.toCSR(),
            sparse.toCSC(),
            sparse.copy(),
            byRows,
            byColumns,
            byRows.rows(1, 0),
            byColumns.columns(1, 0),
            R064Store.FACTORY.makeIdentity(rows))) {
      views.addAll(
          List.of(
              a,
              a.transpose(),
              a.conjugate(),
              a.below(a).right(2),
              a.right(a).transpose().above(1),
              a.diagonally(a),
              a.offsets(1, 1),
              a.limits(1, 2),
              a.rows(new int[] {1, 0, 1}),
              a.repeat(2, 1),
              a.triangular(true, true),
              a.triangular(false, false),
              a.diagonal(),
              a.tridiagonal(),
              a.limits(2, 2).symmetric(true),
              a.superimpose(0, 0, a),
              a.onAll(PrimitiveMath.COS),
              MatrixR064.FACTORY.makeWrapper(a)));
    }
    for (Access2D<?> view : views) {
      CsrMatrix.Builder cells = CsrMatrix.builder(view.getRowDim(), view.getColDim());
      for (int row = 0; row < view.getRowDim(); row++) {
        for (int column = 0; column < view.getColDim(); column++) {
          if (view.doubleValue(row, column) != 0) {
            cells.add(row, column, view.doubleValue(row, column));
          }
        }
      }
      assertThat(entries(OjAlgoMatrices.from(view)))
          .as("view %d, a %s", views.indexOf(view), view.getClass())
          .isEqualTo(entries(cells.build()));
    }
  }
}
