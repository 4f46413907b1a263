package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT_BITS;

import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Visitor;

/** One thread's way from a chunk of a matrix's rows to the slices of its two triangles. */
public final class TriangleSplitter implements Visitor {
  /** The chunk's rows of L and of U, by place. They may be changed before they are stored. */
  public final RowPanel lower = new RowPanel();

  public final RowPanel upper = new RowPanel();

  private final SlicedMatrix.Buffers buffers = new SlicedMatrix.Buffers();
  private final RowPanel given = buffers.rows;
  private final CompressedRows matrix;
  private final Scales scales;

  /** The matrix's diagonal is not read. */
  public TriangleSplitter(CompressedRows matrix, Scales scales) {
    this.matrix = matrix;
    this.scales = scales;
  }

  /** Reads a chunk, and scales and negates its entries. */
  public void split(int number) {
    SweepOrder order = scales.order();
    SweepOrder.Chunk chunk = order.chunks.get(number);
    given.readAll(matrix, chunk.from(), chunk.to());
    lower.clear(chunk.place());
    lower.reserve(chunk.rows(), given.entries() + 1);
    upper.clear(chunk.place());
    upper.reserve(chunk.rows(), given.entries() + 1);
    Visitor.each(chunk.place(), chunk.place() + chunk.rows(), this);
  }

  /**
   * Writes each entry of a place's row to both triangles and keeps one, since no processor could
   * predict which.
   */
  @Override
  public void visit(int place) {
    int i = scales.order().places.oldOf(place) - given.first;
    int[] turnOfSlice = scales.order().turnOfSlice;
    int[] placeOf = scales.order().places.newIndices();
    double[] columnScale = scales.columns();
    long own = ((long) turnOfSlice[given.first >> HEIGHT_BITS] << Integer.SIZE) + place;
    double factor = -scales.rows()[place];
    int below = lower.entries();
    int above = upper.entries();
    for (int k = given.start[i], end = given.start[i + 1]; k < end; k++) {
      int column = placeOf[given.columns[k]];
      long turn = ((long) turnOfSlice[given.columns[k] >> HEIGHT_BITS] << Integer.SIZE) + column;
      double value = factor * given.values[k] * columnScale[column];
      lower.columns[below] = column;
      lower.values[below] = value;
      upper.columns[above] = column;
      upper.values[above] = value;
      below += (int) ((turn - own) >>> (Long.SIZE - 1));
      above += (int) ((own - turn) >>> (Long.SIZE - 1));
    }
    lower.start[++lower.rows] = below;
    upper.start[++upper.rows] = above;
  }

  public void storeLower(int number, Triangles target) {
    target.lower().put(number, lower, buffers);
  }

  public void store(int number, Triangles target) {
    storeLower(number, target);
    target.upper().put(number, upper, buffers);
  }
}
