package org.sparsetune.spark;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.sparsetune.Options;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.SparseRow;
import org.sparsetune.spark.internal.tall.NormalEquations;
import org.sparsetune.spark.internal.tall.TallBlock;

/** The products of a tall matrix in one block, with no Spark, so that thousands take a moment. */
final class LocalRows implements AutoCloseable {
  final NormalEquations equations;
  private final TallBlock block;

  /** Takes whether AᵀA is formed, as it would be for many more such rows. */
  LocalRows(Stream<SparseRow> source, boolean formsGram) {
    block = new TallBlock(source.iterator(), Options.defaults().threads(1));
    var made = TallBlock.Summary.read(new Packet(block.describe()));
    long copies = 1_000_000;
    equations =
        new NormalEquations(
            (operand, question) -> List.of(new Packet(question.ask(block, new Packet(operand)))),
            new NormalEquations.Size(
                copies * made.rows(),
                made.cols(),
                copies * made.nonzeros(),
                formsGram ? 0 : Long.MAX_VALUE,
                1),
            new Limits(new SparkConf(false)),
            false);
  }

  LocalRows(double[][] a, double[] b, boolean formsGram) {
    this(
        IntStream.range(0, a.length).mapToObj(i -> SparseRow.ofDense(a[i]).named(i, b[i])),
        formsGram);
  }

  TallLeastSquares leastSquares() {
    return new TallLeastSquares(equations);
  }

  @Override
  public void close() {
    block.close();
  }
}
