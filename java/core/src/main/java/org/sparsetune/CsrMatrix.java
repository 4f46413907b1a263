package org.sparsetune;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.BoundaryValues;
import org.sparsetune.internal.algebra.Product;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.algebra.Scaling;
import org.sparsetune.internal.algebra.Submatrix;
import org.sparsetune.internal.algebra.Sum;
import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.algebra.Transpose;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.ArrayInput;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandle;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.RowAppender;
import org.sparsetune.internal.matrix.Triplets;
import org.sparsetune.internal.tune.TunedMatrix;

/**
 * An immutable sparse matrix in compressed rows, off the heap unless it is small. Indices start at
 * 0. Zeros that are given stay stored. Threads may share it.
 *
 * <p>{@link #close} frees its memory at once. A matrix that is never closed is freed once it is
 * unreachable.
 */
public final class CsrMatrix implements AutoCloseable {
  private final CsrHandle handle;
  private final int rows;
  private final int cols;
  private final long nonzeros;

  // Both are null once the matrix is closed. They are set under the lock.
  private final Object lock = new Object();

  /** Made for the first entry that is read. Closing its arena stops readers in other threads. */
  private volatile @Nullable CsrView entries;

  private @Nullable Arena readers;

  /** Takes over one share of the storage. */
  CsrMatrix(Csr storage) {
    handle = new CsrHandle(storage);
    rows = storage.rows();
    cols = storage.cols();
    nonzeros = storage.nonzeros();
  }

  /** Returns a share of the storage, which outlasts {@link #close} until the caller closes it. */
  Csr borrow() {
    return handle.borrow();
  }

  /** The caller must keep this matrix reachable while it reads. */
  private CsrView entries() {
    CsrView view = entries;
    if (view != null) {
      return view;
    }
    synchronized (lock) {
      try (Csr open = borrow()) {
        readers = readers == null ? Arena.ofShared() : readers;
        entries = open.viewIn(readers);
        return entries;
      }
    }
  }

  TunedMatrix tune(Options options, Precision precision) {
    try (Csr open = borrow()) {
      return TunedMatrix.tune(open, requireNonNull(options, "options").settings(precision));
    }
  }

  /**
   * Copies CSR arrays. Row i has the entries from {@code rowPtr[i]} up to {@code rowPtr[i + 1]}, in
   * any order; duplicates are summed. Spare capacity after the last entry is ignored.
   *
   * @throws IllegalArgumentException if a pointer or a column is out of range or out of order
   */
  public static CsrMatrix of(int rows, int cols, int[] rowPtr, int[] colIdx, double[] values) {
    requireNonNull(rowPtr, "rowPtr");
    requireNonNull(colIdx, "colIdx");
    requireNonNull(values, "values");
    return new CsrMatrix(
        ArrayInput.copy(rows, cols, rowPtr, colIdx, values, Options.defaultThreads()));
  }

  /** Returns a reader of CSR, CSC and triplets in their common variants. */
  public static MatrixInput input(int rows, int cols) {
    Pattern.checkShape(rows, cols);
    return new MatrixInput(rows, cols, 0, false);
  }

  /** Returns a builder that takes entries in any order. */
  public static Builder builder(int rows, int cols) {
    Pattern.checkShape(rows, cols);
    return new Builder(rows, cols);
  }

  /** Returns a builder that takes whole rows in order, and needs no memory beyond the matrix. */
  public static RowBuilder rowBuilder(int rows, int cols) {
    return new RowBuilder(new RowAppender(rows, cols));
  }

  public int rows() {
    return rows;
  }

  public int cols() {
    return cols;
  }

  /** Returns the number of stored entries. */
  public long nonzeros() {
    return nonzeros;
  }

  /** Returns the number of entries stored in a row. */
  public int rowLength(int row) {
    try {
      return entries().rowLength(Objects.checkIndex(row, rows));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Copies a row's entries, by ascending column, into both arrays from {@code offset}.
   *
   * @return the number of entries
   */
  public int copyRow(int row, int[] columns, double[] values, int offset) {
    int length = rowLength(row);
    Objects.checkFromIndexSize(offset, length, Math.min(columns.length, values.length));
    CsrView view = entries();
    try {
      view.readColumns(view.rowStart(row), columns, offset, length);
      view.readValues(view.rowStart(row), values, offset, length);
      return length;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns an entry, or 0 if it is not stored. */
  public double get(int row, int column) {
    CsrView view = entries();
    try {
      return view.entry(Objects.checkIndex(row, rows), Objects.checkIndex(column, cols));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns the main diagonal, with 0 where it is not stored. */
  public double[] diagonal() {
    return read(RowValues::diagonal);
  }

  /** Returns each row's sum. */
  public double[] rowSums() {
    return read(RowValues::sums);
  }

  /**
   * Returns whether the matrix equals its transpose exactly. A hash with random keys confirms that,
   * and errs less than once in 2^32 calls.
   */
  public boolean isSymmetric() {
    return isSymmetric(0);
  }

  /**
   * Returns whether each a[i][j] differs from a[j][i] by at most the tolerance times the larger of
   * |a[i][j]| and √|a[i][i] a[j][j]|. The latter admits entries that cancelled to mere rounding.
   */
  public boolean isSymmetric(double relativeTolerance) {
    return read((a, threads) -> Symmetry.isSymmetric(a, relativeTolerance, threads));
  }

  public CsrMatrix transpose() {
    return derive(Transpose::of);
  }

  /** Returns A B. An entry whose terms cancel is stored, as a zero. */
  public CsrMatrix times(CsrMatrix b) {
    try (Csr other = requireNonNull(b, "b").borrow()) {
      return derive((a, threads) -> Product.of(a, other, threads));
    }
  }

  /** Returns A + alpha B, which stores every entry that either matrix stores. */
  public CsrMatrix plus(double alpha, CsrMatrix b) {
    try (Csr other = requireNonNull(b, "b").borrow()) {
      return derive((a, threads) -> Sum.of(a, alpha, other, threads));
    }
  }

  /** Returns this matrix times a number. */
  public CsrMatrix scaled(double factor) {
    return derive((a, threads) -> Scaling.of(a, factor, threads));
  }

  /** Returns the matrix of rowFactors[i] a[i][j] columnFactors[j]. Null stands for all ones. */
  public CsrMatrix scaled(double @Nullable [] rowFactors, double @Nullable [] columnFactors) {
    return derive((a, threads) -> Scaling.of(a, rowFactors, columnFactors, threads));
  }

  /** Returns the matrix of a[rows[i]][columns[j]]. Indices may come in any order, and repeat. */
  public CsrMatrix submatrix(int[] rows, int[] columns) {
    return derive((a, threads) -> Submatrix.of(a, rows, columns, threads));
  }

  /** Returns the matrix of a[order[i]][order[j]], for an order that names each row once. */
  public CsrMatrix permuted(int[] order) {
    return derive((a, threads) -> Submatrix.permuted(a, order, threads));
  }

  /**
   * Returns the matrix of A x = b with x[unknowns[k]] fixed at values[k], and changes b in place to
   * go with it. A symmetric matrix stays symmetric.
   */
  public CsrMatrix withBoundaryValues(int[] unknowns, double[] values, double[] b) {
    return derive(
        (a, threads) -> {
          BoundaryValues boundary = new BoundaryValues(a, unknowns, values, b, threads);
          Csr fixed = boundary.matrix();
          boundary.changeRightHandSide();
          return fixed;
        });
  }

  /** Runs an operation on the storage, with the number of threads that it may use. */
  private <T> T read(BiFunction<Csr, Integer, T> operation) {
    try (Csr open = borrow()) {
      return operation.apply(open, Options.defaultThreads());
    }
  }

  private CsrMatrix derive(BiFunction<Csr, Integer, Csr> operation) {
    return new CsrMatrix(read(operation));
  }

  /**
   * Returns a matrix with this pattern and new values: one for each entry that this matrix was made
   * from, in that order. Duplicates are summed again, and a triangle is mirrored again. If the
   * matrix was made from an array with spare capacity, these values may have some too.
   *
   * @throws IllegalStateException if {@link Builder#buildInRowOrder} did not keep that order
   */
  public CsrMatrix withValues(double[] values) {
    return derive((a, threads) -> a.withValues(values, threads));
  }

  /**
   * Returns this matrix as if it was made row by row, by ascending column, which is then the order
   * of new values. Matrices from files and from {@link #transpose} are so. Remembering another
   * order takes up to 8 bytes an entry. The two matrices share their memory; close each.
   */
  public CsrMatrix inRowOrder() {
    return derive((a, _) -> a.inRowOrder());
  }

  /**
   * Frees the matrix's memory, except what open plans and other matrices share with it. Its shape
   * can still be read; all else throws {@link IllegalStateException}.
   */
  @Override
  public void close() {
    synchronized (lock) {
      entries = null;
      if (readers != null) {
        readers.close();
        readers = null;
      }
      handle.close();
    }
  }

  @Override
  public String toString() {
    return "CsrMatrix[%d x %d, %d nonzeros]".formatted(rows(), cols(), nonzeros());
  }

  /** Collects entries in any order. Duplicates are summed in the order given. */
  public static final class Builder {
    private final int rows;
    private final int cols;

    private final Triplets triplets;

    private Builder(int rows, int cols) {
      this.rows = rows;
      this.cols = cols;
      triplets = new Triplets(rows, cols);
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
     * Adds an element's matrix: {@code matrix[i * k + j]} goes to the entry of {@code unknowns[i]}
     * and {@code unknowns[j]}, where k is the number of unknowns. A negative unknown is skipped,
     * with its row and its column, which fixes it at zero. To assemble one mesh many times, use an
     * {@link Assembler}.
     *
     * @throws IllegalArgumentException if the matrix does not have k × k entries, or an unknown is
     *     too large; nothing is then added
     */
    public synchronized Builder addElement(int[] unknowns, double[] matrix) {
      int[] own = requireNonNull(unknowns, "unknowns").clone();
      int k = own.length;
      if (requireNonNull(matrix, "matrix").length != (long) k * k) {
        throw new IllegalArgumentException(
            "the element has %d unknowns, so its matrix needs %d entries, but it has %d"
                .formatted(k, (long) k * k, matrix.length));
      }
      for (int unknown : own) {
        if (unknown >= Math.min(rows, cols)) {
          throw new IllegalArgumentException(
              "unknown %d is outside a %d x %d matrix; indices start at 0"
                  .formatted(unknown, rows, cols));
        }
      }

      for (int i = 0; i < k; i++) {
        for (int j = 0; j < k; j++) {
          if (own[i] >= 0 && own[j] >= 0) {
            triplets.add(own[i], own[j], matrix[i * k + j]);
          }
        }
      }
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
     * Returns what {@link #build} does, sooner and in less memory, using up to {@code threads}
     * threads. It does not keep the order in which the entries were added. So unless that was row
     * by row, the matrix refuses new values, and its {@link #inRowOrder} takes them row by row.
     */
    public synchronized CsrMatrix buildInRowOrder(int threads) {
      return new CsrMatrix(triplets.build(false, Options.defaults().threads(threads).threads()));
    }

    /**
     * Returns the matrix of all entries so far. The builder can go on. It keeps no copy of a matrix
     * of more than 250,000 entries, so such a matrix must still be open for that.
     */
    public synchronized CsrMatrix build() {
      return new CsrMatrix(triplets.build(true, Options.defaultThreads()));
    }

    /**
     * Returns the matrix of {@link #buildInRowOrder}, which takes new values row by row, and ends
     * the builder. The matrix is then the only owner of its memory.
     */
    public synchronized CsrMatrix finish(int threads) {
      try (CsrMatrix built = buildInRowOrder(threads)) {
        triplets.close();
        return built.inRowOrder();
      }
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
      appender.append(columns, values, length);
      return this;
    }

    /**
     * Returns the matrix, in which rows that were not added are empty, after which none can be
     * added.
     */
    public synchronized CsrMatrix build() {
      return new CsrMatrix(appender.finish(Options.defaultThreads()));
    }
  }
}
