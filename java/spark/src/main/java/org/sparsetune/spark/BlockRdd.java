package org.sparsetune.spark;

import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.spark.OneToOneDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The tuned blocks. An executor that lacks one reads its entries from the shuffle, which Spark
 * makes again from the source if that too is lost.
 */
final class BlockRdd extends PlacedRdd<TunedBlock> {
  private static final long serialVersionUID = 1;

  final UUID matrix = UUID.randomUUID();
  private final RDD<Chunk> entries;
  private final Partition[] entryPartitions;
  private final int[] firstRows;
  private final int cols;
  private final Tuning tuning;

  BlockRdd(JavaRDD<Chunk> byBlock, int[] firstRows, int cols, Tuning tuning) {
    super(
        byBlock.context(),
        List.of(new OneToOneDependency<>(byBlock.rdd())),
        Collections.nCopies(firstRows.length - 1, ""),
        TunedBlock.class);
    entries = byBlock.rdd();
    entryPartitions = entries.partitions();
    this.firstRows = firstRows;
    this.cols = cols;
    this.tuning = tuning;
  }

  @Override
  TunedBlock element(int block, TaskContext task) {
    return BlockStore.get(
        matrix,
        block,
        () ->
            new TunedBlock(
                CollectionConverters.asJava(entries.iterator(entryPartitions[block], task)),
                firstRows[block],
                firstRows[block + 1] - firstRows[block],
                cols,
                tuning.with(SparkEnv.get().conf())));
  }
}
