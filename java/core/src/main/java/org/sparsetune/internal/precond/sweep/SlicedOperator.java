package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT;

import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.order.Permutation;

/**
 * The product with a square matrix in doubles, for vectors that are in a {@link SweepOrder}. A
 * short solve multiplies by this, which takes far less time to make than a plan does.
 */
public final class SlicedOperator implements AutoCloseable {
  private final SlicedMatrix slices;

  /** The rows after the last whole slice, which a kernel would write past the end of a vector. */
  private final RowPanel rest = new RowPanel();

  public SlicedOperator(CompressedRows matrix, SweepOrder order, Arithmetic arithmetic) {
    slices =
        new SlicedMatrix(
            order, SlicedMatrix.Shape.GENERAL, arithmetic.inDoubles(), matrix.nonzeros());
    order.forEachChunk(
        arithmetic.threads(),
        () -> new Encoder(matrix, order.places),
        (encoder, number) -> encoder.encode(number, order.chunks.get(number)));
  }

  private final class Encoder {
    private final CompressedRows matrix;
    private final Permutation places;
    private final RowPanel given = new RowPanel();
    private final SlicedMatrix.Buffers buffers = new SlicedMatrix.Buffers();

    Encoder(CompressedRows matrix, Permutation places) {
      this.matrix = matrix;
      this.places = places;
    }

    void encode(int number, SweepOrder.Chunk chunk) {
      given.readAll(matrix, chunk.from(), chunk.to());
      given.relabel(places.newIndices());
      int end = chunk.place() + chunk.rows();
      move(chunk.place(), end - end % HEIGHT, buffers.rows);
      slices.put(number, buffers.rows, buffers);
      if (end % HEIGHT > 0) {
        move(end - end % HEIGHT, end, rest);
      }
    }

    private void move(int from, int to, RowPanel rows) {
      rows.clear(from);
      for (int place = from; place < to; place++) {
        int i = places.oldOf(place) - given.first;
        int at = rows.addRow(given.length(i));
        System.arraycopy(given.columns, given.start[i], rows.columns, at, given.length(i));
        System.arraycopy(given.values, given.start[i], rows.values, at, given.length(i));
      }
    }
  }

  /** Sets y = A x. Its owner must keep it open and reachable during the call. */
  public void apply(double[] x, double[] y) {
    slices.multiply(
        DenseVector.NONE,
        DenseVector.NONE,
        new DenseVector("x").wrap(x),
        new DenseVector("y").wrap(y));
    for (int i = 0; i < rest.rows; i++) {
      double sum = 0;
      for (int k = rest.start[i]; k < rest.start[i + 1]; k++) {
        sum += rest.values[k] * x[rest.columns[k]];
      }
      y[rest.first + i] = sum;
    }
  }

  @Override
  public void close() {
    slices.close();
  }
}
