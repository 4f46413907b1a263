package org.sparsetune.spark;

import java.io.Serializable;
import org.apache.spark.SparkConf;
import org.sparsetune.Backend;
import org.sparsetune.Options;
import org.sparsetune.Selector;

/** The part of {@link Options} that travels to the executors. */
record Tuning(Backend backend, boolean reproducible, long expectedCalls, Selector selector)
    implements Serializable {
  static Tuning of(Options options) {
    return new Tuning(
        options.backend(), options.reproducible(), options.expectedCalls(), options.selector());
  }

  /** Returns the cores that Spark gives a task, counting a part of one as one. */
  static double taskCores(SparkConf settings) {
    return Math.max(1, settings.getDouble("spark.task.cpus", 1));
  }

  Options with(SparkConf executor) {
    return Options.defaults()
        .backend(backend)
        .reproducible(reproducible)
        .expectedCalls(expectedCalls)
        .selector(selector)
        .threads((int) Math.round(taskCores(executor)));
  }
}
