package org.sparsetune.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.sparsetune.Backend;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.spark.internal.cluster.Batches;
import org.sparsetune.spark.internal.cluster.HeldBlocks;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.cluster.SparkVersion;
import org.sparsetune.spark.internal.cluster.Tuning;
import org.sparsetune.spark.internal.load.IdTable;
import org.sparsetune.spark.internal.tuned.TunedBlock;
import org.sparsetune.spark.internal.tuned.TunedMatrix;

/**
 * A matrix in blocks of rows, each tuned once on the executor that keeps it. Vectors lie on the
 * driver, so any solver runs on it. A multiply is one Spark job, also for several vectors: each
 * block gets the entries of x that it reads, and returns its part of y.
 */
public final class SparkMatrix implements LinearOperator, AutoCloseable {
  /**
   * One block, as it was first tuned.
   *
   * @param columnsRead how many entries of x it is sent for each multiply
   */
  public record Block(
      int firstRow, int rows, long nonzeros, int columnsRead, String recipe, Backend backend)
      implements Serializable {}

  private final HeldBlocks<TunedBlock> tuned;
  private final Tuning tuning;
  private final Ids rowIds;
  private final Ids columnIds;
  private final List<double[]> rightHandSides;
  private final List<Block> blocks = new ArrayList<>();
  private final List<RoaringBitmap> columns = new ArrayList<>();

  SparkMatrix(
      HeldBlocks<TunedBlock> tuned,
      IdTable rowIds,
      IdTable columnIds,
      Tuning tuning,
      List<double[]> rightHandSides) {
    this.rightHandSides = rightHandSides;
    this.tuned = tuned;
    this.rowIds = new Ids(rowIds);
    this.columnIds = new Ids(columnIds);
    this.tuning = tuning;

    for (Packet made : tuned.ask((block, _) -> block.describe())) {
      long[] sizes = made.longs();
      if (Math.max(sizes[1], sizes[3]) > Limits.MAX_PER_BLOCK) {
        throw new IllegalArgumentException(
            "a block has over " + Limits.MAX_PER_BLOCK + " rows or columns; ask for more blocks");
      }
      blocks.add(
          new Block(
              (int) sizes[0],
              (int) sizes[1],
              sizes[2],
              (int) sizes[3],
              made.text(),
              Backend.valueOf(made.text())));
      columns.add(made.bitmap());
    }
  }

  /**
   * Adds the settings that make multiplies quicker, where they are not yet set, and returns its
   * argument.
   *
   * @throws UnsupportedOperationException if Spark is older than 4.2
   */
  public static SparkConf suit(SparkConf settings) {
    SparkVersion.check();
    // Vectors of doubles hardly shrink, and a larger result would take a detour through the block
    // store.
    return settings
        .setIfMissing("spark.broadcast.compress", "false")
        .setIfMissing("spark.task.maxDirectResultSize", "100m");
  }

  /**
   * Returns the means of making one, with default settings.
   *
   * @throws UnsupportedOperationException if Spark is older than 4.2
   */
  public static SparkLoader loader() {
    SparkVersion.check();
    return new SparkLoader(0, Tuning.of(Options.defaults()));
  }

  @Override
  public int rows() {
    return rowIds.count();
  }

  @Override
  public int cols() {
    return columnIds.count();
  }

  /** Returns what turns a vector of the rows, such as b, into a DataFrame and back. */
  public Ids rowIds() {
    return rowIds;
  }

  /** Returns the same for a vector of the columns, such as x. */
  public Ids columnIds() {
    return columnIds;
  }

  /** Returns the vectors b that the matrix's file holds, as a Harwell-Boeing file may. */
  public List<double[]> rightHandSides() {
    return rightHandSides;
  }

  /** Returns true, since each call is a job. */
  @Override
  public boolean hasCostlyCalls() {
    return true;
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  public long nonzeros() {
    return blocks.stream().mapToLong(Block::nonzeros).sum();
  }

  public List<Block> blocks() {
    return Collections.unmodifiableList(blocks);
  }

  /** Returns the bytes of x and y that a multiply moves between the driver and the executors. */
  public long bytesPerMultiply() {
    return (rows() + columnsRead()) * Double.BYTES;
  }

  private long columnsRead() {
    return blocks.stream().mapToLong(Block::columnsRead).sum();
  }

  @Override
  public void multiply(double[] x, double[] y) {
    multiply(new double[][] {x}, new double[][] {y});
  }

  /** Takes one job, unless the vectors would crowd the driver's heap or its limit on results. */
  @Override
  public void multiply(double[][] x, double[][] y) {
    inBatches(
        x,
        cols(),
        y,
        rows(),
        (in, out) ->
            concatenate(
                tuned.ask(
                    block -> operand(in, vector -> gather(vector, columns.get(block))),
                    (block, operand) -> Packet.ofVectors(block.multiply(operand.vectors()))),
                out));
  }

  /** The first such call tunes each block's transpose. */
  @Override
  public void multiplyTransposed(double[] x, double[] y) {
    multiplyTransposed(new double[][] {x}, new double[][] {y});
  }

  @Override
  public void multiplyTransposed(double[][] x, double[][] y) {
    tuned.limits().checkResult("a multiply", columnsRead() * Double.BYTES);
    inBatches(
        x,
        rows(),
        y,
        cols(),
        (in, out) ->
            add(
                tuned.ask(
                    block -> operand(in, vector -> rowsOf(vector, blocks.get(block))),
                    (block, operand) ->
                        Packet.ofVectors(block.multiplyTransposed(operand.vectors()))),
                out));
  }

  /** Returns the main diagonal, as {@link Preconditioner#jacobiOfDiagonal} takes it. */
  public double[] diagonal() {
    double[] diagonal = new double[rows()];
    concatenate(tuned.ask((block, _) -> Packet.of(block.diagonal())), diagonal);
    return Arrays.copyOf(diagonal, Math.min(rows(), cols()));
  }

  /**
   * Builds a preconditioner for a square matrix: multigrid on each executor, with a coarse
   * correction on the driver. Where that does not suit, it is Jacobi's, and says why.
   */
  public SparkMultigrid multigrid() {
    if (rows() != cols()) {
      throw new IllegalArgumentException(
          "a preconditioner needs a square matrix, but this is " + rows() + " x " + cols());
    }
    return SparkMultigrid.of(this);
  }

  TunedMatrix handle() {
    return new TunedMatrix(tuned, rows(), tuning);
  }

  private void inBatches(
      double[][] x,
      int xLength,
      double[][] y,
      int yLength,
      BiConsumer<double[][], double[][]> job) {
    tuned.checkOpen();
    Batches.check(x, xLength, y, yLength);
    Batches.run(tuned.limits().perJob(Math.max(rows(), columnsRead()) * Double.BYTES), x, y, job);
  }

  private static byte[] operand(double[][] x, UnaryOperator<double[]> part) {
    return Packet.ofVectors(Stream.of(x).map(part).toArray(double[][]::new));
  }

  private static double[] rowsOf(double[] x, Block block) {
    return Arrays.copyOfRange(x, block.firstRow(), block.firstRow() + block.rows());
  }

  private static double[] gather(double[] x, RoaringBitmap wanted) {
    if (wanted.getCardinality() == x.length) {
      return x;
    }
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

  private void concatenate(List<Packet> parts, double[]... y) {
    for (int number = 0; number < parts.size(); number++) {
      Block block = blocks.get(number);
      for (double[] vector : y) {
        parts.get(number).next().asDoubleBuffer().get(vector, block.firstRow(), block.rows());
      }
    }
  }

  private void add(List<Packet> parts, double[][] y) {
    for (double[] vector : y) {
      Arrays.fill(vector, 0);
      for (int block = 0; block < parts.size(); block++) {
        IntIterator column = columns.get(block).getIntIterator();
        for (double part : parts.get(block).doubles()) {
          vector[column.next()] += part;
        }
      }
    }
  }

  /**
   * Frees the plans on all executors, and any {@link #multigrid}. A matrix that is never closed
   * does so once it is unreachable.
   */
  @Override
  public void close() {
    tuned.close("the matrix is closed");
  }
}
