package org.sparsetune.spark.internal.cluster;

import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * The driver's knowledge of where the copies of some blocks are.
 *
 * <p>Spark drops an RDD from its cache only as a whole. So once a block may have left a copy
 * behind, the next job takes out new leases, and then all the older ones are dropped. That frees
 * just the copies that the job did not use.
 */
final class Placement extends SparkListener {
  private final SparkContext spark;
  private final UUID family = UUID.randomUUID();
  private final Map<String, String> hosts = new ConcurrentHashMap<>();
  private final AtomicReferenceArray<@Nullable String> executors;
  private final Deque<LeaseRdd> leases = new ConcurrentLinkedDeque<>();
  private final AtomicBoolean mayHaveCopies = new AtomicBoolean();

  Placement(SparkContext spark, int blocks) {
    this.spark = spark;
    executors = new AtomicReferenceArray<>(blocks);
    leases.add(new LeaseRdd(spark, family, blocks));
    spark.addSparkListener(this);
  }

  /** A task that is tried again, or raced, may leave a copy that no answer tells of. */
  @Override
  public void onTaskStart(SparkListenerTaskStart start) {
    hosts.put(start.taskInfo().executorId(), start.taskInfo().host());
    if (start.taskInfo().attemptNumber() > 0 || start.stageAttemptId() > 0) {
      suspectCopies();
    }
  }

  void suspectCopies() {
    mayHaveCopies.set(true);
  }

  /** Returns the executor that last ran a block, if any, as the scheduler names places. */
  List<String> preferred(int block) {
    return Stream.ofNullable(executors.get(block))
        .map(executor -> "executor_" + hosts.getOrDefault(executor, "localhost") + "_" + executor)
        .toList();
  }

  /** Starts a new generation of leases if that could free a copy. */
  void renewIfSuspect() {
    if (mayHaveCopies.getAndSet(false)) {
      leases.add(new LeaseRdd(spark, family, executors.length()));
    }
  }

  /**
   * Returns the leases for a job. A program may have emptied Spark's whole cache since the last.
   */
  LeaseRdd leases() {
    LeaseRdd newest = leases.getLast();
    if (!newest.getStorageLevel().useMemory()) {
      newest.persist(StorageLevel.MEMORY_ONLY());
    }
    return newest;
  }

  /** Hears where a job ran each block, and returns whether any has moved. */
  boolean follow(List<JobRdd.Answer> answers) {
    while (leases.size() > 1) {
      leases.removeFirst().unpersist(false);
    }
    boolean hasMoved = false;
    for (int block = 0; block < answers.size(); block++) {
      String executor = answers.get(block).executor();
      hasMoved |= !executor.equals(executors.getAndSet(block, executor));
    }
    return hasMoved;
  }

  /** Frees all copies. */
  void release() {
    if (!spark.isStopped()) {
      spark.removeSparkListener(this);
      leases.forEach(generation -> generation.unpersist(true));
    }
  }
}
