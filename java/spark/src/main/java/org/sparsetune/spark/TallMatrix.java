package org.sparsetune.spark;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.solver.Eigensolver;

/**
 * A matrix whose rows stay on the executors, however many they are. The driver holds only vectors
 * with an entry for each column. A product with A<sup>T</sup>A is one job, also for several
 * vectors, and least squares and singular values are built on it.
 */
public final class TallMatrix implements AutoCloseable {
  /** Ten vectors at once save a sixth of the jobs, but each job then takes over twice as long. */
  private static final int BLOCK_SIZE = 4;

  private final Blocks<TallBlock> blocks;
  private final TallRows source;
  private final Tuning tuning;
  private final Limits limits;
  private final Ids columnIds;
  private long rows;
  private long nonzeros;
  private long updates;
  private @Nullable DenseGram dense;
  private double @Nullable [] columnNorms;

  TallMatrix(Blocks<TallBlock> blocks, TallRows source, Tuning tuning) {
    this.blocks = blocks;
    this.source = source;
    this.tuning = tuning;
    limits = new Limits(blocks.spark());
    long cols = -1;
    for (Packet made : blocks.ask((block, _) -> block.describe())) {
      long[] sizes = made.longs();
      rows += sizes[0];
      nonzeros += sizes[2];
      updates += sizes[3];
      if (sizes[0] > 0) {
        SparseRow.checkSizes(cols < 0 ? sizes[1] : cols, sizes[1]);
        cols = sizes[1];
      }
    }
    columnIds = source.columnIds((int) Math.max(0, cols));
    Limits.checkVectors(cols());
    limits.checkResult("a multiply", resultBytes());
  }

  static void checkColumns(int cols) {
    if (cols > Limits.MOST_PER_BLOCK) {
      throw new IllegalArgumentException(
          "a tall matrix has up to %d columns, but this has %d"
              .formatted(Limits.MOST_PER_BLOCK, cols));
    }
  }

  private long resultBytes() {
    return (long) blocks.count() * cols() * Double.BYTES;
  }

  public long rows() {
    return rows;
  }

  public int cols() {
    return columnIds.count();
  }

  public long nonzeros() {
    return nonzeros;
  }

  /** Returns what turns a vector of the columns, such as x, into a DataFrame and back. */
  public Ids columnIds() {
    return columnIds;
  }

  /** Returns A<sup>T</sup>A as an operator. That matrix is never formed. */
  public LinearOperator gram() {
    return new SymmetricOperator(cols(), this::multiplyGram);
  }

  /** Returns AᵀA for a search of many products. It is formed, once, if that pays. */
  synchronized LinearOperator quickestGram() {
    blocks.checkOpen();
    int cols = cols();
    if (dense == null && DenseGram.pays(cols, blocks.count(), nonzeros, updates, limits)) {
      dense = new DenseGram(cols, blocks.ask((block, _) -> Packet.of(block.gramTriangle(cols))));
    }
    return dense == null ? gram() : new SymmetricOperator(cols, dense::multiply);
  }

  private void multiplyGram(double[][] x, double[][] y) {
    blocks.checkOpen();
    Batches.run(
        limits.perJob(resultBytes()),
        x,
        y,
        (in, out) ->
            add(
                blocks.ask(
                    Packet.ofVectors(in),
                    (block, operand) -> Packet.ofVectors(block.gram(operand.vectors()))),
                out));
  }

  /** Sums in the order of the blocks, so that the bits do not depend on which finished first. */
  private static void add(List<Packet> parts, double[]... sums) {
    for (double[] sum : sums) {
      Arrays.fill(sum, 0);
      for (Packet part : parts) {
        double[] terms = part.doubles();
        Arrays.setAll(sum, j -> sum[j] + terms[j]);
      }
    }
  }

  /** Sets the gradient to Aᵀ (b - A x), and returns ‖b - A x‖. */
  double gradient(double[] x, double[] gradient) {
    List<Packet> parts =
        blocks.ask(
            Packet.of(x), (block, operand) -> Packet.ofVectors(block.gradient(operand.doubles())));
    add(parts, gradient);
    return parts.stream().mapToDouble(part -> part.doubles()[0]).reduce(0, Math::hypot);
  }

  /** Returns the 2-norm of each column. */
  public synchronized double[] columnNorms() {
    if (columnNorms == null) {
      int cols = cols();
      double[] norms = new double[cols];
      for (Packet part : blocks.ask((block, _) -> Packet.of(block.columnNorms(cols)))) {
        double[] more = part.doubles();
        Arrays.setAll(norms, j -> Math.hypot(norms[j], more[j]));
      }
      columnNorms = norms;
    }
    return columnNorms.clone();
  }

  /**
   * Returns a solver that fits this matrix to its labels.
   *
   * @throws IllegalStateException if it was loaded without labels
   */
  public TallLeastSquares leastSquares() {
    if (!source.hasLabels()) {
      throw new IllegalStateException(
          "least squares needs labels; name them with the frame's labels method");
    }
    return new TallLeastSquares(this);
  }

  /** Finds the largest singular values and their vectors. */
  public TallSvd svd(int count) {
    return svd(count, UnaryOperator.identity());
  }

  /** Does the same with settings, such as {@code search -> search.tolerance(1e-4)}. */
  public TallSvd svd(int count, UnaryOperator<Eigensolver> settings) {
    if (count < 0 || count > Math.min(rows, cols())) {
      throw new IllegalArgumentException(
          "%d values were asked for, but a %d x %d matrix has %d"
              .formatted(count, rows, cols(), Math.min(rows, cols())));
    }
    return new TallSvd(
        this,
        settings
            .apply(Eigensolver.of(quickestGram(), tuning.options()).blockSize(BLOCK_SIZE))
            .largest(count));
  }

  /**
   * Returns A x as a frame of row ids and a column of this name. It is computed from the source
   * when it is read, and so may outlive this matrix.
   */
  public Dataset<Row> times(String column, double[] x) {
    SentVectors sent = new SentVectors(blocks.spark(), new double[][] {x}, cols());
    return source.toFrame(column, DataTypes.DoubleType, row -> sent.map(row::dot)[0]);
  }

  /** Does the same for several vectors, with an array of their products for each row. */
  public Dataset<Row> times(String column, double[][] x) {
    SentVectors sent = new SentVectors(blocks.spark(), x, cols());
    return source.toFrame(
        column, DataTypes.createArrayType(DataTypes.DoubleType, false), row -> sent.map(row::dot));
  }

  /**
   * Frees the blocks on all executors. If it is never closed, it does so once it is unreachable.
   */
  @Override
  public void close() {
    blocks.close("the matrix is closed");
  }
}
