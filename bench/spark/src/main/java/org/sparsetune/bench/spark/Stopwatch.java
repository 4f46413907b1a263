package org.sparsetune.bench.spark;

import java.util.Locale;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/** Measures stretches of a program in seconds and in Spark jobs. */
final class Stopwatch {
  record Lap(double seconds, int jobs) {
    Lap plus(Lap other) {
      return new Lap(seconds + other.seconds, jobs + other.jobs);
    }

    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%.2f s and %d jobs", seconds, jobs);
    }
  }

  private final SparkContext spark;
  private long start;
  private int firstJob;

  Stopwatch(JavaSparkContext spark) {
    this.spark = spark.sc();
    lap();
  }

  /** Returns what has passed since the last call. */
  Lap lap() {
    long now = System.nanoTime();
    int nextJob = spark.dagScheduler().numTotalJobs();
    Lap lap = new Lap((now - start) * 1e-9, nextJob - firstJob);
    start = now;
    firstJob = nextJob;
    return lap;
  }
}
