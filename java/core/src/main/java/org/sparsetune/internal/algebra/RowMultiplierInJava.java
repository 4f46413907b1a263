package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.RowPanel;

/** The rows of a product, where the native library is missing. */
final class RowMultiplierInJava implements RowMultiplier {
  private final Factors factors;
  private final RowCells second;
  private final RowCells right;
  private final Accumulator sum = new Accumulator();
  private final RowPanel left = new RowPanel();
  private final RowPanel row = new RowPanel();

  RowMultiplierInJava(Factors factors) {
    this.factors = factors;
    second = new RowCells(factors.second());
    right = new RowCells(factors.right());
  }

  @Override
  public Progress multiply(
      int from,
      int to,
      @Nullable MemorySegment lengths,
      @Nullable MemorySegment columns,
      MemorySegment values) {
    long entries = 0;
    for (; from < to; from++) {
      compute(from);
      int length = row.entries();
      if (entries + length > values.byteSize() / Double.BYTES) {
        break;
      }
      if (lengths != null) {
        lengths.setAtIndex(JAVA_LONG, from, length);
      }
      if (columns != null) {
        MemorySegment.copy(row.columns, 0, columns, JAVA_INT, entries * Integer.BYTES, length);
      }
      MemorySegment.copy(row.values, 0, values, JAVA_DOUBLE, entries * Double.BYTES, length);
      entries += length;
    }
    return new Progress(from, entries);
  }

  private void compute(int number) {
    if (number < left.first || number >= left.first + left.rows) {
      left.read(factors.left(), number, factors.left().rows());
    }
    combine(left, number - left.first, second);
    if (factors.middle() != null) {
      sum.moveTo(row);
      combine(row, 0, right);
    }
    sum.moveSortedTo(row);
  }

  /** Adds the rows of B that a panel's row names, and then empties {@link #row}. */
  private void combine(RowPanel terms, int i, RowCells b) {
    for (int k = terms.start[i]; k < terms.start[i + 1]; k++) {
      sum.addRow(b, terms.columns[k], terms.values[k]);
    }
    row.clear(0);
  }

  @Override
  public void close() {} // the collector frees the heap
}
