package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;

/** Picks and reorders rows and columns: result(i, j) = a(rows[i], columns[j]). */
public final class Submatrix {
  private static final int MAX_SLOTS_PER_ENTRY = 4;

  private final Csr matrix;
  private final CsrCells a;
  private final int[] rows;
  private final int[] columns;

  /** The picked columns in ascending order, if A is so wide that a slot for each would not do. */
  private final int @Nullable [] slotted;

  /** For the slot of each of A's columns, the first j that picks it, or -1. */
  private final int[] firstPick;

  /** For each j, the next one that picks the same column, or -1. */
  private final int[] nextPick;

  private Submatrix(Csr matrix, int[] rows, int[] columns) {
    this.matrix = matrix;
    this.rows = rows;
    this.columns = columns;
    a = new CsrCells(matrix);
    slotted =
        matrix.cols() / MAX_SLOTS_PER_ENTRY > columns.length + rows.length * meanLength()
            ? Arrays.stream(columns).sorted().toArray()
            : null;
    firstPick = new int[slotted == null ? matrix.cols() : slotted.length];
    nextPick = new int[columns.length];
  }

  private long meanLength() {
    return matrix.nonzeros() / Math.max(1, matrix.rows());
  }

  /** Takes indices in any order, and with repeats. */
  public static Csr of(Csr matrix, int[] rows, int[] columns, int threads) {
    return new Submatrix(
            matrix,
            Checks.indices("rows", rows, matrix.rows(), "rows"),
            Checks.indices("columns", columns, matrix.cols(), "columns"))
        .build(false, threads);
  }

  /** Returns the matrix of a(order[i], order[j]), for an order that names each row once. */
  public static Csr permuted(Csr matrix, int[] order, int threads) {
    Checks.square("a permutation", matrix.rows(), matrix.cols());
    int[] checked = Checks.indices("order", order, matrix.rows(), "rows");
    Checks.length("order", checked.length, matrix.rows(), "rows");
    return new Submatrix(matrix, checked, checked).build(true, threads);
  }

  private Csr build(boolean isPermutation, int threads) {
    invertColumns(isPermutation);
    long meanLength = meanLength();
    try (TwoPassBuilder builder = new TwoPassBuilder(rows.length, columns.length)) {
      new Partition(rows.length, i -> i * meanLength, threads)
          .each(
              i ->
                  builder.setLength(
                      i, isPermutation ? a.rowLength(rows[i]) : pickedLength(rows[i])));
      CsrView target = builder.allocate(a.hasValues, threads);
      new Partition(rows.length, target::rowStart, threads)
          .run(
              () -> new Picker(isPermutation),
              (from, to, _, picker) -> picker.fill(from, to, target));
      return builder.finish();
    }
  }

  /** Returns a column's slot, which is negative if it has none. */
  private int slot(int column) {
    return slotted == null ? column : Arrays.binarySearch(slotted, column);
  }

  private int firstPick(int column) {
    int slot = slot(column);
    return slot < 0 ? -1 : firstPick[slot];
  }

  private void invertColumns(boolean isPermutation) {
    Arrays.fill(firstPick, -1);
    for (int j = columns.length - 1; j >= 0; j--) {
      int slot = slot(columns[j]);
      if (isPermutation && firstPick[slot] >= 0) {
        throw new IllegalArgumentException(
            "order is no permutation: order[%d] and order[%d] are both %d"
                .formatted(j, firstPick[slot], columns[j]));
      }
      nextPick[j] = firstPick[slot];
      firstPick[slot] = j;
    }
  }

  private int pickedLength(int row) {
    int length = 0;
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k++) {
      for (int j = firstPick(a.column(k)); j >= 0; j = nextPick[j]) {
        length++;
      }
    }
    return length;
  }

  /** One thread's writer of rows. */
  private final class Picker {
    private final boolean isPermutation;
    private final RowPanel given = new RowPanel();
    private final RowPanel picked = new RowPanel();

    /** A row's new columns, each above its entry's place in {@link #given}. */
    private long[] keys = {};

    Picker(boolean isPermutation) {
      this.isPermutation = isPermutation;
    }

    void fill(int from, int to, CsrView target) {
      while (from < to) {
        picked.clear(from);
        from = given.gather(a, rows, from, to);
        lookUp(given.columns, given.entries());
        for (int i = 0; i < given.rows; i++) {
          pick(given.start[i], given.start[i + 1], target.rowLength(given.first + i));
        }
        picked.write(target, target.rowStart(picked.first));
      }
    }

    /** Replaces each column by its first pick, in one loop that waits for many misses at once. */
    private void lookUp(int[] list, int count) {
      for (int k = 0; k < count; k++) {
        list[k] = firstPick(list[k]);
      }
    }

    private void pick(int from, int to, int length) {
      keys = keys.length < length ? new long[length] : keys;
      for (int k = from, i = 0; k < to; k++) {
        for (int j = given.columns[k]; j >= 0; j = isPermutation ? -1 : nextPick[j]) {
          keys[i++] = (long) j << Integer.SIZE | k;
        }
      }
      Arrays.sort(keys, 0, length);
      int at = picked.addRow(length);
      for (int i = 0; i < length; i++) {
        picked.columns[at + i] = (int) (keys[i] >>> Integer.SIZE);
        picked.values[at + i] = given.values[(int) keys[i]];
      }
    }
  }
}
