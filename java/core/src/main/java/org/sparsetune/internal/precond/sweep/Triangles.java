package org.sparsetune.internal.precond.sweep;

import org.sparsetune.internal.matrix.CompressedRows;

/** The L and U of a square matrix that is scaled to I - L - U, in a {@link SweepOrder}. */
public record Triangles(SlicedMatrix lower, SlicedMatrix upper) implements AutoCloseable {
  /** Returns triangles in which a {@link TriangleSplitter} must still store each chunk. */
  public static Triangles empty(CompressedRows matrix, SweepOrder order, Arithmetic arithmetic) {
    long half = matrix.nonzeros() / 2;
    return new Triangles(
        new SlicedMatrix(order, SlicedMatrix.Shape.LOWER, arithmetic, half),
        new SlicedMatrix(order, SlicedMatrix.Shape.UPPER, arithmetic, half));
  }

  public static Triangles of(CompressedRows matrix, Scales scales, Arithmetic arithmetic) {
    Triangles triangles = empty(matrix, scales.order(), arithmetic);
    scales
        .order()
        .forEachChunk(
            arithmetic.threads(),
            () -> new TriangleSplitter(matrix, scales),
            (splitter, chunk) -> {
              splitter.split(chunk);
              splitter.store(chunk, triangles);
            });
    return triangles;
  }

  @Override
  public void close() {
    lower.close();
    upper.close();
  }
}
