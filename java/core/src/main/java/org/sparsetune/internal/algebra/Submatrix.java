package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.OffHeap;

/** Picks and reorders rows and columns: result(i, j) = a(rows[i], columns[j]). */
public final class Submatrix implements AutoCloseable {
  private static final InnerLoop<Picker> PICK = new InnerLoop<>(Picker::pick);

  private final Csr matrix;
  private final CsrCells a;
  private final int[] rows;
  private final int[] columns;
  private final Slots slots;
  private final OffHeap pickBlock = OffHeap.allocate(0);
  private final OffHeap nextBlock = OffHeap.allocate(0);

  /** Two ints for the slot of each of A's columns: how often it is picked, and first by which j. */
  private Cells picks = Cells.NONE;

  /** For each j, the next one that picks the same column. */
  private Cells next = Cells.NONE;

  private Submatrix(Csr matrix, int[] rows, int[] columns) {
    this.matrix = matrix;
    this.rows = rows;
    this.columns = columns;
    a = new CsrCells(matrix);
    slots = new Slots(matrix.cols());
  }

  /** Takes indices in any order, and with repeats. */
  public static Csr of(Csr matrix, int[] rows, int[] columns, int threads) {
    try (Submatrix submatrix =
        new Submatrix(
            matrix,
            Checks.indices("rows", rows, matrix.rows(), "rows"),
            Checks.indices("columns", columns, matrix.cols(), "columns"))) {
      return submatrix.build(false, threads);
    }
  }

  /** Returns the matrix of a(order[i], order[j]), for an order that names each row once. */
  public static Csr permuted(Csr matrix, int[] order, int threads) {
    Checks.square(matrix, "a permutation");
    int[] checked = Checks.indices("order", order, matrix.rows(), "rows");
    Checks.length("order", checked.length, matrix.rows(), "rows");
    try (Submatrix submatrix = new Submatrix(matrix, checked, checked)) {
      return submatrix.build(true, threads);
    }
  }

  private Csr build(boolean isPermutation, int threads) {
    invertColumns(isPermutation);
    RowRanges ranges = RowRanges.byWork(rows.length, i -> a.rowLength(rows[i]), threads);
    try (TwoPassBuilder builder = new TwoPassBuilder(rows.length, columns.length)) {
      ranges.run(
          (from, to, _) -> {
            for (int i = from; i < to; i++) {
              builder.setLength(i, isPermutation ? a.rowLength(rows[i]) : pickedLength(rows[i]));
            }
          });
      CsrCells target = new CsrCells(builder.allocate(a.hasValues));
      long entriesPerThread = target.rowStart(rows.length) / ranges.members();
      ranges.run(
          () -> new Picker(entriesPerThread),
          (from, to, _, picker) -> picker.fill(from, to, target));
      return builder.finish();
    }
  }

  private void invertColumns(boolean isPermutation) {
    picks = Cells.atLeast(2L * slots.reset(columns.length) * Integer.BYTES, pickBlock);
    next = Cells.atLeast((long) columns.length * Integer.BYTES, nextBlock);
    for (int j = columns.length - 1; j >= 0; j--) {
      long pick = 2L * slots.claim(columns[j]);
      if (isPermutation && picks.getInt(pick) > 0) {
        throw new IllegalArgumentException(
            "order is no permutation: order[%d] and order[%d] are both %d"
                .formatted(j, picks.getInt(pick + 1), columns[j]));
      }
      next.setInt(j, picks.getInt(pick + 1));
      picks.setInt(pick, picks.getInt(pick) + 1);
      picks.setInt(pick + 1, j);
    }
  }

  private int pickedLength(int row) {
    int length = 0;
    for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k = Cells.next(k)) {
      length += picks.getInt(2L * slots.find(a.column(k)));
    }
    return length;
  }

  /** One thread's writer of rows. */
  private final class Picker implements RowRanges.Scratch {
    private final Accumulator accumulator;

    Picker(long entries) {
      accumulator = new Accumulator(matrix, columns.length, entries);
    }

    void fill(int from, int to, CsrCells target) {
      for (int i = from; i < to; i++) {
        accumulator.begin(target.rowLength(i));
        PICK.run(this, a, a.rowStart(rows[i]), a.rowEnd(rows[i]));
        accumulator.moveSorted(target, target.rowStart(i));
      }
    }

    private void pick(CsrCells source, long k, long end) {
      for (; k < end; k = Cells.next(k)) {
        long pick = 2L * slots.find(source.column(k));
        int j = picks.getInt(pick + 1);
        for (int left = picks.getInt(pick); left > 0; j = --left > 0 ? next.getInt(j) : j) {
          accumulator.put(j, source.value(k));
        }
      }
    }

    @Override
    public void close() {
      accumulator.close();
    }
  }

  @Override
  public void close() {
    slots.close();
    OffHeap.closeAll(pickBlock, nextBlock);
  }
}
