package org.sparsetune.bench.spark;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.DenseVector;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.SparseMatrix;
import org.apache.spark.mllib.linalg.Vector;
import org.apache.spark.mllib.linalg.Vectors;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import org.apache.spark.mllib.linalg.distributed.IndexedRow;
import org.apache.spark.mllib.linalg.distributed.IndexedRowMatrix;
import org.apache.spark.mllib.linalg.distributed.RowMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.Generators;
import scala.Tuple2;

/** MLlib's ways to y = A x, each on cached data, with one partition for each task slot. */
final class Mllib {
  private final JavaSparkContext spark;
  private final int rows;
  private final int cols;
  private final int blockRows;
  private final JavaRDD<Tuple2<Integer, SparseMatrix>> blocks;

  Mllib(JavaSparkContext spark, String generator, int rows, int cols) {
    this.spark = spark;
    this.rows = rows;
    this.cols = cols;
    int count = spark.defaultParallelism();
    int height = Math.ceilDiv(rows, count);
    blockRows = height;
    blocks =
        spark
            .parallelize(IntStream.range(0, count).boxed().toList(), count)
            .map(
                block ->
                    new Tuple2<>(
                        block,
                        byRows(
                            Generators.generate(generator),
                            block * height,
                            Math.min(rows, (block + 1) * height))))
            .cache();
  }

  private static SparseMatrix byRows(CsrMatrix matrix, int from, int to) {
    int[] starts = new int[to - from + 1];
    int[] columns = new int[IntStream.range(from, to).map(matrix::rowLength).sum()];
    double[] values = new double[columns.length];
    for (int row = from; row < to; row++) {
      starts[row - from + 1] =
          starts[row - from] + matrix.copyRow(row, columns, values, starts[row - from]);
    }
    return new SparseMatrix(to - from, matrix.cols(), starts, columns, values, true);
  }

  /** Returns the multiplies by name. Each is made, and its data cached, when it is asked for. */
  Map<String, Supplier<UnaryOperator<double[]>>> ways() {
    Map<String, Supplier<UnaryOperator<double[]>>> ways = new LinkedHashMap<>();
    ways.put("MLlib RowMatrix", this::rowMatrix);
    ways.put("MLlib IndexedRowMatrix", this::indexedRowMatrix);
    ways.put("MLlib BlockMatrix", this::blockMatrix);
    ways.put("a job of one's own on its SparseMatrix", () -> this::byHand);
    return ways;
  }

  private JavaRDD<IndexedRow> indexedRows() {
    int height = blockRows;
    return blocks.flatMap(
        block ->
            IntStream.range(0, block._2().numRows())
                .mapToObj(
                    row -> new IndexedRow((long) block._1() * height + row, row(block._2(), row)))
                .iterator());
  }

  private static Vector row(SparseMatrix block, int row) {
    int from = block.colPtrs()[row];
    int to = block.colPtrs()[row + 1];
    return Vectors.sparse(
        block.numCols(),
        Arrays.copyOfRange(block.rowIndices(), from, to),
        Arrays.copyOfRange(block.values(), from, to));
  }

  private UnaryOperator<double[]> rowMatrix() {
    RowMatrix matrix =
        new RowMatrix(indexedRows().map(IndexedRow::vector).cache().rdd(), rows, cols);
    return x -> collect(matrix.multiply(new DenseMatrix(cols, 1, x)).rows().toJavaRDD());
  }

  private UnaryOperator<double[]> indexedRowMatrix() {
    IndexedRowMatrix matrix = new IndexedRowMatrix(indexedRows().cache().rdd(), rows, cols);
    return x ->
        collect(
            matrix
                .multiply(new DenseMatrix(cols, 1, x))
                .rows()
                .toJavaRDD()
                .map(IndexedRow::vector));
  }

  /**
   * Packs each partition into one array, which is far quicker than collecting a vector for each
   * row.
   */
  private double[] collect(JavaRDD<Vector> products) {
    return join(
        products
            .mapPartitions(
                part -> {
                  DoubleStream.Builder values = DoubleStream.builder();
                  part.forEachRemaining(product -> values.add(product.apply(0)));
                  return List.of(values.build().toArray()).iterator();
                })
            .collect());
  }

  private double[] join(List<double[]> parts) {
    DoubleBuffer y = DoubleBuffer.allocate(rows);
    parts.forEach(y::put);
    return y.array();
  }

  private static Tuple2<Tuple2<Object, Object>, Matrix> at(int blockRow, Matrix block) {
    return new Tuple2<>(new Tuple2<>(blockRow, 0), block);
  }

  private UnaryOperator<double[]> blockMatrix() {
    BlockMatrix matrix =
        new BlockMatrix(
            blocks.map(block -> at(block._1(), block._2())).rdd(), blockRows, cols, rows, cols);
    return x ->
        matrix
            .multiply(
                new BlockMatrix(
                    spark.parallelize(List.of(at(0, new DenseMatrix(cols, 1, x))), 1).rdd(),
                    cols,
                    1,
                    cols,
                    1))
            .toLocalMatrix()
            .toArray();
  }

  private double[] byHand(double[] x) {
    Broadcast<double[]> sent = spark.broadcast(x);
    double[] y =
        join(
            blocks
                .map(block -> block._2().multiply(new DenseVector(sent.value())).values())
                .collect());
    sent.destroy(false);
    return y;
  }

  /** Drops what the last way cached. */
  void tidy() {
    spark.getPersistentRDDs().values().stream()
        .filter(rdd -> rdd.id() > blocks.id())
        .toList()
        .forEach(rdd -> rdd.unpersist(true));
  }
}
