package org.sparsetune.internal.algebra;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.EntryList;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.PrefixSums;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * The products A B and R A P. One thread makes a whole row, so the bits do not depend on the number
 * of threads. An entry whose terms cancel is stored.
 *
 * <p>A first pass computes the rows and keeps them until their final place is known. Once they take
 * an eighth of the machine's memory it only counts, and a second pass computes the rest again.
 */
public final class Product implements AutoCloseable {
  private static final int ENTRY_BYTES = Integer.BYTES + Double.BYTES;

  /** The count so far is checked against the memory after each so many entries. */
  private static final long ENTRIES_BETWEEN_CHECKS = 1 << 24;

  private static final int MEMORY_PER_KEPT_BYTE = 8;

  /** So many entries are kept without a look at the machine's size. */
  private static final long ALWAYS_KEPT_ENTRIES = 1 << 16;

  private final Factors factors;
  private final Partition ranges;

  /** About how many entries of the factors are read. */
  private final long entriesRead;

  private final AtomicLong counted = new AtomicLong();

  // For each range, the rows that the first pass kept, and the first row that it only counted.
  private final EntryList[] kept;
  private final int[] firstCounted;

  private Product(Factors factors, int threads) {
    this.factors = factors;
    int rows = factors.left().rows();
    try (OffHeap block = OffHeap.allocate((rows + 1L) * Long.BYTES)) {
      Cells terms = new Cells(block.segment());
      AtomicLong least = new AtomicLong();
      Partition.of(factors.left(), threads)
          .run((from, to, _) -> least.addAndGet(survey(from, to, terms)));
      requireRoom(least.get());
      long total = PrefixSums.accumulate(block.segment(), threads);
      ranges = new Partition(rows, terms::getLong, threads);
      entriesRead = Math.min(total, factors.entries());
    }
    kept = new EntryList[ranges.count()];
    Arrays.setAll(kept, _ -> new EntryList());
    firstCounted = new int[ranges.count()];
  }

  /**
   * Returns A B.
   *
   * @throws OutOfMemoryError before the product is allocated, if it does not fit
   */
  public static Csr of(Csr a, Csr b, int threads) {
    if (a.cols() != b.rows()) {
      throw new IllegalArgumentException(
          "a %s matrix cannot multiply a %s matrix: it has %d columns, but the other has %d rows"
              .formatted(Checks.shape(a), Checks.shape(b), a.cols(), b.rows()));
    }
    return of(new Factors(a, null, b), threads);
  }

  /** Returns R A P, without storing R A. The shapes must fit. */
  public static Csr of(Csr r, Csr a, Csr p, int threads) {
    return of(new Factors(r, a, p), threads);
  }

  private static Csr of(Factors factors, int threads) {
    try (Product product = new Product(factors, threads);
        TwoPassBuilder builder =
            new TwoPassBuilder(factors.left().rows(), factors.right().cols())) {
      product.ranges.run(
          product::newMultiplier,
          (from, to, range, multiplier) -> product.count(from, to, range, multiplier, builder));
      CsrView target = builder.allocate(true, threads);
      product.ranges.run(
          product::newMultiplier,
          (from, to, range, multiplier) -> product.fill(from, to, range, multiplier, target));
      return builder.finish();
    }
  }

  /** Returns A B on a pattern that {@link #of} made from matrices with these patterns. */
  public static Csr on(Pattern product, Csr a, Csr b, int threads) {
    return on(product, new Factors(a, null, b), threads);
  }

  /** Returns R A P in the same way. */
  public static Csr on(Pattern product, Csr r, Csr a, Csr p, int threads) {
    return on(product, new Factors(r, a, p), threads);
  }

  private static Csr on(Pattern product, Factors factors, int threads) {
    Partition ranges =
        new Partition(
            product.rows(), row -> factors.left().rowStart(row) + product.rowStart(row), threads);
    return Csr.on(
        product,
        values -> {
          CsrView c = new CsrView(product.rowPtr(), product.colIdx(), values);
          ranges.run(
              () -> new RowMultiplier(factors, factors.entries(), ranges.members()),
              (from, to, _, rows) -> {
                while (from < to) {
                  long position = c.rowStart(from);
                  from = rows.fill(from, to);
                  rows.done.writeValues(c, position);
                }
              });
        });
  }

  private RowMultiplier newMultiplier() {
    return new RowMultiplier(factors, entriesRead, ranges.members());
  }

  private void requireRoom(long entries) {
    MemoryBudget.requireRoom(
        Math.min(entries, Long.MAX_VALUE / ENTRY_BYTES) * ENTRY_BYTES,
        () ->
            "the %d x %d product has at least %d entries"
                .formatted(factors.left().rows(), factors.right().cols(), entries));
  }

  /**
   * Notes each row's number of terms in the product of the first two factors. It returns a lower
   * bound on these rows' entries: each is as long as any row of the right factor that it reaches.
   */
  private long survey(int from, int to, Cells terms) {
    CsrCells left = new CsrCells(factors.left());
    CsrCells second = new CsrCells(factors.second());
    CsrCells right = new CsrCells(factors.right());
    long least = 0;
    for (int row = from; row < to; row++) {
      long sum = 0;
      long longest = 0;
      long start = left.rowStart(row);
      for (int k = 0, count = left.rowLength(row); k < count; k++) {
        int inner = left.column(start + k);
        long length = second.rowLength(inner);
        sum += length;
        longest = Math.max(longest, length << Integer.SIZE | inner);
      }
      terms.setLong(row + 1L, sum);
      least +=
          factors.middle() == null || sum == 0
              ? longest >> Integer.SIZE
              : right.rowLength(second.column(second.rowStart((int) longest)));
    }
    return least;
  }

  private void count(int from, int to, int range, RowMultiplier rows, TwoPassBuilder builder) {
    EntryList buffer = kept[range];
    int row = from;
    while (row < to && (buffer.size() < ALWAYS_KEPT_ENTRIES || buffer.size() < mostKept())) {
      row = rows.fill(row, to);
      buffer.addRows(rows.done, (double) (row - from) / (to - from), builder);
    }
    firstCounted[range] = row;
    long entries = buffer.size();
    for (; row < to; row++) {
      int length = rows.compute(row).size;
      builder.setLength(row, length);
      entries += length;
      if (entries > ENTRIES_BETWEEN_CHECKS) {
        requireRoom(counted.addAndGet(entries));
        entries = 0;
      }
    }
    requireRoom(counted.addAndGet(entries));
  }

  private long mostKept() {
    return MemoryBudget.machineBytes() / MEMORY_PER_KEPT_BYTE / ENTRY_BYTES / kept.length;
  }

  private void fill(int from, int to, int range, RowMultiplier rows, CsrView c) {
    kept[range].moveTo(c, c.rowStart(from));
    for (int row = firstCounted[range]; row < to; ) {
      long position = c.rowStart(row);
      row = rows.fill(row, to);
      rows.done.write(c, position);
    }
  }

  @Override
  public void close() {
    Arrays.stream(kept).forEach(EntryList::close);
  }
}
