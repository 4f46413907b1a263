package org.sparsetune.spark.internal.load;

import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.mllib.linalg.Vector;
import org.apache.spark.mllib.linalg.distributed.CoordinateMatrix;
import org.apache.spark.mllib.linalg.distributed.IndexedRow;
import org.apache.spark.mllib.linalg.distributed.IndexedRowMatrix;
import org.apache.spark.mllib.linalg.distributed.RowMatrix;
import org.sparsetune.spark.internal.local.Chunk;
import org.sparsetune.spark.internal.local.SparseRow;

/** MLlib's matrices. No other class names MLlib, so a program needs it only to use them. */
public final class MllibSources {
  private MllibSources() {}

  public static Entries entries(Serializable given) {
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
  public static Optional<TallRows> rows(Serializable given) {
    return given instanceof RowMatrix matrix
        ? Optional.of(
            new TallRows(matrix.rows().toJavaRDD().map(MllibSources::row), null, null, false))
        : Optional.empty();
  }

  private static void add(IndexedRow row, Chunk chunk) {
    row(row.vector()).addTo(chunk, row.index());
  }

  /** Takes a vector of {@code ml} or of {@code mllib}. */
  public static SparseRow row(Object given) {
    var vector =
        given instanceof Vector old ? old.asML() : (org.apache.spark.ml.linalg.Vector) given;
    return vector instanceof org.apache.spark.ml.linalg.SparseVector sparse
        ? new SparseRow(null, null, sparse.size(), sparse.indices(), sparse.values())
        : SparseRow.ofDense(vector.toArray());
  }
}
