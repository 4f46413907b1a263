package org.sparsetune.spark;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.spark.internal.cluster.HeldBlocks;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.SentVectors;
import org.sparsetune.spark.internal.cluster.Tuning;
import org.sparsetune.spark.internal.load.TallRows;
import org.sparsetune.spark.internal.local.SparseRow;
import org.sparsetune.spark.internal.tall.DeflatedSvd;
import org.sparsetune.spark.internal.tall.NormalEquations;
import org.sparsetune.spark.internal.tall.TallBlock;

/**
 * A matrix whose rows stay on the executors, however many they are. The driver holds only vectors
 * with an entry for each column. A product with A<sup>T</sup>A is one job, also for several
 * vectors, and least squares and singular values are built on it.
 */
public final class TallMatrix implements AutoCloseable {
  private final HeldBlocks<TallBlock> blocks;
  private final TallRows source;
  private final Tuning tuning;
  private final Ids columnIds;
  private final NormalEquations allRows;
  private final NormalEquations labelledRows;

  TallMatrix(HeldBlocks<TallBlock> blocks, TallRows source, Tuning tuning) {
    this.blocks = blocks;
    this.source = source;
    this.tuning = tuning;
    List<TallBlock.Summary> made =
        blocks.ask((block, _) -> block.describe()).stream()
            .map(TallBlock.Summary::read)
            .filter(block -> block.rows() > 0)
            .toList();
    made.forEach(block -> SparseRow.checkSizes(made.getFirst().cols(), block.cols()));
    columnIds = new Ids(source.columnIds(made.isEmpty() ? 0 : made.getFirst().cols()));
    var size =
        new NormalEquations.Size(
            made.stream().mapToLong(TallBlock.Summary::rows).sum(),
            cols(),
            made.stream().mapToLong(TallBlock.Summary::nonzeros).sum(),
            made.stream().mapToLong(TallBlock.Summary::updates).sum(),
            blocks.count());
    Limits.checkVectors(cols());
    blocks.limits().checkResult("a multiply", size.resultBytes());
    allRows = new NormalEquations(blocks::ask, size, blocks.limits(), false);
    boolean lacksLabels = made.stream().anyMatch(TallBlock.Summary::lacksLabels);
    labelledRows =
        lacksLabels ? new NormalEquations(blocks::ask, size, blocks.limits(), true) : allRows;
  }

  public long rows() {
    return allRows.size.rows();
  }

  public int cols() {
    return columnIds.count();
  }

  public long nonzeros() {
    return allRows.size.nonzeros();
  }

  /** Returns what turns a vector of the columns, such as x, into a DataFrame and back. */
  public Ids columnIds() {
    return columnIds;
  }

  /** Returns A<sup>T</sup>A as an operator. That matrix is never formed. */
  public LinearOperator gram() {
    return allRows.gram();
  }

  /** Returns the 2-norm of each column. */
  public double[] columnNorms() {
    return allRows.columnNorms();
  }

  /**
   * Returns a solver that fits this matrix to its labels. It leaves out the rows that have none.
   *
   * @throws IllegalStateException if it was loaded without labels
   */
  public TallLeastSquares leastSquares() {
    if (!source.hasLabels()) {
      throw new IllegalStateException(
          "least squares needs labels; name them with the frame's labels method");
    }
    return new TallLeastSquares(labelledRows);
  }

  /** Finds the largest singular values and their vectors. */
  public TallSvd svd(int count) {
    return svd(count, UnaryOperator.identity());
  }

  /** Does the same with settings, such as {@code search -> search.tolerance(1e-4)}. */
  public TallSvd svd(int count, UnaryOperator<Eigensolver> settings) {
    return decompose(allRows, count, settings);
  }

  /** Does the same for the matrix without the means of its columns, which stays sparse. */
  public TallSvd principalComponents(int count) {
    return principalComponents(count, UnaryOperator.identity());
  }

  /** Does the same with settings, as for {@link #svd(int, UnaryOperator)}. */
  public TallSvd principalComponents(int count, UnaryOperator<Eigensolver> settings) {
    return decompose(allRows.centred(), count, settings);
  }

  private TallSvd decompose(NormalEquations rows, int count, UnaryOperator<Eigensolver> settings) {
    long most = Math.min(rows(), cols());
    if (count < 0 || count > most) {
      throw new IllegalArgumentException(
          "%d values were asked for, but a %d x %d matrix has %d"
              .formatted(count, rows(), cols(), most));
    }
    blocks.checkOpen();
    return new TallSvd(
        this,
        new DeflatedSvd(
            rows, count, gram -> settings.apply(Eigensolver.of(gram, tuning.options()))));
  }

  /**
   * Returns A x as a frame of row ids and a column of this name. It is computed from the source
   * when it is read, and so may outlive this matrix. One more entry of x is an intercept, which is
   * added to each product.
   */
  public Dataset<Row> times(String column, double[] x) {
    SentVectors sent = sent(new double[][] {x});
    return source.toFrame(column, DataTypes.DoubleType, row -> sent.map(row::dot)[0]);
  }

  /** Does the same for several vectors, with an array of their products for each row. */
  public Dataset<Row> times(String column, double[][] x) {
    SentVectors sent = sent(x);
    return source.toFrame(
        column, DataTypes.createArrayType(DataTypes.DoubleType, false), row -> sent.map(row::dot));
  }

  private SentVectors sent(double[][] x) {
    boolean hasIntercept = x.length > 0 && x[0].length == cols() + 1;
    return new SentVectors(blocks.spark(), x, hasIntercept ? cols() + 1 : cols());
  }

  /**
   * Frees the blocks on all executors. If it is never closed, it does so once it is unreachable.
   */
  @Override
  public void close() {
    blocks.close("the matrix is closed");
  }
}
