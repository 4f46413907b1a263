package org.sparsetune.spark;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** An RDD with one element in each partition, which asks the scheduler for a certain executor. */
abstract class PlacedRdd<T> extends RDD<T> {
  private static final long serialVersionUID = 1;

  /** Only the driver has them. An empty one means anywhere. */
  private final transient AtomicReferenceArray<String> places;

  private record Numbered(int index) implements Partition {}

  PlacedRdd(SparkContext spark, List<Dependency<?>> parents, List<String> places, Class<T> type) {
    super(spark, CollectionConverters.asScala(parents).toSeq(), ClassTag.apply(type));
    this.places = new AtomicReferenceArray<>(places.toArray(String[]::new));
  }

  /** Returns the executor that this runs on, as the scheduler names locations. */
  static String here() {
    return "executor_"
        + SparkEnv.get().blockManager().blockManagerId().host()
        + "_"
        + SparkEnv.get().executorId();
  }

  final void place(int partition, String executor) {
    places.set(partition, executor);
  }

  abstract T element(int partition, TaskContext task);

  @Override
  public final scala.collection.Iterator<T> compute(Partition partition, TaskContext task) {
    return CollectionConverters.asScala(List.of(element(partition.index(), task)).iterator());
  }

  @Override
  public final Partition[] getPartitions() {
    return IntStream.range(0, places.length()).mapToObj(Numbered::new).toArray(Partition[]::new);
  }

  @Override
  public final Seq<String> getPreferredLocations(Partition partition) {
    return CollectionConverters.asScala(
            Stream.of(places.get(partition.index())).filter(place -> !place.isEmpty()).toList())
        .toSeq();
  }
}
