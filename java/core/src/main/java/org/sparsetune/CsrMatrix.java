package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.matrix.Derived;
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

  CsrMatrix(CsrStorage storage) {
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
    RowAppender.checkShape(rows, cols);
    Pointers pointers =
        new Pointers(
            true,
            rows,
            0,
            requireNonNull(rowPtr, "rowPtr").length,
            row -> rowPtr[row],
            colIdx.length,
            values.length);
    RowAppender appender = new RowAppender(rows, cols);
    appender.expect(Math.min(rowPtr[rows], colIdx.length));
    for (int row = 0, start = 0, end; row < rows; row++, start = end) {
      end = pointers.end(row, start);
      appender.append(colIdx, values, start, end - start);
    }
    return new CsrMatrix(appender.finish());
  }

  /** Returns a reader of CSR, CSC and triplets in their common variants. */
  public static MatrixInput input(int rows, int cols) {
    RowAppender.checkShape(rows, cols);
    return new MatrixInput(rows, cols, 0, false);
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

  /** Returns the main diagonal, with 0 where it is not stored. */
  public double[] diagonal() {
    double[] diagonal = new double[Math.min(rows(), cols())];
    Arrays.setAll(diagonal, i -> get(i, i));
    return diagonal;
  }

  public CsrMatrix transpose() {
    return new CsrMatrix(Derived.transpose(storage));
  }

  /** Returns whether the matrix equals its transpose exactly. */
  public boolean isSymmetric() {
    for (int row = 0; row < rows() && rows() == cols(); row++) {
      for (long k = storage.rowStart(row); k < storage.rowStart(row + 1); k++) {
        if (storage.value(k) != get(/* row= */ storage.column(k), /* column= */ row)) {
          return false;
        }
      }
    }
    return rows() == cols();
  }

  /**
   * Returns whether each a[i][j] differs from a[j][i] by at most the tolerance times the larger of
   * |a[i][j]| and √|a[i][i] a[j][j]|. The latter admits entries that cancelled to mere rounding.
   */
  public boolean isSymmetric(double relativeTolerance) {
    double[] roots = Arrays.stream(diagonal()).map(d -> Math.sqrt(Math.abs(d))).toArray();
    for (int row = 0; row < rows() && rows() == cols(); row++) {
      for (long k = storage.rowStart(row); k < storage.rowStart(row + 1); k++) {
        int column = storage.column(k);
        double gap = Math.abs(storage.value(k) - get(/* row= */ column, /* column= */ row));
        double size = Math.max(Math.abs(storage.value(k)), roots[row] * roots[column]);
        if (!(gap <= relativeTolerance * size)) {
          return false;
        }
      }
    }
    return rows() == cols();
  }

  /**
   * Returns a matrix with this pattern and new values: one for each entry that this matrix was made
   * from, in that order. Duplicates are summed again, and a triangle is mirrored again.
   */
  public CsrMatrix withValues(double[] values) {
    return new CsrMatrix(storage.withValues(storage.arrange(values), 1));
  }

  /**
   * Returns this matrix as if it was made row by row, by ascending column, which is then the order
   * of new values. Matrices from files and from {@link #transpose} are so. Remembering another
   * order takes up to 12 bytes an entry.
   */
  public CsrMatrix inRowOrder() {
    return new CsrMatrix(storage.inRowOrder());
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

    /**
     * Adds the first {@code count} entries of three arrays.
     *
     * @throws IllegalArgumentException if an entry is outside the matrix; none is then added
     */
    public synchronized Builder addAll(int[] rows, int[] columns, double[] values, int count) {
      Objects.checkFromIndexSize(
          0, count, Math.min(rows.length, Math.min(columns.length, values.length)));
      triplets.addAll(rows, columns, values, count);
      return this;
    }

    /**
     * Returns what {@code build().inRowOrder()} does, sooner and in less memory, using up to {@code
     * threads} threads. If the builder goes on, the entries so far count as added in row order.
     */
    public synchronized CsrMatrix buildInRowOrder(int threads) {
      return new CsrMatrix(triplets.buildInRowOrder(Options.defaults().threads(threads).threads()));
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
