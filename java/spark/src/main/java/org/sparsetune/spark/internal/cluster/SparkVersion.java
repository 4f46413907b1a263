package org.sparsetune.spark.internal.cluster;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Older versions of Spark fail deep inside Hadoop on JDK 25, so they are refused by name. */
public final class SparkVersion {
  private static final int[] OLDEST = {4, 2};

  private SparkVersion() {}

  public static void check() {
    check(org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  public static void check(String version) {
    int[] numbers =
        Pattern.compile("\\d{1,9}")
            .matcher(version)
            .results()
            .mapToInt(number -> Integer.parseInt(number.group()))
            .toArray();
    if (numbers.length > 0 && Arrays.compare(numbers, OLDEST) < 0) {
      throw new UnsupportedOperationException(
          "sparsetune needs JDK 25, on which only Spark 4.2 or later runs, but this is Spark "
              + version);
    }
  }
}
