package org.sparsetune.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function2;
import scala.Tuple2;

/**
 * The driver's handle on the tuned blocks: it runs jobs on them, follows where they are, and frees
 * them.
 */
final class Blocks {
  /** The scheduler takes a location as a wish, so a busy executor may be missed. */
  private static final int RELEASE_ATTEMPTS = 3;

  private final BlockRdd rdd;
  private final Set<String> holders = ConcurrentHashMap.newKeySet();

  Blocks(BlockRdd rdd) {
    this.rdd = rdd;
  }

  SparkContext spark() {
    return rdd.context();
  }

  /** Returns each block's answer, in order. */
  <T> List<T> ask(Function2<Integer, TunedBlock, T> question) {
    List<Tuple2<String, T>> answers =
        rdd.toJavaRDD()
            .map(
                block ->
                    new Tuple2<>(
                        PlacedRdd.here(), question.call(TaskContext.getPartitionId(), block)))
            .collect();
    for (int block = 0; block < answers.size(); block++) {
      rdd.place(block, answers.get(block)._1());
      holders.add(answers.get(block)._1());
    }
    return answers.stream().map(Tuple2::_2).toList();
  }

  void release() {
    BlockStore.release(rdd.matrix); // in local mode, this JVM is the executor
    for (int attempt = 0;
        attempt < RELEASE_ATTEMPTS
            && !spark().isLocal()
            && !spark().isStopped()
            && (attempt == 0 || !holders.isEmpty());
        attempt++) {
      // The tasks with no place find blocks of jobs that failed, and so never said where they were.
      List<String> places = new ArrayList<>(holders);
      places.addAll(Collections.nCopies(spark().defaultParallelism(), ""));
      new Release(spark(), places, rdd.matrix).toJavaRDD().collect().forEach(holders::remove);
    }
  }

  private static final class Release extends PlacedRdd<String> {
    private static final long serialVersionUID = 1;

    private final UUID matrix;

    Release(SparkContext spark, List<String> places, UUID matrix) {
      super(spark, List.of(), places, String.class);
      this.matrix = matrix;
    }

    @Override
    String element(int partition, TaskContext task) {
      BlockStore.release(matrix);
      return here();
    }
  }
}
