package org.sparsetune.spark;

import java.io.Writer;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.layout.PatternLayout;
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

  /** Has Spark write its log, as it does by default, while some work runs. */
  static void logging(Writer log, Runnable work) {
    var root = (Logger) LogManager.getRootLogger();
    Appender appender =
        WriterAppender.newBuilder()
            .setName("test")
            .setTarget(log)
            .setLayout(PatternLayout.newBuilder().withPattern("%p %m%n").build())
            .build();
    appender.start();
    root.addAppender(appender);
    Configurator.setRootLevel(Level.INFO);
    try {
      work.run();
    } finally {
      Configurator.setRootLevel(Level.OFF);
      root.removeAppender(appender);
    }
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
