package org.sparsetune.spark;

import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.mllib.linalg.DenseVector;
import org.apache.spark.mllib.linalg.SparseVector;
import org.apache.spark.mllib.linalg.Vector;
import org.apache.spark.mllib.linalg.distributed.CoordinateMatrix;
import org.apache.spark.mllib.linalg.distributed.IndexedRow;
import org.apache.spark.mllib.linalg.distributed.IndexedRowMatrix;
import org.apache.spark.mllib.linalg.distributed.RowMatrix;

/** MLlib's matrices. No other class names MLlib, so a program needs it only to use them. */
final class MllibSources {
  private MllibSources() {}

  static Entries entries(Serializable given) {
    return switch (given) {
      case CoordinateMatrix matrix ->
          Entries.indexed(
              matrix
                  .entries()
                  .toJavaRDD()
                  .mapPartitions(
                      entries ->
                          Chunk.gather(
                              entries,
                              (entry, chunk) -> chunk.add(entry.i(), entry.j(), entry.value()))),
              matrix.numRows(),
              matrix.numCols());
      case IndexedRowMatrix matrix ->
          Entries.indexed(
              matrix
                  .rows()
                  .toJavaRDD()
                  .mapPartitions(rows -> Chunk.gather(rows, MllibSources::add)),
              matrix.numRows(),
              matrix.numCols());
      default ->
          throw new IllegalArgumentException(
              "expected a CoordinateMatrix or an IndexedRowMatrix, or for a tall matrix also a RowMatrix, but got a "
                  + given.getClass().getName());
    };
  }

  /** Returns the rows of a {@link RowMatrix}, or nothing for any other matrix. */
  static Optional<TallRows> rows(Serializable given) {
    return given instanceof RowMatrix matrix
        ? Optional.of(TallRows.numbered(matrix.rows().toJavaRDD().map(MllibSources::row), false))
        : Optional.empty();
  }

  private static void add(IndexedRow row, Chunk chunk) {
    row(row.vector()).addTo(chunk, row.index());
  }

  private static SparseRow row(Vector vector) {
    return vector instanceof SparseVector sparse
        ? new SparseRow(null, 0, sparse.size(), sparse.indices(), sparse.values())
        : SparseRow.ofDense(null, 0, ((DenseVector) vector).values());
  }
}
