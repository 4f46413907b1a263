package org.sparsetune.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.linalg.distributed.CoordinateMatrix;
import org.apache.spark.mllib.linalg.distributed.MatrixEntry;
import org.sparsetune.CsrMatrix;
import org.sparsetune.spark.internal.local.Chunk;
import org.sparsetune.spark.internal.local.RowReader;

/** Inputs for the tests, and their products by a plain loop. */
final class Matrices {
  private Matrices() {}

  /** Returns a matrix in a random numbering that keeps each node's unknowns together. */
  static CsrMatrix scattered(CsrMatrix matrix, int side) {
    List<Integer> nodes =
        new ArrayList<>(IntStream.range(0, matrix.rows() / side).boxed().toList());
    Collections.shuffle(nodes, new Random(1));
    return matrix.permuted(
        IntStream.range(0, matrix.rows())
            .map(i -> nodes.get(i / side) * side + i % side)
            .toArray());
  }

  /** Returns the Laplacian of a square grid, whose ties along a line pull so much more. */
  static CsrMatrix.Builder grid(int side, double along) {
    CsrMatrix.Builder grid = CsrMatrix.builder(side * side, side * side);
    for (int i = 0; i < side * side; i++) {
      if (i % side > 0) {
        tie(grid, i, i - 1, along);
      }
      if (i >= side) {
        tie(grid, i, i - side, 1);
      }
    }
    return grid;
  }

  static void tie(CsrMatrix.Builder laplacian, int i, int j, double pull) {
    laplacian.add(i, i, pull).add(j, j, pull).add(i, j, -pull).add(j, i, -pull);
  }

  static CoordinateMatrix distributed(JavaSparkContext spark, CsrMatrix matrix) {
    List<byte[]> chunks = new ArrayList<>();
    Chunk.ofRows(matrix).forEachRemaining(chunk -> chunks.add(chunk.pack()));
    JavaRDD<MatrixEntry> entries =
        spark
            .parallelize(chunks, 2)
            .map(Chunk::unpack)
            .flatMap(
                chunk ->
                    IntStream.range(0, chunk.size)
                        .mapToObj(
                            k -> new MatrixEntry(chunk.rows[k], chunk.columns[k], chunk.values[k]))
                        .iterator());
    return new CoordinateMatrix(entries.rdd(), matrix.rows(), matrix.cols());
  }

  static double[] random(int length, long seed) {
    return new SplittableRandom(seed).doubles(length, -1, 1).toArray();
  }

  static double[] times(CsrMatrix matrix, double[] x) {
    double[] y = new double[matrix.rows()];
    RowReader row = new RowReader(matrix);
    for (int i = 0; i < y.length; i++) {
      for (int k = 0, length = row.read(i); k < length; k++) {
        y[i] += row.values[k] * x[row.columns[k]];
      }
    }
    return y;
  }
}
