package org.sparsetune.internal.matrix;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A builder's first entries, on the heap, for as long as they might make a {@link SmallCsr}. */
public final class SmallTriplets implements SmallCsr.Source {
  private static final int FIRST_CAPACITY = 256;

  private final int rows;
  private final int cols;
  private int[] rowIdx = {};
  private int[] colIdx = {};
  private double[] values = {};
  private int size;

  public SmallTriplets(int rows, int cols) {
    this.rows = rows;
    this.cols = cols;
  }

  /** Adds an entry, unless it is outside the matrix or makes that too large. */
  public boolean tryAdd(int row, int column, double value) {
    if (row < 0 || row >= rows || column < 0 || column >= cols) {
      return false;
    }
    if (size == values.length) {
      if (!SmallCsr.fits(rows, cols, size + 1L)) {
        return false;
      }
      grow(Math.max(FIRST_CAPACITY, 2 * size));
    }
    rowIdx[size] = row;
    colIdx[size] = column;
    values[size++] = value;
    return true;
  }

  private void grow(int capacity) {
    rowIdx = Arrays.copyOf(rowIdx, capacity);
    colIdx = Arrays.copyOf(colIdx, capacity);
    values = Arrays.copyOf(values, capacity);
  }

  /** Shares the arrays, in which an entry never changes once it is added. */
  private SmallTriplets snapshot() {
    SmallTriplets copy = new SmallTriplets(rows, cols);
    copy.rowIdx = rowIdx;
    copy.colIdx = colIdx;
    copy.values = values;
    copy.size = size;
    return copy;
  }

  /** Returns the matrix of the entries so far, or null if it is not small. */
  public @Nullable SmallCsr tryBuild() {
    if (!SmallCsr.fits(rows, cols, size)) {
      return null;
    }
    // A counting sort, whose pointers start one place late and end where they belong.
    int[] rowPtr = new int[rows + 2];
    for (int k = 0; k < size; k++) {
      rowPtr[rowIdx[k] + 2]++;
    }
    for (int row = 2; row < rowPtr.length; row++) {
      rowPtr[row] += rowPtr[row - 1];
    }
    int[] columns = new int[size];
    double[] byRow = new double[size];
    for (int k = 0; k < size; k++) {
      int place = rowPtr[rowIdx[k] + 1]++;
      columns[place] = colIdx[k];
      byRow[place] = values[k];
    }

    return SmallCsr.sorted(rows, cols, rowPtr, columns, byRow, snapshot());
  }

  /** Returns a builder off the heap that holds these entries. */
  public Triplets toTriplets() {
    Triplets triplets = new Triplets(rows, cols);
    triplets.addAll(rowIdx, colIdx, values, size);
    return triplets;
  }

  @Override
  public Csr toCsr() {
    try (Triplets triplets = toTriplets()) {
      return triplets.build(true, 1);
    }
  }
}
