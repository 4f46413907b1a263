package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowPanel;
import org.sparsetune.internal.matrix.TwoPassBuilder;

/** Picks and reorders rows and columns: result(i, j) = a(rows[i], columns[j]). */
public final class Submatrix {
  private final Csr matrix;
  private final CsrCells a;
  private final int[] rows;
  private final int[] columns;
  private final Slots slots;

  /** For the slot of each of A's columns, the first j that picks it, or -1. */
  private final int[] firstPick;

  /** For each j, the next one that picks the same column, or -1. */
  private final int[] nextPick;

  private Submatrix(Csr matrix, int[] rows, int[] columns) {
    this.matrix = matrix;
    this.rows = rows;
    this.columns = columns;
    a = new CsrCells(matrix);
    slots = new Slots(matrix.cols());
    firstPick = new int[slots.reset(columns.length)];
    nextPick = new int[columns.length];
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
    long meanLength = matrix.nonzeros() / Math.max(1, matrix.rows());
    try (TwoPassBuilder builder = new TwoPassBuilder(rows.length, columns.length)) {
      new Partition(rows.length, i -> i * meanLength, threads)
          .run(
              (from, to, _) -> {
                for (int i = from; i < to; i++) {
                  builder.setLength(
                      i, isPermutation ? a.rowLength(rows[i]) : pickedLength(rows[i]));
                }
              });
      CsrView target = builder.allocate(a.hasValues, threads);
      Partition ranges = new Partition(rows.length, target::rowStart, threads);

      ranges.run(
          () -> new Picker(target.rowStart(rows.length), ranges.members(), isPermutation),
          (from, to, _, picker) -> picker.fill(from, to, target));
      return builder.finish();
    }
  }

  private void invertColumns(boolean isPermutation) {
    Arrays.fill(firstPick, -1);
    for (int j = columns.length - 1; j >= 0; j--) {
      int slot = slots.claim(columns[j]);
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
      for (int j = firstPick[slots.find(a.column(k))]; j >= 0; j = nextPick[j]) {
        length++;
      }
    }
    return length;
  }

  /** One thread's writer of rows. */
  private final class Picker {
    private final Accumulator row;
    private final boolean isPermutation;
    private final RowPanel given = new RowPanel();
    private final RowPanel picked = new RowPanel();

    Picker(long entries, int threads, boolean isPermutation) {
      row = new Accumulator(columns.length, entries, threads);
      this.isPermutation = isPermutation;
    }

    void fill(int from, int to, CsrView target) {
      while (from < to) {
        picked.clear(from);
        from = given.gather(a, rows, from, to);
        lookUp(given.columns, given.entries());
        for (int i = 0; i < given.rows; i++) {
          row.begin(target.rowLength(given.first + i));
          pick(given.start[i], given.start[i + 1]);
          row.appendTo(picked);
        }
        picked.write(target, target.rowStart(picked.first));
      }
    }

    /** Replaces each column by its first pick, in one loop that waits for many misses at once. */
    private void lookUp(int[] list, int count) {
      for (int k = 0; k < count; k++) {
        list[k] = firstPick[slots.find(list[k])];
      }
    }

    private void pick(int from, int to) {
      for (int k = from; k < to; k++) {
        for (int j = given.columns[k]; j >= 0; j = isPermutation ? -1 : nextPick[j]) {
          row.put(j, given.values[k]);
        }
      }
    }
  }
}
