package org.sparsetune.io.internal.entries;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.internal.bytes.Source;

/**
 * Collects a matrix. A symmetric file should list one triangle, but some list both. So entries from
 * the triangle that comes second are kept apart, and count only where the first has none.
 */
public final class MatrixSink implements Sink {
  private CsrMatrix.@Nullable Builder builder;
  private CsrMatrix.@Nullable Builder secondTriangle;
  private @Nullable MatrixSink rightHandSides;
  private Shape shape = new Shape(0, 0, 0, Shape.Mirror.NONE);
  private List<String> comments = List.of();

  /** One of {@link Batch#triangles}, once an entry has had a twin. */
  private int firstTriangle;

  @Override
  public Optional<String> begin(Shape declared, List<String> lines) {
    shape = declared;
    builder = CsrMatrix.builder(shape.rows(), shape.cols());
    comments = List.copyOf(lines);
    return Optional.empty();
  }

  @Override
  public void drain(Batch batch) {
    if (firstTriangle == 0 && batch.triangles != 0) {
      firstTriangle = batch.triangles == Batch.UPPER ? Batch.UPPER : Batch.LOWER;
    }
    if ((batch.triangles & ~firstTriangle) == 0) {
      requireNonNull(builder).addAll(batch.rows, batch.columns, batch.values, batch.size);
    } else {
      separateTriangles(batch);
    }
    batch.clear();
  }

  private void separateTriangles(Batch batch) {
    if (secondTriangle == null) {
      secondTriangle = CsrMatrix.builder(shape.rows(), shape.cols());
    }
    for (int k = 0; k < batch.size; ) {
      int triangle = Batch.triangleOf(batch.rows[k], batch.columns[k]);
      CsrMatrix.Builder to =
          (triangle & ~firstTriangle) == 0 ? requireNonNull(builder) : secondTriangle;
      for (int end = k + (triangle == 0 ? 1 : 2); k < end; k++) {
        to.add(batch.rows[k], batch.columns[k], batch.values[k]);
      }
    }
  }

  @Override
  public boolean wantsVector() {
    return false;
  }

  @Override
  public Sink rightHandSides() {
    rightHandSides = new MatrixSink();
    return rightHandSides;
  }

  /** Takes the words on how a table was understood, or none for other formats. */
  public MatrixFile finish(Source source, String readAs, int threads) throws MatrixFormatException {
    CsrMatrix matrix = requireNonNull(builder).finish(threads);
    if (secondTriangle != null) {
      try (CsrMatrix first = matrix;
          CsrMatrix second = secondTriangle.finish(threads)) {
        matrix = union(first, second, source, threads);
      }
    }
    List<double[]> sides =
        rightHandSides == null || rightHandSides.builder == null
            ? List.of()
            : new Columns(rightHandSides.finish(source, "", threads).matrix());
    return new MatrixFile(matrix, shape.mirror() == Shape.Mirror.SAME, comments, readAs, sides);
  }

  private static CsrMatrix union(CsrMatrix first, CsrMatrix second, Source source, int threads)
      throws MatrixFormatException {
    CsrMatrix.Builder union = CsrMatrix.builder(first.rows(), first.cols());
    StoredEntries a = new StoredEntries(first);
    StoredEntries b = new StoredEntries(second);
    for (boolean inA = a.next(), inB = b.next(); inA || inB; ) {
      int order = !inA ? 1 : !inB ? -1 : a.row != b.row ? a.row - b.row : a.column() - b.column();
      if (order == 0 && a.value() != b.value() && Double.compare(a.value(), b.value()) != 0) {
        throw source.error(
            ("the file declares symmetry, but lists both (%d, %d) and (%2$d, %1$d), counted from 1, and they do not"
                    + " agree; list one triangle, or declare the matrix general")
                .formatted(a.row + 1, a.column() + 1));
      }
      StoredEntries taken = order <= 0 ? a : b;
      union.add(taken.row, taken.column(), taken.value());
      inA = order <= 0 ? a.next() : inA;
      inB = order >= 0 ? b.next() : inB;
    }
    return union.finish(threads);
  }
}
