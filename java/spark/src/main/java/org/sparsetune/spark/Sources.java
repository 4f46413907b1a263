package org.sparsetune.spark;

import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.mllib.linalg.DenseVector;
import org.apache.spark.mllib.linalg.SparseVector;
import org.apache.spark.mllib.linalg.distributed.CoordinateMatrix;
import org.apache.spark.mllib.linalg.distributed.IndexedRow;
import org.apache.spark.mllib.linalg.distributed.IndexedRowMatrix;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;
import org.sparsetune.CsrMatrix;

/** The entries of each kind of input, in chunks. */
final class Sources {
  private Sources() {}

  static JavaRDD<Chunk> of(Dataset<Row> frame) {
    List<String> names =
        Stream.of(frame.columns()).map(name -> name.toLowerCase(Locale.ROOT)).toList();
    int[] named = {
      names.indexOf("row"),
      names.indexOf(names.contains("col") ? "col" : "column"),
      names.indexOf(names.contains("val") ? "val" : "value")
    };
    // A name in another place than its own would be misread by position.
    boolean positional =
        names.size() == 3 && IntStream.range(0, 3).allMatch(i -> named[i] < 0 || named[i] == i);
    int[] at = positional ? new int[] {0, 1, 2} : named;
    if (IntStream.of(at)
        .anyMatch(i -> i < 0 || !(frame.schema().fields()[i].dataType() instanceof NumericType))) {
      throw new IllegalArgumentException(
          "expected numbers in the columns row, column and value, but found "
              + frame.schema().simpleString());
    }
    return frame
        .javaRDD()
        .mapPartitions(
            rows ->
                Chunk.pack(
                    rows,
                    (row, chunk) ->
                        chunk.add(index(row, at[0]), index(row, at[1]), number(row, at[2]))));
  }

  private static double number(Row row, int column) {
    if (row.isNullAt(column)) {
      throw new IllegalArgumentException("the entry " + row + " has a null");
    }
    return ((Number) row.get(column)).doubleValue();
  }

  private static long index(Row row, int column) {
    double index = number(row, column);
    if (index != Math.rint(index)) {
      throw new IllegalArgumentException(
          "the entry " + row + " has an index that is no whole number");
    }
    return (long) index;
  }

  static JavaRDD<Chunk> of(CoordinateMatrix matrix) {
    return matrix
        .entries()
        .toJavaRDD()
        .mapPartitions(
            entries ->
                Chunk.pack(
                    entries, (entry, chunk) -> chunk.add(entry.i(), entry.j(), entry.value())));
  }

  static JavaRDD<Chunk> of(IndexedRowMatrix matrix) {
    return matrix.rows().toJavaRDD().mapPartitions(rows -> Chunk.pack(rows, Sources::addRow));
  }

  private static void addRow(IndexedRow row, Chunk chunk) {
    SparseVector entries =
        row.vector() instanceof DenseVector dense ? dense.toSparse() : (SparseVector) row.vector();
    for (int k = 0; k < entries.indices().length; k++) {
      chunk.add(row.index(), entries.indices()[k], entries.values()[k]);
    }
  }

  /** One task makes the whole matrix. Its first chunk is empty, and carries the shape. */
  static JavaRDD<Chunk> of(JavaSparkContext spark, Function0<CsrMatrix> maker) {
    return spark
        .parallelize(List.of(0), 1)
        .flatMap(
            _ -> {
              CsrMatrix matrix = maker.call();
              Chunk shape = new Chunk();
              shape.shape = new long[] {matrix.rows(), matrix.cols()};
              Iterator<Chunk> rest =
                  Chunk.pack(
                      IntStream.range(0, matrix.rows()).iterator(),
                      (row, chunk) -> addRow(matrix, row, chunk));
              return Stream.iterate(
                      shape, Objects::nonNull, _ -> rest.hasNext() ? rest.next() : null)
                  .iterator();
            });
  }

  private static void addRow(CsrMatrix matrix, int row, Chunk chunk) {
    int[] columns = new int[matrix.rowLength(row)];
    double[] values = new double[columns.length];
    for (int k = 0, length = matrix.copyRow(row, columns, values, 0); k < length; k++) {
      chunk.add(row, columns[k], values[k]);
    }
  }

  /** Returns the least rows and columns that hold all entries. */
  static long[] extent(JavaRDD<Chunk> chunks) {
    return chunks
        .map(Chunk::extent)
        .fold(new long[2], (a, b) -> new long[] {Math.max(a[0], b[0]), Math.max(a[1], b[1])});
  }
}
