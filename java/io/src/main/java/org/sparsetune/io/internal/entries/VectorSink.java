package org.sparsetune.io.internal.entries;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Collects a matrix of one row or one column, or if asked one with several columns. */
public final class VectorSink implements Sink {
  private final BitSet given = new BitSet();
  private final boolean takesSeveral;
  private int length;

  /** How far apart the columns lie; 1 for a single row. */
  private int columnStep = 1;

  /** Grows with what the file really holds, whatever its header claims. */
  private double[] vector = {};

  public VectorSink(boolean takesSeveral) {
    this.takesSeveral = takesSeveral;
  }

  @Override
  public Optional<String> begin(Shape shape, List<String> comments) {
    long entries = (long) shape.rows() * shape.cols();
    boolean isSeveral =
        takesSeveral
            && shape.mirror() == Shape.Mirror.NONE
            && entries > 0
            && entries <= Shape.MOST_ROWS;
    if (shape.rows() != 1 && shape.cols() != 1 && !isSeveral) {
      return Optional.of(
          "a vector has one column or one row, but this is " + shape.rows() + " x " + shape.cols());
    }
    length = (int) entries;
    columnStep = shape.rows();
    return (long) length * Double.BYTES > Runtime.getRuntime().maxMemory()
        ? Optional.of("a vector of " + length + " entries needs more memory than the heap has")
        : Optional.empty();
  }

  @Override
  public void drain(Batch batch) {
    for (int k = 0; k < batch.size; k++) {
      int i = batch.rows[k] + batch.columns[k] * columnStep;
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

  public List<double[]> finish() {
    double[] all = vector.length == length ? vector : Arrays.copyOf(vector, length);
    if (columnStep <= 1 || columnStep >= length) {
      return List.of(all);
    }
    return IntStream.range(0, length / columnStep)
        .mapToObj(j -> Arrays.copyOfRange(all, j * columnStep, (j + 1) * columnStep))
        .toList();
  }
}
