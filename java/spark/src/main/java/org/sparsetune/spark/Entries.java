package org.sparsetune.spark;

import java.util.function.LongConsumer;
import org.apache.spark.api.java.JavaRDD;

/**
 * A matrix's entries as they were read, in any order.
 *
 * @param lineCheck hears how many lines of a file the chunks account for, and may throw
 */
record Entries(JavaRDD<Chunk> chunks, Ids rowIds, Ids columnIds, LongConsumer lineCheck) {
  /** Tuning a block takes up to 40 bytes an entry off the heap. */
  private static final long MOST_BLOCK_ENTRIES = 1 << 26;

  /** Blocks of rows, each a partition of chunks. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Shuffled(JavaRDD<Chunk> byBlock, int[] firstRows) {}

  Entries(JavaRDD<Chunk> chunks, Ids rowIds, Ids columnIds) {
    this(chunks, rowIds, columnIds, _ -> {});
  }

  /** Takes entries whose rows and columns go by their indices. */
  static Entries indexed(JavaRDD<Chunk> chunks, long rows, long cols) {
    Limits.checkShape(rows, cols);
    return new Entries(chunks, Ids.indices("row", (int) rows), Ids.indices("column", (int) cols));
  }

  /** Does the same for a matrix that is just large enough for its entries. */
  static Entries indexed(JavaRDD<Chunk> chunks) {
    long[] shape =
        chunks
            .map(Chunk::extent)
            .fold(new long[2], (a, b) -> new long[] {Math.max(a[0], b[0]), Math.max(a[1], b[1])});
    return indexed(chunks, shape[0], shape[1]);
  }

  Entries checkingLines(LongConsumer check) {
    return new Entries(chunks, rowIds, columnIds, check);
  }

  /**
   * Reads the entries once to count them, and has Spark read them again for the shuffle.
   *
   * @param blocks the most blocks, or 0 for the default
   */
  Shuffled shuffle(int blocks) {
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
    long waves = Math.max(1, Math.ceilDiv(census.entries(), slots * MOST_BLOCK_ENTRIES));
    return census.cut(blocks > 0 ? blocks : slots * (int) waves);
  }
}
