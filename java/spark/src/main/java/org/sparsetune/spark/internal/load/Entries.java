package org.sparsetune.spark.internal.load;

import java.util.function.LongConsumer;
import org.apache.spark.api.java.JavaRDD;
import org.sparsetune.spark.internal.cluster.Limits;
import org.sparsetune.spark.internal.cluster.Rdds;
import org.sparsetune.spark.internal.cluster.Tuning;
import org.sparsetune.spark.internal.local.Chunk;

/**
 * A matrix's entries as they were read, in any order.
 *
 * @param lineCheck hears how many lines of a file the chunks account for, and may throw
 */
public record Entries(
    JavaRDD<Chunk> chunks, IdTable rowIds, IdTable columnIds, LongConsumer lineCheck) {
  /** Tuning a block takes up to 40 bytes an entry off the heap. */
  private static final long MAX_BLOCK_ENTRIES = 1 << 26;

  /** Blocks of rows, each a partition of chunks. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Shuffled(JavaRDD<Chunk> byBlock, int[] firstRows) {}

  public Entries(JavaRDD<Chunk> chunks, IdTable rowIds, IdTable columnIds) {
    this(chunks, rowIds, columnIds, _ -> {});
  }

  /** Takes entries whose rows and columns go by their indices. */
  public static Entries indexed(JavaRDD<Chunk> chunks, long rows, long cols) {
    Limits.checkShape(rows, cols);
    return new Entries(
        chunks, IdTable.indices("row", (int) rows), IdTable.indices("column", (int) cols));
  }

  /** Does the same for a matrix that is just large enough for its entries. */
  public static Entries indexed(JavaRDD<Chunk> chunks) {
    long[] shape =
        chunks
            .map(Chunk::extent)
            .fold(new long[2], (a, b) -> new long[] {Math.max(a[0], b[0]), Math.max(a[1], b[1])});
    return indexed(chunks, shape[0], shape[1]).measured();
  }

  /**
   * Says that the shape was taken from the source itself, so that no entry should lie beyond it.
   */
  public Entries measured() {
    int rows = rowIds.count();
    int cols = columnIds.count();
    return new Entries(
        chunks.map(
            chunk -> {
              long[] extent = chunk.extent();
              if (extent[0] > rows || extent[1] > cols) {
                throw Columns.unstableSource();
              }
              return chunk;
            }),
        rowIds,
        columnIds);
  }

  Entries checkingLines(LongConsumer check) {
    return new Entries(chunks, rowIds, columnIds, check);
  }

  /**
   * Reads the entries once to count them, and has Spark read them again for the shuffle.
   *
   * @param blocks the most blocks, or 0 for the default
   */
  public Shuffled shuffle(int blocks) {
    int[] firstRows = cut(blocks);
    return new Shuffled(Router.shuffle(chunks, firstRows), firstRows);
  }

  /** Does the same, and sends more entries along, which may lie beyond the last column. */
  Shuffled shuffleWith(JavaRDD<Chunk> more, int blocks) {
    int[] firstRows = cut(blocks);
    return new Shuffled(Router.shuffle(chunks.union(more), firstRows), firstRows);
  }

  private int[] cut(int blocks) {
    Census census = Rdds.unwrapping(() -> Census.of(chunks, rowIds.count(), columnIds.count()));
    lineCheck.accept(census.lines());
    int slots = Tuning.slots(chunks.context());
    long waves = Math.max(1, Math.ceilDiv(census.entries(), slots * MAX_BLOCK_ENTRIES));
    return census.cut(blocks > 0 ? blocks : slots * (int) waves);
  }
}
