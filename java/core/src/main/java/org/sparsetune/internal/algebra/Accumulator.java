package org.sparsetune.internal.algebra;

import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * One thread's scratch for a row whose entries come in any order: the sparse accumulator of
 * Gilbert, Moler and Schreiber. Its loops do not branch on whether a column is new, since no
 * processor could predict that. An accumulator serves one pass over a matrix.
 */
final class Accumulator implements RowRanges.Scratch {
  private static final int SLOTS_PER_ENTRY = 2;
  private static final int ALWAYS_GRANTED_SLOTS = 1 << 12;

  private static final InnerLoop<Accumulator> COUNT = new InnerLoop<>(Accumulator::count);
  private static final InnerLoop<Accumulator> LIST = new InnerLoop<>(Accumulator::addAndList);
  private static final InnerLoop<Accumulator> ADD = new InnerLoop<>(Accumulator::add);
  private static final InnerLoop<Accumulator> SORT = new InnerLoop<>(Accumulator::sortColumns);
  private static final InnerLoop<Accumulator> TAKE = new InnerLoop<>(Accumulator::takeSums);
  private static final InnerLoop<Accumulator> TAKE_LIST = new InnerLoop<>(Accumulator::takeList);

  private final CsrCells b;
  private final int cols;
  private final boolean mayHash;
  private final Slots slots;
  private final ColumnSorter sorter = new ColumnSorter();
  private final OffHeap stampBlock = OffHeap.allocate(0);
  private final OffHeap sumBlock = OffHeap.allocate(0);
  private final OffHeap listBlock = OffHeap.allocate(0);

  /** For counting: each slot's stamp, which tells the last row that used it. */
  private Cells stamps = Cells.NONE;

  /** For adding: each slot's sum, which is 0 between rows, and beside it the slot's stamp. */
  private Cells sums = Cells.NONE;

  /** The row's columns, in the order in which they came. */
  private Cells list = Cells.NONE;

  private int countingSlots;
  private int addingSlots;
  private int stamp;
  private int size;

  /**
   * It has a slot for every column only if that stays in proportion to the job.
   *
   * @param b the matrix whose rows it adds up
   * @param entries this thread's share of the entries that the job reads
   */
  Accumulator(Csr b, int cols, long entries) {
    this.b = new CsrCells(b);
    this.cols = cols;
    mayHash = cols > ALWAYS_GRANTED_SLOTS + SLOTS_PER_ENTRY * entries;
    slots = new Slots(cols);
  }

  int size() {
    return size;
  }

  /** Begins a row that will have at most some entries. */
  void begin(long mostEntries) {
    int needed = nextRow(mostEntries);
    if (needed > addingSlots) {
      sums = Cells.atLeast(2L * needed * Double.BYTES, sumBlock);
      list = Cells.atLeast((needed + 1L) * Integer.BYTES, listBlock);
      addingSlots = needed;
    }
  }

  private int nextRow(long mostEntries) {
    stamp++;
    size = 0;
    return mayHash ? slots.reset(mostEntries) : cols;
  }

  /** Bounds the length of a row of A B. Only a hash table needs a close bound. */
  private long mostEntries(CsrCells a, long k, long end) {
    if (!mayHash) {
      return cols;
    }
    long terms = 0;
    for (; k < end; k = Cells.next(k)) {
      terms += b.rowLength(a.column(k));
    }
    return terms;
  }

  /** Returns the length of the product of a row, at A's positions from k up to end, and B. */
  int countProduct(CsrCells a, long k, long end) {
    int needed = nextRow(mostEntries(a, k, end));
    if (needed > countingSlots) {
      stamps = Cells.atLeast((long) needed * Integer.BYTES, stampBlock);
      countingSlots = needed;
    }
    COUNT.run(this, a, k, end);
    return size;
  }

  private void count(CsrCells a, long k, long end) {
    int found = 0;
    for (; k < end; k = Cells.next(k)) {
      int row = a.column(k);
      for (long j = b.rowStart(row), stop = b.rowEnd(row); j < stop; j = Cells.next(j)) {
        found += mark(stamps, slots.claim(b.column(j)));
      }
    }
    size = found;
  }

  /** Begins a row that is such a product, and lists its columns. */
  void listProduct(CsrCells a, long k, long end) {
    begin(mostEntries(a, k, end));
    LIST.run(this, a, k, end);
  }

  private void addAndList(CsrCells a, long k, long end) {
    int found = 0;
    for (; k < end; k = Cells.next(k)) {
      int row = a.column(k);
      double factor = a.value(k);
      for (long j = b.rowStart(row), stop = b.rowEnd(row); j < stop; j = Cells.next(j)) {
        int column = b.column(j);
        long slot = slots.claim(column);
        list.setInt(Integer.toUnsignedLong(found), column);
        found += mark(sums, 4 * slot + 2);
        addTo(slot, factor * b.value(j));
      }
    }
    size = found;
  }

  /** Adds such a product to a row whose columns are known. */
  void addProduct(CsrCells a, long k, long end) {
    ADD.run(this, a, k, end);
  }

  private void add(CsrCells a, long k, long end) {
    for (; k < end; k = Cells.next(k)) {
      int row = a.column(k);
      double factor = a.value(k);
      for (long j = b.rowStart(row), stop = b.rowEnd(row); j < stop; j = Cells.next(j)) {
        addTo(slots.claim(b.column(j)), factor * b.value(j));
      }
    }
  }

  /** Sets and lists a column that the row does not have yet. */
  void put(int column, double value) {
    list.setInt(size++, column);
    sums.setDouble(2L * slots.claim(column), value);
  }

  /** Stamps a cell, and returns 1 if it was new to this row, and otherwise 0. */
  private int mark(Cells cells, long index) {
    int last = cells.getInt(index);
    cells.setInt(index, stamp);
    return (last - stamp) >>> 31;
  }

  private void addTo(long slot, double term) {
    sums.setDouble(2 * slot, sums.getDouble(2 * slot) + term);
  }

  /** Ends the row: writes the listed entries from a position, by ascending column. */
  void moveSorted(CsrCells target, long position) {
    SORT.run(this, target, position, position + size);
    TAKE.run(this, target, position, position + size);
  }

  private void sortColumns(CsrCells target, long start, long end) {
    sorter.sort(list, (int) (end - start), target.colIdx, start);
  }

  /** Ends the row: writes the listed entries from position 0, in the order in which they came. */
  void moveUnsorted(CsrCells target) {
    TAKE_LIST.run(this, target, 0, size);
  }

  private void takeList(CsrCells target, long k, long end) {
    for (; k < end; k = Cells.next(k)) {
      int column = list.getInt(k);
      target.colIdx.setInt(k, column);
      target.values.setDouble(k, take(column));
    }
  }

  /** Ends the row: writes the values of the columns that some positions already have. */
  void moveSums(CsrCells target, long k, long end) {
    TAKE.run(this, target, k, end);
  }

  private void takeSums(CsrCells target, long k, long end) {
    for (; k < end; k = Cells.next(k)) {
      double sum = take(target.column(k));
      if (target.hasValues) {
        target.values.setDouble(k, sum);
      }
    }
  }

  private double take(int column) {
    long index = 2L * slots.find(column);
    double sum = sums.getDouble(index);
    sums.setDouble(index, 0);
    return sum;
  }

  @Override
  public void close() {
    slots.close();
    OffHeap.closeAll(stampBlock, sumBlock, listBlock);
  }
}
