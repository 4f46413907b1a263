package org.sparsetune.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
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
  interface Maker<S, T> extends Serializable {
    T make(int block, Iterator<S> source);
  }

  final LeaseRdd leases;
  private final RDD<S> source;
  private final Maker<S, T> maker;

  /** Where each block last ran, as the scheduler names places. Only the driver has them. */
  private final transient AtomicReferenceArray<@Nullable String> places;

  BlockRdd(RDD<S> source, Maker<S, T> maker) {
    super(source, ClassTag.apply(BlockStore.Held.class));
    this.source = source;
    this.maker = maker;
    places = new AtomicReferenceArray<>(source.getNumPartitions());
    leases = new LeaseRdd(source.context(), places.length());
  }

  /** Asks the scheduler for this executor from now on, and returns whether that is a change. */
  boolean place(int block, String host, String executor) {
    String place = "executor_" + host + "_" + executor;
    return !place.equals(places.getAndSet(block, place));
  }

  @Override
  public scala.collection.Iterator<T> compute(Partition partition, TaskContext task) {
    return Rdds.only(
        BlockStore.get(
            leases.hold(partition.index(), task),
            () ->
                maker.make(
                    partition.index(),
                    CollectionConverters.asJava(source.iterator(partition, task)))));
  }

  @Override
  public Partition[] getPartitions() {
    return source.partitions();
  }

  @Override
  public Seq<String> getPreferredLocations(Partition partition) {
    return Rdds.seq(Stream.ofNullable(places.get(partition.index())).toList());
  }
}
