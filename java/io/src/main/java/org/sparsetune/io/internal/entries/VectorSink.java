package org.sparsetune.io.internal.entries;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Collects a matrix of one row or one column. */
public final class VectorSink implements Sink {
  private final BitSet given = new BitSet();
  private int length;

  /** Grows with what the file really holds, whatever its header claims. */
  private double[] vector = {};

  @Override
  public Optional<String> begin(Shape shape, List<String> comments) {
    if (shape.rows() != 1 && shape.cols() != 1) {
      return Optional.of(
          "a vector has one column or one row, but this is " + shape.rows() + " x " + shape.cols());
    }
    length = shape.rows() * shape.cols();
    return (long) length * Double.BYTES > Runtime.getRuntime().maxMemory()
        ? Optional.of("a vector of " + length + " entries needs more memory than the heap has")
        : Optional.empty();
  }

  @Override
  public void drain(Batch batch) {
    for (int k = 0; k < batch.size; k++) {
      int i = batch.rows[k] + batch.columns[k];
      if (i >= vector.length) {
        vector = Arrays.copyOf(vector, (int) Math.min(length, 2L * i + 1));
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
    return vector.length == length ? vector : Arrays.copyOf(vector, length);
  }
}
