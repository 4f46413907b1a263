package org.sparsetune.internal.algebra;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.bindings.Abi;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.matrix.TwoPassBuilder;
import org.sparsetune.internal.runtime.Cells;
import org.sparsetune.internal.runtime.Isa;
import org.sparsetune.internal.runtime.Job;
import org.sparsetune.internal.runtime.NativeLibrary;
import org.sparsetune.internal.runtime.OffHeap;
import org.sparsetune.internal.runtime.Workers;

/**
 * The transpose of a matrix, by a counting sort. The rows are cut into parts. Each part counts its
 * entries in every column, and so learns where its own go.
 *
 * <p>If the columns of a large matrix are scattered, each such write would miss the cache. The
 * kernels in C then sort by groups of columns, and afterwards each group within the cache.
 */
public final class Transpose implements AutoCloseable {
  private static final int MIN_PART_ENTRIES = 1 << 13;

  /** A group and its copy stay in L2, and so do the lines that all groups are writing. */
  private static final int GROUP_ENTRIES = 1 << 14;

  private static final int MAX_GROUPS = 1 << 10;
  private static final int MIN_GROUPED_ENTRIES = 1 << 18;
  private static final int SAMPLES = 4;
  private static final int SAMPLE_ENTRIES = 1 << 11;

  /** Entries are scattered if fewer than so many of a sample share a run of eight columns. */
  private static final int MIN_SHARING = 8;

  private final CompressedRows matrix;
  private final RowCells source;
  private final @Nullable Isa isa;

  /** A group has two to the power of this many columns. */
  private final int shift;

  private final int groups;
  private final int parts;
  private final int[] firstRow;

  /** For each part, a long for each group: first its count, and later its next free position. */
  private final OffHeap counters;

  /**
   * The parts' counters take at most about as much memory as the result.
   *
   * @param isa that of the C kernels, or null for the loops in Java, which have no groups
   */
  Transpose(CompressedRows matrix, @Nullable Isa isa, int threads) {
    this.matrix = matrix;
    source = new RowCells(matrix);
    this.isa = isa;
    long entries = matrix.nonzeros();
    shift = isa != null && entries >= MIN_GROUPED_ENTRIES && isScattered() ? groupBits() : 0;
    groups = Math.ceilDiv(matrix.cols(), 1 << shift);
    long affordable = 1 + 2 * entries / (groups + 1L);
    parts =
        Math.clamp(Math.min(affordable, entries / MIN_PART_ENTRIES), 1, Workers.members(threads));
    firstRow =
        Partition.cut(matrix.rows(), matrix::rowStart, parts, part -> entries * part / parts, 1);
    counters = OffHeap.allocate((long) parts * groups * Long.BYTES);
  }

  private boolean isScattered() {
    int[] columns = new int[SAMPLE_ENTRIES];
    int runs = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      long from = matrix.nonzeros() * (2 * sample + 1) / (2 * SAMPLES);
      MemorySegment.copy(
          source.colIdx.segment, JAVA_INT, from * Integer.BYTES, columns, 0, columns.length);
      BitSet seen = new BitSet();
      for (int column : columns) {
        seen.set((column >> 3) & Character.MAX_VALUE);
      }
      runs += seen.cardinality();
    }
    return runs > SAMPLES * SAMPLE_ENTRIES / MIN_SHARING;
  }

  private int groupBits() {
    long wanted = Math.min(MAX_GROUPS, matrix.nonzeros() / GROUP_ENTRIES);
    return Math.min(Character.SIZE, Long.SIZE - Long.numberOfLeadingZeros(matrix.cols() / wanted));
  }

  public static Csr of(CompressedRows matrix, int threads) {
    try (Transpose transpose = new Transpose(matrix, NativeLibrary.ISA.value(), threads)) {
      return transpose.compute();
    }
  }

  /** Returns the same on a pattern that {@link #of} made earlier, from a matrix with this one's. */
  public static Csr on(Pattern transposed, Csr matrix, int threads) {
    try (Transpose transpose = new Transpose(matrix, NativeLibrary.ISA.value(), threads);
        OffHeap starts = OffHeap.allocate((long) matrix.cols() * Long.BYTES)) {
      return Csr.on(
          transposed, values -> transpose.sort(starts.segment(), MemorySegment.NULL, values));
    }
  }

  Csr compute() {
    try (TwoPassBuilder builder = new TwoPassBuilder(matrix.cols(), matrix.rows())) {
      CsrView target = builder.allocateEntries(matrix.nonzeros(), source.hasValues);
      sort(target.rowPtr(), target.colIdx(), Addresses.orNull(target.values()));
      target.rowPtr().setAtIndex(JAVA_LONG, matrix.cols(), matrix.nonzeros());
      return builder.finish();
    }
  }

  /** Either of {@code rows} and {@code values} may be the null segment. */
  private void sort(MemorySegment starts, MemorySegment rows, MemorySegment values) {
    try (OffHeap offsets = OffHeap.allocate(shift == 0 ? 0 : matrix.nonzeros() * Character.BYTES);
        OffHeap groupStarts = OffHeap.allocate(shift == 0 ? 0 : (groups + 1L) * Long.BYTES)) {
      eachPart(
          (part, _) -> {
            count(part);
            touch(part, rows, values, offsets.segment());
          });
      // The groups are cut into as many ranges, each of which must first learn where it starts.
      long[] first = new long[parts];
      Workers.run((range, _) -> first[range + 1] = place(range, 0, null), 0, parts - 1, parts);
      for (int range = 1; range < parts; range++) {
        first[range] += first[range - 1];
      }
      eachPart(
          (range, _) -> place(range, first[range], shift == 0 ? starts : groupStarts.segment()));
      eachPart((part, _) -> scatter(part, rows, values, offsets.segment()));
      if (shift > 0) {
        groupStarts.segment().setAtIndex(JAVA_LONG, groups, matrix.nonzeros());
        sortGroups(groupStarts.segment().toArray(JAVA_LONG), offsets, starts, rows, values);
      }
    }
  }

  private void eachPart(Job job) {
    Workers.run(job, 0, parts, parts);
  }

  /** Threads that first write to one huge page at the same time would each clear one. */
  private void touch(int part, MemorySegment... arrays) {
    for (MemorySegment array : arrays) {
      long pages = Math.ceilDiv(array.byteSize(), OffHeap.HUGE_PAGE_BYTES);
      for (long page = pages * part / parts; page < pages * (part + 1) / parts; page++) {
        array.set(JAVA_BYTE, page * OffHeap.HUGE_PAGE_BYTES, (byte) 0);
      }
    }
  }

  private MemorySegment countersFrom(int part, long group) {
    return counters.segment().asSlice(((long) part * groups + group) * Long.BYTES);
  }

  private void count(int part) {
    long from = matrix.rowStart(firstRow[part]);
    long entries = matrix.rowStart(firstRow[part + 1]) - from;
    MemorySegment list = source.colIdx.segment.asSlice(from * Integer.BYTES);
    if (isa != null) {
      Abi.st_count_columns(isa.code(), list, entries, shift, countersFrom(part, 0));
      return;
    }
    Cells columns = new Cells(list);
    Cells counts = new Cells(countersFrom(part, 0));
    for (long k = 0; k < entries; k++) {
      int column = columns.getInt(k);
      counts.setLong(column, counts.getLong(column) + 1);
    }
  }

  /** Returns where a range of groups ends. Without {@code starts} it changes nothing. */
  private long place(int range, long start, @Nullable MemorySegment starts) {
    long stride = groups;
    long from = stride * range / parts;
    int columns = (int) (stride * (range + 1) / parts - from);
    MemorySegment own = starts == null ? MemorySegment.NULL : starts.asSlice(from * Long.BYTES);
    if (isa != null) {
      return Abi.st_place_columns(
          isa.code(), countersFrom(0, from), stride, parts, columns, start, own);
    }
    Cells counts = new Cells(countersFrom(0, from));
    Cells columnStarts = new Cells(own);
    for (int column = 0; column < columns; column++) {
      if (starts != null) {
        columnStarts.setLong(column, start);
      }
      for (long at = column; at < parts * stride; at += stride) {
        long count = counts.getLong(at);
        counts.setLong(at, starts == null ? count : start);
        start += count;
      }
    }
    return start;
  }

  private void scatter(int part, MemorySegment rows, MemorySegment values, MemorySegment offsets) {
    int from = firstRow[part];
    int to = firstRow[part + 1];
    MemorySegment positions = countersFrom(part, 0);
    if (isa != null) {
      try (OffHeap addresses = Addresses.of(matrix)) {
        Abi.st_scatter_rows(
            isa.code(), addresses.segment(), from, to, shift, positions, rows, values, offsets);
      }
      return;
    }

    Cells next = new Cells(positions);
    Cells newColumns = new Cells(rows);
    Cells newValues = new Cells(values);
    for (int row = from; row < to; row++) {
      for (long k = source.rowStart(row), end = source.rowEnd(row); k < end; k++) {
        long position = next.getLong(source.column(k));
        next.setLong(source.column(k), position + 1);
        if (rows.byteSize() > 0) {
          newColumns.setInt(position, row);
        }
        if (values.byteSize() > 0) {
          newValues.setDouble(position, source.value(k));
        }
      }
    }
  }

  private void sortGroups(
      long[] first,
      OffHeap offsets,
      MemorySegment starts,
      MemorySegment rows,
      MemorySegment values) {
    int code = requireNonNull(isa).code();
    new Partition(groups, group -> first[group], parts)
        .run(
            (from, to, _) -> {
              long most = 0;
              for (int group = from; group < to; group++) {
                most = Math.max(most, first[group + 1] - first[group]);
              }
              try (OffHeap scratch = OffHeap.allocate((most + 1) * Stretch.ENTRY_BYTES)) {
                for (int group = from; group < to; group++) {
                  int column = group << shift;
                  Abi.st_sort_group(
                      code,
                      offsets.segment(),
                      first[group],
                      first[group + 1],
                      Math.min(1 << shift, matrix.cols() - column),
                      starts.asSlice((long) column * Long.BYTES),
                      rows,
                      values,
                      scratch.segment());
                }
              }
            });
  }

  @Override
  public void close() {
    counters.close();
  }
}
