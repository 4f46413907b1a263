package org.sparsetune.adapters;

import java.math.BigDecimal;
import java.util.function.Consumer;
import org.ojalgo.matrix.store.MatrixStore;
import org.ojalgo.matrix.store.R064CSR;
import org.ojalgo.matrix.store.SparseStore;
import org.ojalgo.matrix.store.SparseStructure2D;
import org.ojalgo.scalar.ComplexNumber;
import org.ojalgo.scalar.Quaternion;
import org.ojalgo.structure.Access2D;
import org.ojalgo.type.NumberDefinition;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.adapters.internal.OjAlgoEntries;
import org.sparsetune.adapters.internal.RowArrays;

/** Copies matrices from and to ojAlgo, which does not store zeros. */
public final class OjAlgoMatrices {
  private OjAlgoMatrices() {}

  /**
   * Copies the nonzero entries. For a sparse matrix, its transpose, or such matrices joined as
   * blocks, this takes time in the nonzeros. Views that hide their pattern are read cell by cell.
   *
   * @throws IllegalArgumentException if an entry is not real or is beyond the range of a double, or
   *     if it lies in a {@code SparseStore} that is too large to know its position
   */
  public static CsrMatrix from(Access2D<?> matrix) {
    try {
      return collect(matrix, sink -> OjAlgoEntries.visitStored(matrix, sink));
    } catch (OjAlgoEntries.UnknownPattern e) {
      return collect(matrix, sink -> OjAlgoEntries.visitCells(matrix, sink));
    }
  }

  private static CsrMatrix collect(Access2D<?> matrix, Consumer<OjAlgoEntries.Sink> entries) {
    CsrMatrix.Builder builder = CsrMatrix.builder(matrix.getRowDim(), matrix.getColDim());
    entries.accept(
        (row, column, number) -> {
          double value = toDouble(row, column, number);
          if (value != 0) {
            builder.add(row, column, value);
          }
        });
    return builder.finish(Options.defaults().threads());
  }

  private static double toDouble(int row, int column, Comparable<?> number) {
    double value = NumberDefinition.doubleValue(number);
    // ojAlgo's own isReal() would let a small imaginary part pass.
    boolean fits =
        switch (number) {
          case ComplexNumber z -> z.i == 0;
          case Quaternion q -> q.i == 0 && q.j == 0 && q.k == 0;
          case BigDecimal d -> Double.isFinite(value) && (value != 0 || d.signum() == 0);
          default -> true;
        };
    if (!fits) {
      throw new IllegalArgumentException(
          "entry (%d, %d) is %s, but a matrix holds only real numbers in the range of a double"
              .formatted(row, column, number));
    }
    return value;
  }

  /**
   * Copies a matrix into a {@link SparseStore} if rows times columns is below 2^31, and otherwise
   * into an {@link R064CSR}, since a {@code SparseStore} would misplace entries.
   *
   * @param <S> {@code MatrixStore<Double>} or {@code var} for a matrix of any size; {@code
   *     SparseStore<Double>} only for one that is known to be small enough
   */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // the size decides the class
  public static <S extends MatrixStore<Double> & SparseStructure2D> S toOjAlgo(CsrMatrix matrix) {
    MatrixStore<Double> copy =
        (long) matrix.rows() * matrix.cols() <= Integer.MAX_VALUE
            ? toSparseStore(matrix)
            : toCompressedRows(matrix);
    return (S) copy;
  }

  private static R064CSR toCompressedRows(CsrMatrix matrix) {
    RowArrays rows = RowArrays.of(matrix);
    return new R064CSR(matrix.rows(), matrix.cols(), rows.values(), rows.columns(), rows.start());
  }

  private static SparseStore<Double> toSparseStore(CsrMatrix matrix) {
    // The store is sorted by columns, and any other order would shift its entries at each step.
    RowArrays byColumns = RowArrays.ofTranspose(matrix);
    // It grows by a fixed step, so it gets all its room at once.
    SparseStore<Double> copy =
        SparseStore.R064
            .initial((_, _) -> byColumns.values().length)
            .make(matrix.rows(), matrix.cols());
    for (int column = 0; column < matrix.cols(); column++) {
      for (int k = byColumns.start()[column]; k < byColumns.start()[column + 1]; k++) {
        copy.set(byColumns.columns()[k], column, byColumns.values()[k]);
      }
    }
    return copy;
  }
}
