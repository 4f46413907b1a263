package org.sparsetune.internal.algebra;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.MemoryBudget;
import org.sparsetune.internal.runtime.NativeLibrary;

/**
 * The products A B and R A P. One thread makes a whole row, so the bits do not depend on the number
 * of threads. An entry whose terms cancel is stored.
 *
 * <p>A first pass computes the rows and keeps them until their final place is known. Once they take
 * an eighth of the machine's memory it only counts, and a second pass computes the rest again.
 */
public final class Product implements AutoCloseable {
  private static final int MEMORY_PER_KEPT_BYTE = 8;

  /** So many entries are kept without a look at the machine's size. */
  private static final long ALWAYS_KEPT_ENTRIES = 1 << 20;

  private static final int SAMPLES = 256;

  private final Factors factors;
  private final @Nullable Isa isa;
  private final long maxKept;

  /** About how many terms the product has. */
  private final long terms;

  private final Partition ranges;
  private final Queue<RowMultiplier> multipliers = new ConcurrentLinkedQueue<>();
  private final AtomicLong counted = new AtomicLong();

  /**
   * @param isa that of the C kernel, or null for the one in Java
   * @param maxKept the most entries that the first pass keeps, or -1 to leave that to the machine
   */
  Product(Factors factors, @Nullable Isa isa, long maxKept, int threads) {
    this.factors = factors;
    this.isa = isa;
    this.maxKept = maxKept;
    CompressedRows left = factors.left();
    long step = left.nonzeros() / SAMPLES + 1;
    long[] before = factors.sampleTerms(step);
    terms = before[before.length - 1];
    ranges =
        new Partition(
            left.rows(), row -> before[(int) Math.ceilDiv(left.rowStart(row), step)], threads);
  }

  private Product(Factors factors, int threads) {
    this(factors, NativeLibrary.ISA.value(), -1, threads);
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
    try (Product product = new Product(new Factors(a, null, b), threads)) {
      return product.compute();
    }
  }

  /** Returns R A P, without storing R A. The shapes must fit. */
  public static Csr of(CompressedRows r, CompressedRows a, CompressedRows p, int threads) {
    try (Product product = new Product(new Factors(r, a, p), threads)) {
      return product.compute();
    }
  }

  /** Returns a product on a pattern that {@link #of} made from matrices with these patterns. */
  static Csr on(Pattern pattern, Factors factors, int threads) {
    try (Product product = new Product(factors, threads)) {
      return product.computeOn(pattern);
    }
  }

  Csr computeOn(Pattern pattern) {
    return Csr.on(
        pattern,
        values ->
            ranges.run(
                this::newMultiplier,
                (from, to, _, rows) ->
                    rows.multiply(
                        from,
                        to,
                        null,
                        null,
                        values.asSlice(pattern.rowStart(from) * Double.BYTES))));
  }

  /** What one thread needs for the first pass. */
  private record Worker(RowMultiplier rows, KeptRows.Writer writer) {}

  Csr compute() {
    if (terms > ALWAYS_KEPT_ENTRIES && terms > MemoryBudget.machineBytes() / Stretch.ENTRY_BYTES) {
      AtomicLong least = new AtomicLong();
      ranges.run((from, to, _) -> least.addAndGet(factors.leastEntries(from, to)));
      requireRoom(least.get());
    }
    int[] firstCounted = new int[ranges.count()];
    try (TwoPassBuilder builder =
            new TwoPassBuilder(factors.left().rows(), factors.right().cols());
        KeptRows kept = new KeptRows(ranges.count())) {
      ranges.run(
          () -> new Worker(newMultiplier(), kept.newWriter(terms / ranges.members())),
          (from, to, range, worker) ->
              firstCounted[range] = count(from, to, range, worker, builder));
      CsrView c = builder.allocate(true, ranges.members());
      Stretch target = Stretch.of(c);
      ranges.run(
          (from, to, range) -> {
            kept.move(range, target, c.rowStart(from));
            if (firstCounted[range] < to) {
              Stretch rest = target.from(c.rowStart(firstCounted[range]));
              newMultiplier()
                  .multiply(firstCounted[range], to, null, rest.columns(), rest.values());
            }
          });
      return builder.finish();
    }
  }

  private RowMultiplier newMultiplier() {
    RowMultiplier rows =
        isa == null
            ? new RowMultiplierInJava(factors)
            : new RowMultiplierInC(isa, factors, terms / ranges.members());
    multipliers.add(rows);
    return rows;
  }

  /** Sets the lengths of a range's rows, and returns the first row that it did not keep. */
  private int count(int from, int to, int range, Worker worker, TwoPassBuilder builder) {
    int firstCounted = from;
    for (long least = 1; from < to; ) {
      Stretch room = worker.writer.room(least);
      RowMultiplier.Progress done =
          worker.rows.multiply(from, to, builder.lengths(), room.columns(), room.values());
      long entries = counted.addAndGet(done.entries());
      requireRoom(entries);
      if (firstCounted == from && mayKeep(entries)) {
        worker.writer.keep(range, done.entries());
        firstCounted = done.row();
        least = room.size() - done.entries() + 1;
      }
      least = done.row() == from ? 2 * room.size() : least;
      from = done.row();
    }
    return firstCounted;
  }

  private boolean mayKeep(long entries) {
    return maxKept >= 0
        ? entries <= maxKept
        : entries <= ALWAYS_KEPT_ENTRIES
            || entries <= MemoryBudget.machineBytes() / MEMORY_PER_KEPT_BYTE / Stretch.ENTRY_BYTES;
  }

  private void requireRoom(long entries) {
    MemoryBudget.requireRoom(
        Math.min(entries, Long.MAX_VALUE / Stretch.ENTRY_BYTES) * Stretch.ENTRY_BYTES,
        () ->
            "the %d x %d product has at least %d entries"
                .formatted(factors.left().rows(), factors.right().cols(), entries));
  }

  @Override
  public void close() {
    multipliers.forEach(RowMultiplier::close);
  }
}
