package org.sparsetune.spark;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.BlockManagerMaster;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.TaskCompletionListener;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Keeps a {@link BlockStore.Lease} in Spark's cache for each copy of a block. No job runs on it.
 * Each executor asks for partition numbers of its own, so that it never fetches another's lease,
 * and so that one copy can be dropped while the others stay.
 */
final class LeaseRdd extends RDD<BlockStore.Lease> {
  private static final long serialVersionUID = 1;

  private final UUID family = UUID.randomUUID();
  private final int blocks;

  private record Copy(int index, int block) implements Partition {}

  LeaseRdd(SparkContext spark, int blocks) {
    super(spark, Rdds.seq(List.of()), ClassTag.apply(BlockStore.Lease.class));
    this.blocks = blocks;
  }

  private int number(int block, String executor) {
    return (executor.hashCode() * blocks + block) & Integer.MAX_VALUE;
  }

  /** Takes out this executor's lease, which nothing can drop until the task ends. */
  BlockStore.Key hold(int block, TaskContext task) {
    scala.collection.Iterator<BlockStore.Lease> lease =
        iterator(new Copy(number(block, SparkEnv.get().executorId()), block), task);
    // Spark unlocks a cached partition when it has been read to its end.
    task.addTaskCompletionListener((TaskCompletionListener) _ -> lease.foreach(each -> each));
    return new BlockStore.Key(family, block);
  }

  /** Runs before each job, since a program may have emptied Spark's whole cache. */
  void enable() {
    if (!getStorageLevel().useMemory()) {
      persist(StorageLevel.MEMORY_ONLY());
    }
  }

  /** Frees each copy that is not on the executor given for its block. */
  void keepOnly(List<String> executors) {
    Set<Integer> current =
        IntStream.range(0, blocks)
            .mapToObj(block -> number(block, executors.get(block)))
            .collect(Collectors.toSet());
    BlockManagerMaster cache = context().env().blockManager().master();
    CollectionConverters.asJava(
            cache.getMatchingBlockIds(
                held ->
                    held instanceof RDDBlockId copy
                        && copy.rddId() == id()
                        && !current.contains(copy.splitIndex()),
                false))
        .forEach(cache::removeBlock);
  }

  @Override
  public scala.collection.Iterator<BlockStore.Lease> compute(Partition copy, TaskContext task) {
    return Rdds.only(new BlockStore.Lease(new BlockStore.Key(family, ((Copy) copy).block)));
  }

  @Override
  public Partition[] getPartitions() {
    return new Partition[0];
  }
}
