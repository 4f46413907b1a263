package org.sparsetune.io;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;

/** Collects a matrix. */
final class MatrixSink implements Sink {
  private CsrMatrix.@Nullable Builder builder;
  private boolean symmetric;
  private List<String> comments = List.of();

  @Override
  public Optional<String> begin(Shape shape, List<String> lines) {
    builder = CsrMatrix.builder(shape.rows(), shape.cols());
    symmetric = shape.mirror() == Shape.Mirror.SAME;
    comments = List.copyOf(lines);
    return Optional.empty();
  }

  @Override
  public void drain(Batch batch) {
    requireNonNull(builder).addAll(batch.rows, batch.columns, batch.values, batch.size);
    batch.size = 0;
  }

  @Override
  public boolean keepsZeros() {
    return false;
  }

  MatrixFile finish(int threads) {
    return new MatrixFile(requireNonNull(builder).finish(threads), symmetric, comments);
  }
}
