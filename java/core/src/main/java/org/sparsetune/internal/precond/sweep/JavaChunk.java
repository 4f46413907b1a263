package org.sparsetune.internal.precond.sweep;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.precond.sweep.SweepOrder.HEIGHT;

import java.util.Arrays;
import org.sparsetune.internal.dense.DenseVector;

/** A chunk for the Java back ends. It gives the bits of the C kernel in double precision. */
final class JavaChunk implements StoredChunk {
  private final int slices;
  private final int firstRow;
  private final int step;
  private final int[] shapes;
  private final int[] columns;
  private final double[] values;

  JavaChunk(SliceStreams streams) {
    slices = streams.slices;
    firstRow = streams.row;
    step = streams.step;
    shapes = Arrays.copyOf(streams.shapes, streams.shapeCount);
    columns = Arrays.copyOf(streams.columns, streams.columnCount);
    values = Arrays.copyOf(streams.values, streams.valueCount);
  }

  @Override
  public void run(DenseVector plus, DenseVector minus, DenseVector x, DenseVector y) {
    double[] out = requireNonNull(y.doubles());
    double[] in = requireNonNull(x.doubles());
    double[] added = plus.doubles();
    double[] subtracted = minus.doubles();
    for (int slice = 0, pair = 2 * slices, column = 0, value = 0; slice < slices; slice++) {
      int row = firstRow + slice * step;
      int size = shapes[2 * slice] * HEIGHT;
      for (int i = row; i < row + HEIGHT; i++) {
        double first = added != null ? added[i] : 0;
        out[i] = subtracted != null ? first - subtracted[i] : first;
      }
      addFourLanes(column, value, size, in, out, row);
      addFourLanes(column + HEIGHT / 2, value + HEIGHT / 2, size, in, out, row + HEIGHT / 2);
      column += size;
      value += size;
      for (int tail = shapes[2 * slice + 1]; tail > 0; tail--, pair += 2) {
        out[shapes[pair]] += values[value++] * in[shapes[pair + 1]];
      }
    }
  }

  @Override
  public void runTransposed(DenseVector vector) {
    double[] x = requireNonNull(vector.doubles());
    int pair = shapes.length;
    int column = columns.length;
    int value = values.length;
    for (int slice = slices - 1; slice >= 0; slice--) {
      for (int tail = shapes[2 * slice + 1]; tail > 0; tail--) {
        pair -= 2;
        x[shapes[pair + 1]] += values[--value] * x[shapes[pair]];
      }
      int row = firstRow + slice * step;
      int size = shapes[2 * slice] * HEIGHT;
      column -= size;
      value -= size;
      for (int k = size - 1; k >= 0; k--) {
        x[columns[column + k]] += values[value + k] * x[row + (k & (HEIGHT - 1))];
      }
    }
  }

  private void addFourLanes(int column, int value, int size, double[] x, double[] y, int row) {
    double s0 = y[row];
    double s1 = y[row + 1];
    double s2 = y[row + 2];
    double s3 = y[row + 3];
    for (int k = 0; k < size; k += HEIGHT) {
      s0 += values[value + k] * x[columns[column + k]];
      s1 += values[value + k + 1] * x[columns[column + k + 1]];
      s2 += values[value + k + 2] * x[columns[column + k + 2]];
      s3 += values[value + k + 3] * x[columns[column + k + 3]];
    }
    y[row] = s0;
    y[row + 1] = s1;
    y[row + 2] = s2;
    y[row + 3] = s3;
  }
}
