package org.sparsetune.spark.internal.cluster;

import java.io.Serializable;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.Selector;

/** The part of {@link Options} that travels to the executors. */
public record Tuning(Backend backend, boolean reproducible, long expectedCalls, Selector selector)
    implements Serializable {
  public static Tuning of(Options options) {
    return new Tuning(
        options.backend(), options.reproducible(), options.expectedCalls(), options.selector());
  }

  /** Returns the cores that Spark gives a task, counting a part of one as one. */
  private static double taskCores(SparkConf settings) {
    return Math.max(1, settings.getDouble("spark.task.cpus", 1));
  }

  /** Returns how many tasks can run at once. */
  public static int slots(SparkContext spark) {
    return Math.max(1, (int) (spark.defaultParallelism() / taskCores(spark.getConf())));
  }

  public Options onExecutor() {
    return options().threads((int) Math.round(taskCores(SparkEnv.get().conf())));
  }

  public Options options() {
    return Options.defaults()
        .backend(backend)
        .reproducible(reproducible)
        .expectedCalls(expectedCalls)
        .selector(selector);
  }
}
