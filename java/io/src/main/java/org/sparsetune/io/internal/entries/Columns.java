package org.sparsetune.io.internal.entries;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import org.sparsetune.CsrMatrix;

/** A matrix's columns as arrays. Each is made when it is asked for, since many may be sparse. */
public final class Columns extends AbstractList<double[]> {
  private final CsrMatrix matrix;

  public Columns(CsrMatrix matrix) {
    this.matrix = matrix;
  }

  @Override
  public double[] get(int column) {
    Objects.checkIndex(column, size());
    double[] values = new double[matrix.rows()];
    Arrays.setAll(values, row -> matrix.get(row, column));
    return values;
  }

  @Override
  public int size() {
    return matrix.cols();
  }
}
