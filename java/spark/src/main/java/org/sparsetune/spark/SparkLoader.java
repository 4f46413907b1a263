package org.sparsetune.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.mllib.linalg.distributed.CoordinateMatrix;
import org.apache.spark.mllib.linalg.distributed.IndexedRowMatrix;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.io.MatrixMarketParts;

/**
 * Makes a {@link SparkMatrix}. Entries may come in any order, and duplicates are summed. The source
 * must stay as it is, since a lost executor's blocks may be read from it again. Each setter returns
 * a changed copy.
 *
 * <p>An entry outside the matrix, or vectors that the driver could not hold, throw {@link
 * IllegalArgumentException}.
 */
public final class SparkLoader {
  /** Tuning a block takes up to 40 bytes an entry off the heap. */
  private static final long MOST_BLOCK_ENTRIES = 1 << 26;

  private final int blocks;
  private final Tuning tuning;

  SparkLoader(int blocks, Tuning tuning) {
    this.blocks = blocks;
    this.tuning = tuning;
  }

  /**
   * Sets the most blocks. By default each task slot gets one, or several if they would pass 2^26
   * entries.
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
    return build(Sources.of(entries), rows, cols);
  }

  /** As {@link #from(Dataset, long, long)}, for a matrix just large enough for its entries. */
  public SparkMatrix from(Dataset<Row> entries) {
    long[] shape = unwrapping(() -> Sources.extent(Sources.of(entries)));
    return from(entries, shape[0], shape[1]);
  }

  public SparkMatrix from(CoordinateMatrix matrix) {
    return build(Sources.of(matrix), matrix.numRows(), matrix.numCols());
  }

  /** The zeros of dense rows are not stored. */
  public SparkMatrix from(IndexedRowMatrix matrix) {
    return build(Sources.of(matrix), matrix.numRows(), matrix.numCols());
  }

  /**
   * Reads a file on any file system that all executors see. They share an uncompressed Matrix
   * Market file in coordinate form. Any other format of {@code MatrixFiles} must fit one executor.
   *
   * @throws MatrixFormatException if the content is wrong
   */
  public SparkMatrix read(JavaSparkContext spark, String path) throws IOException {
    SharedFile file = new SharedFile(spark, path);
    Optional<MatrixMarketParts> parts = file.parts();
    try {
      if (parts.isEmpty()) {
        return whole(spark, file::readWhole);
      }
      return build(
          file.entries(spark),
          parts.get().rows(),
          parts.get().cols(),
          lines -> {
            try {
              parts.get().checkCount(lines);
            } catch (MatrixFormatException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Has one executor make a matrix of {@link Generators}. */
  public SparkMatrix generate(JavaSparkContext spark, String name) {
    return whole(spark, () -> Generators.generate(name));
  }

  private SparkMatrix whole(JavaSparkContext spark, Function0<CsrMatrix> maker) {
    JavaRDD<Chunk> chunks = Sources.of(spark, maker).persist(StorageLevel.DISK_ONLY());
    try {
      long[] shape = unwrapping(() -> Sources.extent(chunks));
      return build(chunks, shape[0], shape[1]);
    } finally {
      chunks.unpersist(false);
    }
  }

  private SparkMatrix build(JavaRDD<Chunk> chunks, long rows, long cols) {
    return build(chunks, rows, cols, _ -> {});
  }

  /** The source is read twice: once to count, and once to shuffle. */
  private SparkMatrix build(JavaRDD<Chunk> chunks, long rows, long cols, LongConsumer lineCheck) {
    Limits.checkShape(chunks.context(), rows, cols);
    Census census =
        unwrapping(
            () ->
                chunks.treeAggregate(
                    new Census((int) rows, (int) cols), Census::add, Census::merge));
    lineCheck.accept(census.lines);
    double taskCores = Tuning.taskCores(chunks.context().getConf());
    int slots = Math.max(1, (int) (chunks.context().defaultParallelism() / taskCores));
    int[] firstRows =
        census.cut(
            blocks > 0
                ? blocks
                : slots
                    * (int)
                        Math.max(1, Math.ceilDiv(census.entries(), slots * MOST_BLOCK_ENTRIES)));
    JavaRDD<Chunk> byBlock =
        chunks
            .mapPartitionsToPair(part -> new Router(part, firstRows))
            .partitionBy(new HashPartitioner(firstRows.length - 1))
            .values();
    return unwrapping(
        () ->
            new SparkMatrix(
                (int) rows,
                (int) cols,
                new Blocks(new BlockRdd(byBlock, firstRows, (int) cols, tuning))));
  }

  /**
   * Throws a task's complaint about the input as itself, and not inside Spark's report of the
   * failed job.
   */
  private static <T> T unwrapping(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) {
      switch (e.getCause()) {
        case IllegalArgumentException cause -> throw cause;
        case UnsupportedOperationException cause -> throw cause;
        case MatrixFormatException cause -> throw new UncheckedIOException(cause);
        case null, default -> throw e;
      }
    }
  }
}
