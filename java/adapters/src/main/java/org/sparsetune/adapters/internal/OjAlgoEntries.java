package org.sparsetune.adapters.internal;

import org.ojalgo.function.UnaryFunction;
import org.ojalgo.matrix.BasicMatrix;
import org.ojalgo.matrix.store.MatrixStore;
import org.ojalgo.matrix.store.R064CSR;
import org.ojalgo.matrix.store.SparseStore;
import org.ojalgo.matrix.store.SparseStructure2D;
import org.ojalgo.matrix.store.TransformableRegion;
import org.ojalgo.structure.Access1D;
import org.ojalgo.structure.Access2D;
import org.ojalgo.type.NumberDefinition;

/**
 * Finds the entries of an ojAlgo matrix. Its {@code nonzeros()} walks every cell for all but three
 * classes, whereas {@code supplyTo} writes only the stored entries to the region that it is given.
 */
public final class OjAlgoEntries {
  public interface Sink {
    void accept(int row, int column, Comparable<?> value);
  }

  /** The matrix cannot list its entries, so what it has given so far must be dropped. */
  public static final class UnknownPattern extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private OjAlgoEntries() {}

  public static void visitCells(Access2D<?> matrix, Sink sink) {
    for (int column = 0; column < matrix.getColDim(); column++) {
      for (int row = 0; row < matrix.getRowDim(); row++) {
        sink.accept(row, column, matrix.get(row, column));
      }
    }
  }

  public static <N extends Comparable<N>> void visitStored(Access2D<N> matrix, Sink sink) {
    if (visitCompressed(matrix, sink)) {
      return;
    }
    Region<N> region = new Region<>(matrix.getRowDim(), matrix.getColDim(), checked(matrix, sink));
    switch (matrix) {
      case MatrixStore<N> store -> store.supplyTo(region);
      case BasicMatrix<N, ?> immutable -> immutable.supplyTo(region);
      default -> throw new UnknownPattern();
    }
  }

  /** Returns false, having done nothing, unless compressed rows hold the matrix without loss. */
  private static boolean visitCompressed(Access2D<?> matrix, Sink sink) {
    if (!(matrix instanceof SparseStructure2D sparse
            && matrix instanceof MatrixStore<?> store
            && store.physical().getMathType().isPrimitive())
        || matrix instanceof SparseStore) {
      return false;
    }
    R064CSR rows = sparse.toCSR();
    for (int row = 0; row < rows.getRowDim(); row++) {
      for (int k = rows.pointers[row]; k < rows.pointers[row + 1]; k++) {
        sink.accept(row, rows.indices[k], rows.values[k]);
      }
    }
    return true;
  }

  /** Some views supply entries that they do not hold: a selection of rows gives its transpose. */
  private static Sink checked(Access2D<?> matrix, Sink sink) {
    return (row, column, value) -> {
      if (row >= matrix.getRowDim()
          || column >= matrix.getColDim()
          || Double.compare(NumberDefinition.doubleValue(value), matrix.doubleValue(row, column))
              != 0) {
        throw new UnknownPattern();
      }
      sink.accept(row, column, value);
    };
  }

  /** Passes on what is written to it. It keeps nothing, so it cannot be read or modified. */
  private record Region<N extends Comparable<N>>(int getRowDim, int getColDim, Sink sink)
      implements TransformableRegion<N> {
    /** A SparseStore keeps row + column * rows in 32 bits, and lets it overflow. */
    private static final long MOST_INDEXED_CELLS = 1L << 32;

    @Override
    public void set(long row, long column, Comparable<?> value) {
      sink.accept((int) row, (int) column, value);
    }

    @Override
    public void set(int row, int column, double value) {
      sink.accept(row, column, value);
    }

    @Override
    public void set(int index, double value) {
      set((long) index, Double.valueOf(value));
    }

    @Override
    public void set(long index, Comparable<?> value) {
      if (count() > MOST_INDEXED_CELLS) {
        throw new IllegalArgumentException(
            ("ojAlgo's SparseStore confuses the cells of a %d x %d matrix, which has over 2^32 of"
                    + " them; build it with R064CSR.newBuilder or CsrMatrix.builder instead")
                .formatted(getRowDim, getColDim));
      }
      long cell = Integer.toUnsignedLong((int) index);
      set(cell % getRowDim, cell / getRowDim, value);
    }

    @Override
    public void fillMatching(Access1D<?> values) {
      if (!(values instanceof Access2D<?> block)) {
        throw new UnknownPattern();
      }
      if (!visitCompressed(block, sink)) {
        visitCells(block, sink);
      }
    }

    /** Cells that are never written are zero already. */
    @Override
    public void reset() {}

    @Override
    public Region<N> regionByTransposing() {
      return new Region<>(getColDim, getRowDim, (i, j, value) -> sink.accept(j, i, value));
    }

    @Override
    public Region<N> regionByLimits(int rows, int columns) {
      return new Region<>(rows, columns, sink);
    }

    @Override
    public Region<N> regionByOffsets(int row, int column) {
      return new Region<>(
          getRowDim - row,
          getColDim - column,
          (i, j, value) -> sink.accept(row + i, column + j, value));
    }

    @Override
    public Region<N> regionByRows(int... rows) {
      return new Region<>(rows.length, getColDim, (i, j, value) -> sink.accept(rows[i], j, value));
    }

    @Override
    public Region<N> regionByColumns(int... columns) {
      return regionByTransposing().regionByRows(columns).regionByTransposing();
    }

    @Override
    public N get(long row, long column) {
      throw new UnknownPattern();
    }

    @Override
    public double doubleValue(int row, int column) {
      throw new UnknownPattern();
    }

    @Override
    public void add(int row, int column, double addend) {
      throw new UnknownPattern();
    }

    @Override
    public void add(long row, long column, Comparable<?> addend) {
      throw new UnknownPattern();
    }

    @Override
    public void modifyOne(long row, long column, UnaryFunction<N> modifier) {
      throw new UnknownPattern();
    }

    @Override
    public void fillByMultiplying(Access1D<N> left, Access1D<N> right) {
      throw new UnknownPattern();
    }
  }
}
