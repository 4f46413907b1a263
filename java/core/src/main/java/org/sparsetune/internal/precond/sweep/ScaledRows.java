package org.sparsetune.internal.precond.sweep;

import java.util.function.Supplier;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Visitor;

/**
 * One thread's way to slice a matrix that carries vectors between a fine and a coarse level, each
 * of which has its own order and scales. Zeros are left out.
 */
public final class ScaledRows implements Visitor {
  private final SlicedMatrix.Buffers buffers = new SlicedMatrix.Buffers();
  private final RowPanel rows = buffers.rows;
  private final int[] placeOfRow;
  private final int[] placeOfColumn;

  // By place. The fine level's scale divides, and the coarse level's multiplies.
  private final double[] rowScale;
  private final double[] columnScale;
  private final boolean restricts;

  /** Where the next row starts, before the zeros are dropped. */
  private int given;

  private ScaledRows(Scales target, Scales source, boolean restricts) {
    this.restricts = restricts;
    placeOfRow = target.order().places.newIndices();
    placeOfColumn = source.order().places.newIndices();
    rowScale = restricts ? target.rows() : target.columns();
    columnScale = restricts ? source.rows() : source.columns();
  }

  /** Returns the matrix for scaled residuals. */
  public static SlicedMatrix restriction(
      CompressedRows matrix, Scales fine, Scales coarse, Arithmetic arithmetic) {
    return slice(matrix, coarse.order(), () -> new ScaledRows(coarse, fine, true), arithmetic);
  }

  /** Returns the matrix for scaled corrections. */
  public static SlicedMatrix prolongation(
      CompressedRows matrix, Scales fine, Scales coarse, Arithmetic arithmetic) {
    return slice(matrix, fine.order(), () -> new ScaledRows(fine, coarse, false), arithmetic);
  }

  private static SlicedMatrix slice(
      CompressedRows matrix,
      SweepOrder order,
      Supplier<ScaledRows> scalers,
      Arithmetic arithmetic) {
    SlicedMatrix sliced =
        new SlicedMatrix(order, SlicedMatrix.Shape.GENERAL, arithmetic, matrix.nonzeros());
    order.forEachChunk(
        arithmetic.threads(),
        scalers,
        (scaler, number) -> {
          scaler.encode(matrix, order.chunks.get(number), order.places.oldIndices());
          sliced.store(number, scaler.buffers);
        });
    return sliced;
  }

  private void encode(CompressedRows matrix, SweepOrder.Chunk chunk, int[] rowAt) {
    rows.readAll(matrix, chunk.from(), chunk.to());
    rows.relabel(placeOfColumn);
    given = 0;
    Visitor.each(0, rows.rows, this);
    buffers.streams.encode(
        rows, chunk.place(), chunk.place() + chunk.rows(), rowAt, SlicedMatrix.Shape.GENERAL);
  }

  @Override
  public void visit(int i) {
    double own = rowScale[placeOfRow[rows.first + i]];
    int kept = rows.start[i];
    for (int k = given, end = rows.start[i + 1]; k < end; k++) {
      int column = rows.columns[k];
      double value =
          rows.values[k] * (restricts ? own / columnScale[column] : columnScale[column] / own);
      rows.columns[kept] = column;
      rows.values[kept] = value;
      kept += (int) (-Vectors.sizeBits(value) >>> (Long.SIZE - 1));
    }
    given = rows.start[i + 1];
    rows.start[i + 1] = kept;
  }
}
