package org.sparsetune.io.internal.entries;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Collects a matrix of one row or one column, or the columns of any matrix. */
public final class VectorSink implements Sink {
  private final BitSet given = new BitSet();
  private final boolean single;
  private int rows;
  private int cols;

  /** Grows with what the file really holds, whatever its header claims. */
  private double[] vector = {};

  public VectorSink(boolean single) {
    this.single = single;
  }

  @Override
  public Optional<String> begin(Shape shape, List<String> comments) {
    if (single && shape.rows() != 1 && shape.cols() != 1) {
      return Optional.of(
          "a vector has one column or one row, but this is " + shape.rows() + " x " + shape.cols());
    }
    rows = shape.rows();
    cols = shape.cols();
    long length = (long) rows * cols;
    return length > Math.min(Shape.MOST_ROWS, Runtime.getRuntime().maxMemory() / Double.BYTES)
        ? Optional.of("a vector of " + length + " entries needs more memory than the heap has")
        : Optional.empty();
  }

  @Override
  public void drain(Batch batch) {
    for (int k = 0; k < batch.size; k++) {
      int i = batch.rows[k] + batch.columns[k] * rows;
      if (i >= vector.length) {
        vector = Arrays.copyOf(vector, (int) Math.min((long) rows * cols, 2L * i + 1));
      }
      // Adding to the initial 0.0 would lose the sign of -0.0.
      vector[i] = given.get(i) ? vector[i] + batch.values[k] : batch.values[k];
      given.set(i);
    }
    batch.clear();
  }

  @Override
  public boolean wantsVector() {
    return true;
  }

  @Override
  public Sink rightHandSides() {
    return this;
  }

  public double[] finish() {
    return vector.length == rows * cols ? vector : Arrays.copyOf(vector, rows * cols);
  }

  List<double[]> columns() {
    double[] all = finish();
    return IntStream.range(0, rows == 0 ? 0 : cols)
        .mapToObj(j -> Arrays.copyOfRange(all, j * rows, (j + 1) * rows))
        .toList();
  }
}
