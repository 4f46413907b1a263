package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.util.concurrent.atomic.AtomicBoolean;
import org.sparsetune.internal.memory.IntPages;
import org.sparsetune.internal.memory.OffHeap;
import org.sparsetune.internal.memory.ValuePages;
import org.sparsetune.internal.threads.Crew;

/** Entries that lie in their rows, but perhaps out of order and with duplicates. */
record RawRows(int rows, int cols, OffHeap rowPtr, IntPages columns, ValuePages values) {
  private static final int BATCH_ENTRIES = 1 << 13;
  private static final int TASKS_PER_THREAD = 8;

  RawRows {
    // A page of ones that a sum turns into a real one must hold the entries that are yet to be
    // read.
    values.expect(rowPtr.segment().getAtIndex(JAVA_LONG, rows));
  }

  private long start(int row) {
    return rowPtr.segment().getAtIndex(JAVA_LONG, row);
  }

  /** Sorts the rows and sums duplicates, on one thread, and notes where each entry went. */
  CsrStorage finishInOrder() {
    return scan(1, false) ? asTheyAre() : compact();
  }

  /** Sorts the rows and sums duplicates, and forgets where the entries were. */
  CsrStorage finishQuickly(int threads) {
    // Writing to a gap allocates, which only one thread may do.
    return scan(values.hasGaps(start(rows)) ? 1 : threads, true) ? asTheyAre() : compact();
  }

  private CsrStorage asTheyAre() {
    return new CsrStorage(
        rows, cols, rowPtr, columns, values, EntryOrder.withinRows(null, 0, start(rows)));
  }

  private CsrStorage compact() {
    RowAppender appender = new RowAppender(rows, cols, rowPtr, columns, values);
    long from = 0;
    for (int row = 0; row < rows; row++) {
      long end = start(row + 1);
      appender.appendInPlace(from, Math.toIntExact(end - from));
      from = end;
    }
    return appender.finish();
  }

  /** Returns whether every row's columns ascend, after sorting them if that is asked for. */
  private boolean scan(int threads, boolean sorts) {
    long entries = start(rows);
    int tasks = Math.clamp(entries / BATCH_ENTRIES / 8, 1, threads * TASKS_PER_THREAD);
    AtomicBoolean ascending = new AtomicBoolean(true);
    Crew.SHARED.run(
        (task, _) -> {
          int from = CsrStorage.firstRowReaching(entries * task / tasks, 0, rows, this::start);
          int to = CsrStorage.firstRowReaching(entries * (task + 1) / tasks, 0, rows, this::start);
          if (!scan(from, to, sorts)) {
            ascending.set(false);
          }
        },
        0,
        tasks,
        threads);
    return ascending.get();
  }

  private boolean scan(int from, int to, boolean sorts) {
    RowSort sort = new RowSort();
    int[] batchColumns = {};
    double[] batchValues = {};
    boolean ascending = true;
    for (int first = from, end; first < to && (ascending || sorts); first = end) {
      long base = start(first);
      end = CsrStorage.firstRowReaching(base + BATCH_ENTRIES, first + 1, to, this::start);
      int count = Math.toIntExact(start(end) - base);
      batchColumns = batchColumns.length < count ? new int[count] : batchColumns;
      columns.read(base, batchColumns, 0, count);
      int row = nextUnsorted(batchColumns, base, first, end);
      if (row < end && sorts) {
        batchValues = batchValues.length < count ? new double[count] : batchValues;
        values.read(base, batchValues, 0, count);
        for (; row < end; row = nextUnsorted(batchColumns, base, row + 1, end)) {
          int offset = (int) (start(row) - base);
          int length = (int) (start(row + 1) - start(row));
          sort.sort(batchColumns, batchValues, offset, length);
          ascending &= RowSort.isAscending(batchColumns, offset, offset + length);
        }
        columns.write(base, batchColumns, count);
        values.write(base, batchValues, count);
      }
      ascending &= row == end;
    }
    return ascending;
  }

  private int nextUnsorted(int[] batch, long base, int from, int to) {
    int row = from;
    while (row < to
        && RowSort.isAscending(batch, (int) (start(row) - base), (int) (start(row + 1) - base))) {
      row++;
    }
    return row;
  }
}
