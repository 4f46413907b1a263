package org.sparsetune.internal.matrix;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.runtime.OffHeap;

/**
 * Reads CSR, CSC and triplets from segments of ints and doubles, which need not be aligned.
 *
 * @param base the first index, 0 or 1
 * @param triangle whether the entries are one triangle of a symmetric matrix
 */
public record SegmentInput(int rows, int cols, int base, boolean triangle, int threads) {
  public Csr triplets(MemorySegment rowIdx, MemorySegment colIdx, MemorySegment values) {
    long count = values.byteSize() / Double.BYTES;
    if (ints(rowIdx) != count || ints(colIdx) != count) {
      throw new IllegalArgumentException(
          "rowIdx has %d entries, colIdx has %d and values has %d"
              .formatted(ints(rowIdx), ints(colIdx), count));
    }
    try (Collector collector = new Collector(values)) {
      for (long k = 0; k < count; k++) {
        collector.add(intAt(rowIdx, k), intAt(colIdx, k));
      }
      return collector.build();
    }
  }

  public Csr compressed(
      boolean byRows, MemorySegment pointers, MemorySegment indices, MemorySegment values) {
    Pointers checked =
        new Pointers(
            byRows,
            byRows ? rows : cols,
            base,
            ints(pointers),
            line -> intAt(pointers, line),
            ints(indices),
            values.byteSize() / Double.BYTES);
    try (Collector collector = new Collector(values)) {
      for (int line = 0, k = 0; line < checked.lines(); line++) {
        for (int end = checked.check(line, k, intAt(pointers, line + 1L)); k < end; k++) {
          long index = intAt(indices, k);
          collector.add(byRows ? line + base : index, byRows ? index : line + base);
        }
      }
      return collector.build();
    }
  }

  private static long ints(MemorySegment segment) {
    return segment.byteSize() / Integer.BYTES;
  }

  private static long intAt(MemorySegment segment, long position) {
    return segment.getAtIndex(JAVA_INT_UNALIGNED, position);
  }

  private final class Collector implements AutoCloseable {
    private final Triplets triplets = new Triplets(rows, cols);
    private final MemorySegment values;
    private final @Nullable OffHeap sources;
    private long given;
    private long added;

    /** The sign of row less column, for the first entry off the diagonal. */
    private int side;

    Collector(MemorySegment values) {
      this.values = values;
      long most = 2 * (values.byteSize() / Double.BYTES);
      sources = triangle ? OffHeap.allocate(most * Integer.BYTES) : null;
    }

    void add(long row, long column) {
      if (row < base || row - base >= rows || column < base || column - base >= cols) {
        throw new IllegalArgumentException(
            "entry (%d, %d) at position %d is outside a %d x %d matrix whose indices start at %d"
                .formatted(row, column, given, rows, cols, base));
      }
      store(row, column);
      if (triangle && row != column) {
        side = side == 0 ? Long.signum(row - column) : side;
        if (side != Long.signum(row - column)) {
          throw new IllegalArgumentException(
              "entry (%d, %d) at position %d is in the other triangle than those before it"
                  .formatted(row, column, given));
        }
        store(column, row);
      }
      given++;
    }

    private void store(long i, long j) {
      triplets.add(
          (int) (i - base), (int) (j - base), values.getAtIndex(JAVA_DOUBLE_UNALIGNED, given));
      if (sources != null) {
        sources.segment().setAtIndex(JAVA_INT, added++, (int) given);
      }
    }

    Csr build() {
      if (sources != null) {
        sources.resize(added * Integer.BYTES);
      }
      try (Csr matrix = triplets.build(true, threads)) {
        boolean spare = values.byteSize() / Double.BYTES > given;
        return matrix.withOrder(matrix.order().from(given, sources, spare));
      }
    }

    @Override
    public void close() {
      triplets.close();
      OffHeap.closeAll(sources);
    }
  }
}
