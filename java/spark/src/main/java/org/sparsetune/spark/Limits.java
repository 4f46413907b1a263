package org.sparsetune.spark;

import org.apache.spark.SparkContext;

/** Vectors lie on the driver, which bounds them. */
final class Limits {
  private static final long LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** Spark holds a task's result in one buffer. */
  static final int MOST_PER_BLOCK = 250_000_000;

  /** A solver's own, and the copies on their way to and from the executors. */
  private static final int DRIVER_VECTORS = 10;

  private static final String RESULT_LIMIT = "spark.driver.maxResultSize";

  private Limits() {}

  static void checkShape(SparkContext spark, long rows, long cols) {
    long longest = Math.max(rows, cols);
    if (rows < 0 || cols < 0 || longest > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "a matrix cannot be "
              + rows
              + " x "
              + cols
              + ": vectors have up to "
              + LONGEST_ARRAY
              + " entries");
    }
    long needed = longest * Double.BYTES * DRIVER_VECTORS;
    if (needed > Runtime.getRuntime().maxMemory()) {
      throw new IllegalArgumentException(
          "vectors of "
              + longest
              + " entries need a driver heap of "
              + Math.ceilDiv(needed, 1 << 20)
              + " MiB; raise spark.driver.memory, or -Xmx");
    }
    checkResult(spark, rows);
  }

  static void checkResult(SparkContext spark, long entries) {
    long limit = spark.getConf().getSizeAsBytes(RESULT_LIMIT, "1g");
    // Serialising adds about a byte in 200.
    long needed = entries * Double.BYTES / 100 * 101;
    if (limit > 0 && needed > limit) {
      throw new IllegalArgumentException(
          "a multiply returns "
              + Math.ceilDiv(needed, 1 << 20)
              + " MiB to the driver; raise "
              + RESULT_LIMIT
              + " to that");
    }
  }
}
