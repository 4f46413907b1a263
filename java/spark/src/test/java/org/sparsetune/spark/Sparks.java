package org.sparsetune.spark;

import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.jspecify.annotations.Nullable;

/** The one context that a JVM may have. Tests that need no executor processes share it. */
final class Sparks {
  private static @Nullable SparkSession local;

  private Sparks() {}

  static SparkConf settings() {
    return new SparkConf()
        .setAppName("test")
        .set("spark.ui.enabled", "false")
        .set("spark.sql.shuffle.partitions", "3")
        .set("spark.sql.warehouse.dir", "target/spark-warehouse");
  }

  static SparkSession session() {
    if (local == null) {
      local =
          SparkSession.builder()
              .config(settings().setMaster("local[2]").set("spark.driver.maxResultSize", "8m"))
              .getOrCreate();
    }
    return local;
  }

  static JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(session().sparkContext());
  }

  static void stop() {
    if (local != null) {
      local.stop();
      local = null;
    }
  }

  /** Returns how many jobs some work takes. */
  static int jobs(Runnable work) {
    int before = context().sc().dagScheduler().numTotalJobs();
    work.run();
    return context().sc().dagScheduler().numTotalJobs() - before;
  }

  /** Returns a frame of two columns as a map. */
  @SuppressWarnings("unchecked") // a wrong type fails the test
  static <V> Map<Object, V> byId(Dataset<Row> frame) {
    boolean hasArrays = frame.schema().fields()[1].dataType() instanceof ArrayType;
    return frame.collectAsList().stream()
        .collect(
            Collectors.toMap(
                row -> row.get(0), row -> (V) (hasArrays ? row.getList(1) : row.get(1))));
  }
}
