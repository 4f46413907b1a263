package org.sparsetune.internal.precond.sweep;

import java.util.List;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;

/** One thread's way from a chunk of a matrix's rows to the slices of its two triangles. */
public final class TriangleSplitter {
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
    given.relabel(order.places.newIndices());
    for (RowPanel triangle : List.of(lower, upper)) {
      triangle.clear(chunk.place());
      triangle.reserve(chunk.rows(), given.entries() + 1);
    }
    for (int at = chunk.place(); at < chunk.place() + chunk.rows(); at++) {
      splitRow(order.places.oldOf(at) - chunk.from(), at);
    }
  }

  /** Writes each entry to both triangles and keeps one, since no processor could predict which. */
  private void splitRow(int i, int place) {
    int below = lower.entries();
    int above = upper.entries();
    double factor = -scales.rows()[place];
    double[] columnScale = scales.columns();
    for (int k = given.start[i], end = given.start[i + 1]; k < end; k++) {
      int column = given.columns[k];
      double value = factor * given.values[k] * columnScale[column];
      lower.columns[below] = column;
      lower.values[below] = value;
      upper.columns[above] = column;
      upper.values[above] = value;
      below += (column - place) >>> 31;
      above += (place - column) >>> 31;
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
