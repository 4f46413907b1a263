package org.sparsetune.spark.internal.cluster;

import java.io.Serializable;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * One block for each partition of a source. An executor that lacks a block makes it from that
 * partition, which Spark computes again if it too is lost.
 */
final class BlockRdd<S, T extends BlockStore.Held> extends RDD<T> {
  private static final long serialVersionUID = 1;

  /** Must give the same block each time. */
  public interface Maker<S, T> extends Serializable {
    T make(int block, Iterator<S> source);
  }

  private final RDD<S> source;
  private final Maker<S, T> maker;

  /** Only the driver has it. */
  private final transient Placement placement;

  /** Travels with each job. */
  private volatile LeaseRdd leases;

  BlockRdd(RDD<S> source, Maker<S, T> maker, Placement placement) {
    super(source, ClassTag.apply(BlockStore.Held.class));
    this.source = source;
    this.maker = maker;
    this.placement = placement;
    leases = placement.leases();
  }

  void prepareForJob() {
    leases = placement.leases();
  }

  /** The block cannot be freed until the iterator is read to its end. */
  @Override
  public scala.collection.Iterator<T> compute(Partition partition, TaskContext task) {
    Supplier<T> make =
        () ->
            maker.make(
                partition.index(), CollectionConverters.asJava(source.iterator(partition, task)));
    return leases.take(partition.index(), task).map(lease -> lease.block(make));
  }

  @Override
  public Partition[] getPartitions() {
    return source.partitions();
  }

  @Override
  public Seq<String> getPreferredLocations(Partition partition) {
    return Rdds.seq(placement.preferred(partition.index()));
  }
}
