package org.sparsetune.spark.internal.cluster;

import java.util.List;
import java.util.UUID;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.reflect.ClassTag;

/**
 * Keeps a {@link BlockStore.Lease} in Spark's cache for each copy of a block. No job runs on it.
 * Each executor asks for partition numbers of its own, so that it never fetches another's lease.
 */
final class LeaseRdd extends RDD<BlockStore.Lease> {
  private static final long serialVersionUID = 1;

  private final UUID family;
  private final int blocks;

  private record Copy(int index, int block) implements Partition {}

  LeaseRdd(SparkContext spark, UUID family, int blocks) {
    super(spark, Rdds.seq(List.of()), ClassTag.apply(BlockStore.Lease.class));
    this.family = family;
    this.blocks = blocks;
  }

  /** Returns this executor's lease. Spark cannot drop it until the iterator is read to its end. */
  scala.collection.Iterator<BlockStore.Lease> take(int block, TaskContext task) {
    int number = (SparkEnv.get().executorId().hashCode() * blocks + block) & Integer.MAX_VALUE;
    return iterator(new Copy(number, block), task);
  }

  @Override
  public scala.collection.Iterator<BlockStore.Lease> compute(Partition copy, TaskContext task) {
    return Rdds.only(new BlockStore.Lease(new BlockStore.Key(family, ((Copy) copy).block), id()));
  }

  @Override
  public Partition[] getPartitions() {
    return new Partition[0];
  }
}
