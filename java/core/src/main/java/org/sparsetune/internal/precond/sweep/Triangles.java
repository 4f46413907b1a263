package org.sparsetune.internal.precond.sweep;

import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.runtime.Scratch;
import org.sparsetune.internal.runtime.Workers;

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
    Scratch<TriangleSplitter> splitters =
        new Scratch<>(arithmetic.threads(), () -> new TriangleSplitter(matrix, scales));
    Workers.run(
        (chunk, member) -> {
          splitters.of(member).split(chunk);
          splitters.of(member).store(chunk, triangles);
        },
        0,
        scales.order().chunks.size(),
        arithmetic.threads());
    return triangles;
  }

  @Override
  public void close() {
    lower.close();
    upper.close();
  }
}
