package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.matrix.RowAppender;
import org.sparsetune.internal.matrix.Storages;
import org.sparsetune.internal.matrix.Triplets;

/**
 * An immutable sparse matrix in compressed rows, off the heap. Indices start at 0. Zeros that are
 * given stay stored. Its memory is freed once it is unreachable.
 */
public final class CsrMatrix {
  static {
    Storages.openWith(matrix -> matrix.storage);
  }

  final CsrStorage storage;

  private CsrMatrix(CsrStorage storage) {
    this.storage = storage;
  }

  /**
   * Copies CSR arrays. Row i has the entries from {@code rowPtr[i]} up to {@code rowPtr[i + 1]}, in
   * any order; duplicates are summed. Spare capacity after the last entry is ignored.
   *
   * @throws IllegalArgumentException if a pointer or a column is out of range or out of order
   */
  public static CsrMatrix of(int rows, int cols, int[] rowPtr, int[] colIdx, double[] values) {
    requireNonNull(colIdx, "colIdx");
    requireNonNull(values, "values");
    if (requireNonNull(rowPtr, "rowPtr").length <= rows) {
      throw new IllegalArgumentException(
          "rowPtr has %d entries, but %d rows need %d".formatted(rowPtr.length, rows, rows + 1L));
    }
    RowAppender appender = new RowAppender(rows, cols);
    if (rowPtr[0] != 0) {
      throw new IllegalArgumentException(
          "rowPtr[0] is %d, but indices start at 0".formatted(rowPtr[0]));
    }
    int capacity = Math.min(colIdx.length, values.length);
    appender.expect(Math.min(rowPtr[rows], capacity));
    for (int row = 0, start = 0, end; row < rows; row++, start = end) {
      end = rowPtr[row + 1];
      if (end < start) {
        throw new IllegalArgumentException(
            "rowPtr[%d] is %d, less than the %d before it".formatted(row + 1, end, start));
      }
      if (end > capacity) {
        throw new IllegalArgumentException(
            "rowPtr[%d] is %d, but colIdx has %d entries and values has %d"
                .formatted(row + 1, end, colIdx.length, values.length));
      }
      appender.append(colIdx, values, start, end - start);
    }
    return new CsrMatrix(appender.finish());
  }

  /** Returns a builder that takes entries in any order. */
  public static Builder builder(int rows, int cols) {
    return new Builder(new Triplets(rows, cols));
  }

  /** Returns a builder that takes whole rows in order, and needs no memory beyond the matrix. */
  public static RowBuilder rowBuilder(int rows, int cols) {
    return new RowBuilder(new RowAppender(rows, cols));
  }

  public int rows() {
    return storage.rows();
  }

  public int cols() {
    return storage.cols();
  }

  /** Returns the number of stored entries. */
  public long nonzeros() {
    return storage.nonzeros();
  }

  /** Returns the number of entries stored in a row. */
  public int rowLength(int row) {
    return storage.rowLength(Objects.checkIndex(row, rows()));
  }

  /**
   * Copies a row's entries, by ascending column, into both arrays from {@code offset}.
   *
   * @return the number of entries
   */
  public int copyRow(int row, int[] columns, double[] values, int offset) {
    int length = rowLength(row);
    Objects.checkFromIndexSize(offset, length, Math.min(columns.length, values.length));
    storage.readColumns(storage.rowStart(row), columns, offset, length);
    storage.readValues(storage.rowStart(row), values, offset, length);
    return length;
  }

  /** Returns an entry, or 0 if it is not stored. */
  public double get(int row, int column) {
    long position =
        storage.find(Objects.checkIndex(row, rows()), Objects.checkIndex(column, cols()));
    return position < 0 ? 0 : storage.value(position);
  }

  @Override
  public String toString() {
    return "CsrMatrix[%d x %d, %d nonzeros]".formatted(rows(), cols(), nonzeros());
  }

  /** Collects entries in any order. Duplicates are summed in the order given. */
  public static final class Builder {
    private final Triplets triplets;

    private Builder(Triplets triplets) {
      this.triplets = triplets;
    }

    /**
     * Adds a value to an entry.
     *
     * @throws IllegalArgumentException if the entry is outside the matrix
     */
    public synchronized Builder add(int row, int column, double value) {
      triplets.add(row, column, value);
      return this;
    }

    /** Returns the matrix of all entries so far. The builder can go on. */
    public synchronized CsrMatrix build() {
      return new CsrMatrix(triplets.build());
    }
  }

  /** Collects rows from the first to the last. */
  public static final class RowBuilder {
    private final RowAppender appender;

    private RowBuilder(RowAppender appender) {
      this.appender = appender;
    }

    /**
     * Copies the first {@code length} entries, in any order, as the next row. Duplicates are
     * summed.
     *
     * @throws IllegalArgumentException if a column is outside the matrix; the row is then not added
     */
    public synchronized RowBuilder addRow(int[] columns, double[] values, int length) {
      Objects.checkFromIndexSize(0, length, Math.min(columns.length, values.length));
      appender.append(columns, values, 0, length);
      return this;
    }

    /**
     * Returns the matrix, in which rows that were not added are empty, after which none can be
     * added.
     */
    public synchronized CsrMatrix build() {
      return new CsrMatrix(appender.finish());
    }
  }
}
