package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.OffHeap;

/** Calls {@code product.c}, and enlarges its table as the rows demand. */
final class RowMultiplierInC implements RowMultiplier {
  /** So many slots stay in L1, and hold most rows. */
  private static final int HASHED_SLOTS = 1 << 11;

  /** A slot for each column saves the hashing, if they stay in L2 and each gets some terms. */
  private static final int MAX_UNHASHED_SLOTS = 1 << 16;

  private static final int MIN_TERMS_PER_SLOT = 32;

  private final Isa isa;
  private final Factors factors;
  private final OffHeap addresses;
  private final OffHeap written = OffHeap.allocate(Long.BYTES);
  private final OffHeap table = OffHeap.allocate(0);
  private long slots;

  /** Takes about how many terms the thread will sum. */
  RowMultiplierInC(Isa isa, Factors factors, long terms) {
    this.isa = isa;
    this.factors = factors;
    CompressedRows second = factors.second();
    addresses = Addresses.of(factors.left(), second, factors.right());
    int cols = Math.max(Abi.ST_MIN_SLOTS(), Math.max(second.cols(), factors.right().cols()));
    long all = 2L * Integer.highestOneBit(cols - 1);
    slots =
        all <= Math.min(MAX_UNHASHED_SLOTS, terms / MIN_TERMS_PER_SLOT)
            ? all
            : Math.min(all, HASHED_SLOTS);
  }

  @Override
  public Progress multiply(
      int from,
      int to,
      @Nullable MemorySegment lengths,
      @Nullable MemorySegment columns,
      MemorySegment values) {
    for (long entries = 0; ; slots *= 2) {
      table.resize(slots * Abi.ST_BYTES_PER_SLOT());
      int end =
          Abi.st_multiply_rows(
              isa.code(),
              addresses.segment(),
              factors.second().cols(),
              factors.middle() == null ? -1 : factors.right().cols(),
              from,
              to,
              table.segment(),
              slots,
              values.byteSize() / Double.BYTES - entries,
              written.segment(),
              Addresses.orNull(lengths),
              columns == null ? MemorySegment.NULL : columns.asSlice(entries * Integer.BYTES),
              values.asSlice(entries * Double.BYTES));
      entries += written.segment().get(JAVA_LONG, 0);
      if (end >= 0) {
        return new Progress(end, entries);
      }
      from = ~end;
      table.resize(0);
    }
  }

  @Override
  public void close() {
    OffHeap.closeAll(addresses, written, table);
  }
}
