package org.sparsetune.internal.precond.sweep;

import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT;

import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

/**
 * The product with a square matrix in doubles, for vectors that are in a {@link SweepOrder}. A
 * short solve multiplies by this, which takes far less time to make than a plan does.
 */
public final class SlicedOperator implements AutoCloseable {
  private static final int WAVES = 6;

  private final SlicedMatrix slices;

  /** The rows after the last whole slice, which a kernel would write past the end of a vector. */
  private final RowPanel rest = new RowPanel();

  /**
   * Takes an order whose chunks keep their places. It works from the last to the first, in waves
   * after which the matrix may discard those rows, so that both are never whole at once.
   */
  public SlicedOperator(CompressedRows matrix, SweepOrder order, Arithmetic arithmetic) {
    slices =
        new SlicedMatrix(
            order, SlicedMatrix.Shape.GENERAL, arithmetic.inDoubles(), matrix.nonzeros());
    rest.clear(order.rows() - order.rows() % HEIGHT);
    int threads = arithmetic.threads();
    Scratch<SlicedMatrix.Buffers> scratch = new Scratch<>(threads, SlicedMatrix.Buffers::new);
    int wave = Math.max(order.chunks.size() / WAVES + 1, Workers.members(threads));
    for (int to = order.chunks.size(); to > 0; to -= wave) {
      int from = Math.max(0, to - wave);
      SweepOrder.forChunks(
          from, to, threads, scratch, (buffers, number) -> encode(matrix, order, number, buffers));
      matrix.discardFrom(order.chunks.get(from).from());
    }
  }

  private void encode(
      CompressedRows matrix, SweepOrder order, int number, SlicedMatrix.Buffers buffers) {
    SweepOrder.Chunk chunk = order.chunks.get(number);
    int[] rowAt = order.places.oldIndices();
    RowPanel rows = buffers.rows;
    rows.readAll(matrix, chunk.from(), chunk.to());
    rows.relabel(order.places.newIndices());
    int end = chunk.place() + chunk.rows();
    buffers.streams.encode(
        rows, chunk.place(), Math.min(end, rest.first), rowAt, SlicedMatrix.Shape.GENERAL);
    slices.store(number, buffers);
    for (int place = rest.first; place < end; place++) {
      int i = rowAt[place] - rows.first;
      int at = rest.addRow(rows.length(i));
      System.arraycopy(rows.columns, rows.start[i], rest.columns, at, rows.length(i));
      System.arraycopy(rows.values, rows.start[i], rest.values, at, rows.length(i));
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
