package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.BitSet;
import org.sparsetune.internal.runtime.OffHeap;

/** Collects entries in any order, off the heap, and sorts them into rows. */
public final class Triplets implements AutoCloseable {
  private static final int PIECE = 1 << 12;

  private final int rows;
  private final int cols;
  private final OffHeap rowOf = OffHeap.allocate(0);
  private EntryList entries = new EntryList();

  /** The last entry's row and column, as one number. */
  private long lastPlace = -1;

  private boolean byRows = true;
  private boolean ascending = true;

  /** Whether an earlier build moved entries, and did not note where to. */
  private boolean orderLost;

  /** Whether a build ran out of memory after it had begun to move the entries. */
  private boolean spoilt;

  private boolean closed;
  private final Built built = new Built();

  public Triplets(int rows, int cols) {
    Pattern.checkShape(rows, cols);
    this.rows = rows;
    this.cols = cols;
  }

  public void add(int row, int column, double value) {
    check(row, column);
    reopen();
    try {
      rowsWithRoom(1).setAtIndex(JAVA_INT, entries.size, row);
      entries.add(column, value);
      noteOrder(row, column);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Adds all entries or none. */
  public void addAll(int[] newRows, int[] newColumns, double[] newValues, int count) {
    reopen();
    // A private copy is checked and stored, so that a caller's thread cannot change it in between.
    int[] rowCopy = new int[Math.min(count, PIECE)];
    int[] columnCopy = new int[rowCopy.length];
    long start = entries.size;
    try {
      for (int done = 0, n; done < count; done += n) {
        n = Math.min(PIECE, count - done);
        System.arraycopy(newRows, done, rowCopy, 0, n);
        System.arraycopy(newColumns, done, columnCopy, 0, n);
        checkAll(rowCopy, columnCopy, n);
        MemorySegment.copy(rowCopy, 0, rowsWithRoom(n), JAVA_INT, entries.size * Integer.BYTES, n);
        entries.addAll(columnCopy, newValues, done, n);
      }
    } catch (RuntimeException | Error e) {
      entries.size = start;
      throw e;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void checkAll(int[] newRows, int[] newColumns, int count) {
    for (int k = 0; k < count; k++) {
      check(newRows[k], newColumns[k]);
      noteOrder(newRows[k], newColumns[k]);
    }
  }

  private void check(int row, int column) {
    if (row < 0 || row >= rows || column < 0 || column >= cols) {
      throw new IllegalArgumentException(
          "entry (%d, %d) is outside a %d x %d matrix; indices start at 0"
              .formatted(row, column, rows, cols));
    }
  }

  private void noteOrder(int row, int column) {
    long place = (long) row << Integer.SIZE | column;
    byRows &= row >= lastPlace >> Integer.SIZE;
    ascending &= place > lastPlace;
    lastPlace = place;
  }

  private MemorySegment rowsWithRoom(int more) {
    long capacity = rowOf.bytes() / Integer.BYTES;
    if (entries.size + more > capacity) {
      rowOf.resize(EntryList.grown(capacity, entries.size + more) * Integer.BYTES);
    }
    return rowOf.segment();
  }

  /**
   * Returns the matrix, which takes the place of the entries here.
   *
   * @param keepsOrder whether it must note the order of the entries, for new values
   */
  public Csr build(boolean keepsOrder, int threads) {
    if (built.isSet()) {
      return built.share();
    }
    checkIntact();
    Csr matrix;
    try (OffHeap rowPtr = Pattern.allocateRowPtr(rows, cols)) {
      matrix = sort(rowPtr, keepsOrder && !orderLost && EntryOrder.canNote(entries.size), threads);
    }
    built.set(matrix);
    orderLost = matrix.order().lost();
    entries.close();
    entries = new EntryList();
    rowOf.resize(0);
    lastPlace = -1;
    byRows = true;
    ascending = true;
    spoilt = false;
    return matrix;
  }

  private Csr sort(OffHeap rowPtr, boolean notes, int threads) {
    long given = entries.size;
    entries.setCapacity(given);
    rowOf.resize(given * Integer.BYTES);
    RowScatter scatter = new RowScatter(rowOf.segment(), rowPtr.segment(), threads);
    if (byRows) {
      scatter.findEndsOfSortedRows();
    } else {
      entries = scatter.moveIntoRows(entries, notes);
    }
    spoilt = true;
    if (!notes || byRows) {
      rowOf.resize(0);
    }
    if (ascending) {
      EntryOrder order = orderLost ? EntryOrder.lost(given) : EntryOrder.rowByRow(given);
      return entries.toMatrix(rows, cols, rowPtr, order);
    }
    if (!notes) {
      RowSorter.sort(rows, rowPtr.segment(), entries, null, threads);
      return entries.toMatrix(rows, cols, rowPtr, EntryOrder.lost(given));
    }
    Csr sorted = RowSorter.toMatrix(rows, cols, rowPtr, entries, threads);
    if (byRows) {
      return sorted;
    }
    try (sorted) {
      // The scatter left each entry's place in its row's stead, and the sort moved it on.
      OffHeap positions = OffHeap.allocate(given * Integer.BYTES);
      for (long k = 0; k < given; k++) {
        long place = rowOf.segment().getAtIndex(JAVA_INT, k);
        positions.segment().setAtIndex(JAVA_INT, k, (int) sorted.order().position(place));
      }
      return sorted.withOrder(EntryOrder.moved(given, positions));
    }
  }

  private void checkIntact() {
    if (closed) {
      throw new IllegalStateException("the builder has finished");
    }
    if (spoilt) {
      throw new IllegalStateException("an earlier build failed, and the builder cannot go on");
    }
  }

  /** Adds the earlier entries again in their order. The first of duplicates carries their sum. */
  private void reopen() {
    checkIntact();
    if (!built.isSet()) {
      return;
    }
    try (Csr earlier = built.share()) {
      built.set(null);
      spoilt = true;
      EntryOrder order = earlier.order();
      BitSet seen = new BitSet();
      for (long entry = 0; entry < (order.lost() ? earlier.nonzeros() : order.added()); entry++) {
        long k = order.position(entry);
        int row = Partition.firstReaching(k + 1, 0, rows, earlier::rowStart) - 1;
        int column = earlier.view().column(k);
        boolean repeated = order.positions() != null && seen.get((int) k);
        rowsWithRoom(1).setAtIndex(JAVA_INT, entries.size, row);
        entries.add(column, repeated ? 0 : earlier.view().value(k));
        noteOrder(row, column);
        if (order.positions() != null) {
          seen.set((int) k);
        }
      }
      spoilt = false;
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      built.set(null);
      entries.close();
      rowOf.close();
    }
  }
}
