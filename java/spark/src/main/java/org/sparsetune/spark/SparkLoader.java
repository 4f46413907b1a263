package org.sparsetune.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFile;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.spark.internal.cluster.HeldBlocks;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Rdds;
import org.sparsetune.spark.internal.cluster.Tuning;
import org.sparsetune.spark.internal.load.Entries;
import org.sparsetune.spark.internal.load.MllibSources;
import org.sparsetune.spark.internal.load.Sources;
import org.sparsetune.spark.internal.load.TallRows;
import org.sparsetune.spark.internal.local.SparseRow;
import org.sparsetune.spark.internal.tall.TallBlock;
import org.sparsetune.spark.internal.tuned.TunedBlock;

/**
 * Makes a {@link SparkMatrix} or a {@link TallMatrix}. Entries may come in any order, and
 * duplicates are summed in that order. The source must stay as it is, since a lost executor's
 * blocks may be read from it again. Each setter returns a changed copy.
 *
 * <p>An entry outside the matrix, or vectors that the driver could not hold, throw {@link
 * IllegalArgumentException}.
 */
public final class SparkLoader {
  /** With more partitions than this for each task slot, a job would be mostly scheduling. */
  private static final int MAX_WAVES = 4;

  private final int blocks;
  private final Tuning tuning;

  SparkLoader(int blocks, Tuning tuning) {
    this.blocks = blocks;
    this.tuning = tuning;
  }

  /**
   * Sets the most blocks. By default each task slot gets one, or several if they would pass 2^26
   * entries. A tall matrix of whole rows keeps up to four of its partitions for each slot.
   */
  public SparkLoader blocks(int count) {
    if (count < 1) {
      throw new IllegalArgumentException(
          "there must be at least one block, but there are " + count);
    }
    return new SparkLoader(count, tuning);
  }

  /**
   * Takes the back end, the selector, the expected calls and reproducibility. Threads are {@code
   * spark.task.cpus}.
   */
  public SparkLoader options(Options options) {
    return new SparkLoader(blocks, Tuning.of(options));
  }

  /**
   * Reads three columns: row and column, from 0, and value. They go by those names, or else by
   * position.
   */
  public SparkMatrix from(Dataset<Row> entries, long rows, long cols) {
    return from(MatrixFrame.byConvention(entries).shape(rows, cols));
  }

  /** As {@link #from(Dataset, long, long)}, for a matrix just large enough for its entries. */
  public SparkMatrix from(Dataset<Row> entries) {
    return from(MatrixFrame.byConvention(entries));
  }

  public SparkMatrix from(MatrixFrame frame) {
    return Rdds.unwrapping(() -> build(frame.entries(), List.of()));
  }

  /**
   * Takes MLlib's {@code CoordinateMatrix} or {@code IndexedRowMatrix}. The zeros of dense rows are
   * not stored. The parameter's type lets a program compile without MLlib.
   */
  public SparkMatrix from(Serializable mllibMatrix) {
    return build(MllibSources.entries(mllibMatrix), List.of());
  }

  /**
   * Reads a file on any file system that all executors see. They share an uncompressed Matrix
   * Market file in coordinate form. Any other format of {@code MatrixFiles} must fit one executor.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public SparkMatrix read(JavaSparkContext spark, String path) throws IOException {
    return Sources.read(spark, path, this::build);
  }

  /** Has one executor make a matrix of {@link Generators}. */
  public SparkMatrix generate(JavaSparkContext spark, String name) {
    return Sources.whole(
        spark, () -> new MatrixFile(Generators.generate(name), false, List.of()), this::build);
  }

  /** Loads a matrix whose rows may be too many for a vector on the driver. */
  public TallMatrix tall(MatrixFrame frame) {
    return Rdds.unwrapping(() -> buildTall(frame.tallRows(blocks)));
  }

  /** Does the same for MLlib's {@code RowMatrix}, and for those of {@link #from(Serializable)}. */
  public TallMatrix tall(Serializable mllibMatrix) {
    return buildTall(
        MllibSources.rows(mllibMatrix)
            .orElseGet(() -> TallRows.of(MllibSources.entries(mllibMatrix), blocks)));
  }

  /** Does the same for a file, which it reads as {@link #read} does. */
  public TallMatrix readTall(JavaSparkContext spark, String path) throws IOException {
    return Sources.read(spark, path, (entries, _) -> buildTall(TallRows.of(entries, blocks)));
  }

  private SparkMatrix build(Entries entries, List<double[]> rightHandSides) {
    int rows = entries.rowIds().count();
    int cols = entries.columnIds().count();
    Limits.checkVectors(Math.max(rows, cols));
    new Limits(entries.chunks().context().getConf())
        .checkResult("a multiply", (long) rows * Double.BYTES);
    Entries.Shuffled shuffled = entries.shuffle(blocks);
    int[] first = shuffled.firstRows();
    Tuning sent = tuning;
    return new HeldBlocks<>(
            shuffled.byBlock(),
            (block, chunks) ->
                new TunedBlock(
                    chunks, first[block], first[block + 1] - first[block], cols, sent.onExecutor()))
        .orClose(
            tuned ->
                new SparkMatrix(
                    tuned, entries.rowIds(), entries.columnIds(), tuning, rightHandSides));
  }

  private TallMatrix buildTall(TallRows source) {
    JavaRDD<SparseRow> rows = source.rows();
    int slots = Tuning.slots(rows.context());
    // Spark groups partitions by where they lie, which would change the order of sums.
    boolean merges = !tuning.reproducible() && rows.getNumPartitions() > MAX_WAVES * slots;
    int most = blocks > 0 ? blocks : merges ? slots : Integer.MAX_VALUE;
    Tuning sent = tuning;
    return new HeldBlocks<>(
            most < rows.getNumPartitions() && source.mayMerge() ? rows.coalesce(most) : rows,
            (_, part) -> new TallBlock(part, sent.onExecutor()))
        .orClose(held -> new TallMatrix(held, source, tuning));
  }
}
