package org.sparsetune;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.sparsetune.internal.matrix.CsrStorage;
import org.sparsetune.internal.matrix.Triplets;
import org.sparsetune.internal.memory.IntPages;

/**
 * Makes a {@link CsrMatrix} from CSR, CSC or triplets, in arrays or in segments. Entries may come
 * in any order, and duplicates are summed. The input is copied. Segments hold ints and doubles in
 * the machine's byte order. Each setter returns a changed copy.
 */
public final class MatrixInput {
  private final int rows;
  private final int cols;
  private final int base;
  private final boolean triangle;

  MatrixInput(int rows, int cols, int base, boolean triangle) {
    this.rows = rows;
    this.cols = cols;
    this.base = base;
    this.triangle = triangle;
  }

  /** Indices and pointers start at 1, as in Fortran. */
  public MatrixInput oneBased() {
    return new MatrixInput(rows, cols, 1, triangle);
  }

  /** The entries are one triangle of a symmetric matrix, either the lower or the upper. */
  public MatrixInput symmetricTriangle() {
    if (rows != cols) {
      throw new IllegalArgumentException(
          "a symmetric matrix must be square, but this is " + rows + " x " + cols);
    }
    return new MatrixInput(rows, cols, base, true);
  }

  public CsrMatrix csr(int[] rowPtr, int[] colIdx, double[] values) {
    return csr(
        MemorySegment.ofArray(rowPtr),
        MemorySegment.ofArray(colIdx),
        MemorySegment.ofArray(values));
  }

  public CsrMatrix csr(MemorySegment rowPtr, MemorySegment colIdx, MemorySegment values) {
    return compressed(true, rowPtr, colIdx, values);
  }

  public CsrMatrix csc(int[] colPtr, int[] rowIdx, double[] values) {
    return csc(
        MemorySegment.ofArray(colPtr),
        MemorySegment.ofArray(rowIdx),
        MemorySegment.ofArray(values));
  }

  public CsrMatrix csc(MemorySegment colPtr, MemorySegment rowIdx, MemorySegment values) {
    return compressed(false, colPtr, rowIdx, values);
  }

  public CsrMatrix triplets(int[] rowIdx, int[] colIdx, double[] values) {
    return triplets(
        MemorySegment.ofArray(rowIdx),
        MemorySegment.ofArray(colIdx),
        MemorySegment.ofArray(values));
  }

  public CsrMatrix triplets(MemorySegment rowIdx, MemorySegment colIdx, MemorySegment values) {
    long count = values.byteSize() / Double.BYTES;
    if (ints(rowIdx) != count || ints(colIdx) != count) {
      throw new IllegalArgumentException(
          "rowIdx has %d entries, colIdx has %d and values has %d"
              .formatted(ints(rowIdx), ints(colIdx), count));
    }
    Collector collector = new Collector(values);
    for (long k = 0; k < count; k++) {
      collector.add(intAt(rowIdx, k), intAt(colIdx, k));
    }
    return collector.build();
  }

  private static long ints(MemorySegment segment) {
    return segment.byteSize() / Integer.BYTES;
  }

  private static long intAt(MemorySegment segment, long position) {
    return segment.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, position);
  }

  private CsrMatrix compressed(
      boolean byRows, MemorySegment pointers, MemorySegment indices, MemorySegment values) {
    Collector collector = new Collector(values);
    Pointers checked =
        new Pointers(
            byRows,
            byRows ? rows : cols,
            base,
            ints(pointers),
            line -> intAt(pointers, line),
            ints(indices),
            values.byteSize() / Double.BYTES);
    for (int line = 0, k = 0; line < (byRows ? rows : cols); line++) {
      for (int end = checked.end(line, k); k < end; k++) {
        long index = intAt(indices, k);
        collector.add(byRows ? line + base : index, byRows ? index : line + base);
      }
    }
    return collector.build();
  }

  private final class Collector {
    private final Triplets triplets = new Triplets(rows, cols);
    private final IntPages sources = new IntPages();
    private final MemorySegment values;
    private long given;
    private long added;

    /** The sign of row less column, for the first entry off the diagonal. */
    private int side;

    Collector(MemorySegment values) {
      this.values = values;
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
      if (triangle) {
        sources.set(added++, (int) given);
      }
    }

    CsrMatrix build() {
      CsrStorage storage = triplets.build();
      return new CsrMatrix(
          triangle ? storage.withOrder(storage.order().afterMirroring(sources, given)) : storage);
    }
  }
}
