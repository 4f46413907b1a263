package org.sparsetune.spark;

import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.sparsetune.Backend;
import org.sparsetune.Explanation;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import scala.Tuple2;

/**
 * A matrix in blocks of rows, each tuned once on the executor that keeps it. Vectors lie on the
 * driver, so any solver runs on it. A multiply is one Spark job: each block gets the entries of x
 * that it reads, and returns its part of y.
 */
public final class SparkMatrix implements LinearOperator, AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  /**
   * One block, as it was first tuned.
   *
   * @param columnsRead how many entries of x it is sent for each multiply
   */
  public record Block(
      int firstRow, int rows, long nonzeros, int columnsRead, String recipe, Backend backend)
      implements Serializable {}

  private final int rows;
  private final int cols;
  private final Blocks tuned;
  private final List<Block> blocks;
  private final List<RoaringBitmap> columns;
  private final Cleaner.Cleanable cleanable;
  private boolean closed;

  SparkMatrix(int rows, int cols, Blocks tuned) {
    this.rows = rows;
    this.cols = cols;
    this.tuned = tuned;
    cleanable = CLEANER.register(this, tuned::release);
    try {
      List<Tuple2<Block, RoaringBitmap>> made =
          tuned.ask((_, block) -> new Tuple2<>(describe(block), block.columns));
      blocks = made.stream().map(Tuple2::_1).toList();
      columns = made.stream().map(Tuple2::_2).toList();
      if (blocks.stream()
          .anyMatch(block -> Math.max(block.rows(), block.columnsRead()) > Limits.MOST_PER_BLOCK)) {
        throw new IllegalArgumentException(
            "a block has over " + Limits.MOST_PER_BLOCK + " rows or columns; ask for more blocks");
      }
    } catch (Exception e) {
      cleanable.clean();
      throw e;
    }
  }

  private static Block describe(TunedBlock block) {
    Plan plan = block.plan;
    Explanation explanation = plan.explanation();
    return new Block(
        block.firstRow,
        plan.rows(),
        block.nonzeros,
        plan.cols(),
        explanation.recipe(),
        explanation.backend());
  }

  /**
   * Adds the settings that make multiplies quicker, where they are not yet set, and returns its
   * argument.
   */
  public static SparkConf suit(SparkConf settings) {
    // Vectors of doubles hardly shrink, and a larger result would take a detour through the block
    // store.
    return settings
        .setIfMissing("spark.broadcast.compress", "false")
        .setIfMissing("spark.task.maxDirectResultSize", "100m");
  }

  /** Returns the means of making one, with default settings. */
  public static SparkLoader loader() {
    return new SparkLoader(0, Tuning.of(Options.defaults()));
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int cols() {
    return cols;
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  public long nonzeros() {
    return blocks.stream().mapToLong(Block::nonzeros).sum();
  }

  public List<Block> blocks() {
    return blocks;
  }

  /** Returns the bytes of x and y that a multiply moves between the driver and the executors. */
  public long bytesPerMultiply() {
    return (rows + columnsRead()) * Double.BYTES;
  }

  private long columnsRead() {
    return blocks.stream().mapToLong(Block::columnsRead).sum();
  }

  @Override
  public synchronized void multiply(double[] x, double[] y) {
    check(x, cols, y, rows);
    concatenate(exchange(block -> gather(x, columns.get(block)), false), y);
  }

  /** The first such call tunes each block's transpose. */
  @Override
  public synchronized void multiplyTransposed(double[] x, double[] y) {
    check(x, rows, y, cols);
    Limits.checkResult(tuned.spark(), columnsRead());
    List<double[]> parts =
        exchange(
            block ->
                Arrays.copyOfRange(
                    x,
                    blocks.get(block).firstRow(),
                    blocks.get(block).firstRow() + blocks.get(block).rows()),
            true);
    Arrays.fill(y, 0);
    for (int block = 0; block < parts.size(); block++) {
      IntIterator column = columns.get(block).getIntIterator();
      for (double part : parts.get(block)) {
        y[column.next()] += part;
      }
    }
  }

  /** Returns the main diagonal, as {@code Preconditioner.jacobiOfDiagonal} takes it. */
  public synchronized double[] diagonal() {
    checkOpen();
    double[] diagonal = new double[rows];
    concatenate(tuned.ask((_, block) -> block.diagonal()), diagonal);
    return Arrays.copyOf(diagonal, Math.min(rows, cols));
  }

  /** Each operand is a broadcast of its own, which only the executor that reads it fetches. */
  private List<double[]> exchange(IntFunction<double[]> operand, boolean transposed) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(tuned.spark());
    List<Broadcast<double[]>> operands =
        IntStream.range(0, blocks.size())
            .parallel()
            .mapToObj(block -> spark.broadcast(operand.apply(block)))
            .toList();
    try {
      return tuned.ask((number, block) -> block.multiply(operands.get(number).value(), transposed));
    } finally {
      operands.forEach(sent -> sent.destroy(false));
    }
  }

  private static double[] gather(double[] x, RoaringBitmap wanted) {
    if (!wanted.isEmpty() && wanted.last() - wanted.first() + 1 == wanted.getCardinality()) {
      return Arrays.copyOfRange(x, wanted.first(), wanted.last() + 1);
    }
    double[] gathered = new double[wanted.getCardinality()];
    int[] batch = new int[1024];
    BatchIterator batches = wanted.getBatchIterator();
    for (int done = 0, count; batches.hasNext(); done += count) {
      count = batches.nextBatch(batch);
      for (int k = 0; k < count; k++) {
        gathered[done + k] = x[batch[k]];
      }
    }
    return gathered;
  }

  private void concatenate(List<double[]> parts, double[] y) {
    for (int block = 0; block < parts.size(); block++) {
      System.arraycopy(
          parts.get(block), 0, y, blocks.get(block).firstRow(), blocks.get(block).rows());
    }
  }

  private void check(double[] x, int xLength, double[] y, int yLength) {
    checkOpen();
    if (x.length != xLength || y.length != yLength) {
      throw new IllegalArgumentException(
          "x has "
              + x.length
              + " entries and y has "
              + y.length
              + ", but they need "
              + xLength
              + " and "
              + yLength);
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the matrix is closed");
    }
  }

  /**
   * Frees the plans on all executors. A matrix that is never closed does so once it is unreachable.
   */
  @Override
  public synchronized void close() {
    closed = true;
    cleanable.clean();
  }
}
