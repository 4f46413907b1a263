package org.sparsetune.spark.internal.cluster;

import org.apache.spark.SparkConf;

/** Vectors lie on the driver, which bounds them. */
public final class Limits {
  private static final long LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** An operand or an answer is one array of bytes. */
  public static final int MAX_PER_BLOCK = 250_000_000;

  /** A solver's own, and the copies on their way to and from the executors. */
  private static final int DRIVER_VECTORS = 10;

  /** What the driver's heap must hold at once of a job that can be split. */
  private static final int HEAP_SHARES = 8;

  private static final String RESULT_LIMIT = "spark.driver.maxResultSize";

  private final long resultBytes;

  public Limits(SparkConf settings) {
    long limit = settings.getSizeAsBytes(RESULT_LIMIT, "1g");
    resultBytes = limit > 0 ? limit : Long.MAX_VALUE;
  }

  public static void checkShape(long rows, long cols) {
    if (rows < 0 || cols < 0 || Math.max(rows, cols) > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "a matrix cannot be %d x %d: vectors have up to %d entries"
              .formatted(rows, cols, LONGEST_ARRAY));
    }
  }

  public static void checkVectors(long entries) {
    checkHeap("vectors of " + entries + " entries need", entries * Double.BYTES * DRIVER_VECTORS);
  }

  public static void checkHeap(String whatNeeds, long bytes) {
    if (bytes > Runtime.getRuntime().maxMemory()) {
      throw new IllegalArgumentException(
          "%s a driver heap of %d MiB; raise spark.driver.memory, or -Xmx"
              .formatted(whatNeeds, Math.ceilDiv(bytes, 1 << 20)));
    }
  }

  /** Refuses a job that cannot be split, and would return so many bytes. */
  public void checkResult(String job, long bytes) {
    if (withFraming(bytes) > resultBytes) {
      throw new IllegalArgumentException(
          "%s returns %d MiB to the driver; raise %s to that"
              .formatted(job, Math.ceilDiv(withFraming(bytes), 1 << 20), RESULT_LIMIT));
    }
  }

  /** Returns how many items of this size one job may carry, which is at least one. */
  public int perJob(long itemBytes) {
    // Each task also returns some kilobytes of Spark's own.
    long room = Math.min(resultBytes / 4 * 3, Runtime.getRuntime().maxMemory() / HEAP_SHARES);
    long most = Math.min(room, (long) MAX_PER_BLOCK * Double.BYTES);
    return Math.clamp(most / Math.max(1, itemBytes), 1, Integer.MAX_VALUE);
  }

  private static long withFraming(long bytes) {
    return bytes / 100 * 101;
  }
}
