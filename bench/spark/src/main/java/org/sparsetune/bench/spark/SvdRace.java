package org.sparsetune.bench.spark;

import java.io.Serializable;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.linalg.Vector;
import org.apache.spark.mllib.linalg.Vectors;
import org.apache.spark.mllib.linalg.distributed.RowMatrix;
import org.sparsetune.spark.SparkMatrix;
import org.sparsetune.spark.TallMatrix;
import org.sparsetune.spark.TallSvd;

/**
 * Times ten singular triplets of a tall matrix beside MLlib's {@code computeSVD}. Both start from
 * the same cached {@link RowMatrix}, so our time includes loading it. Neither computes the left
 * vectors, which both leave to a later job. Ours runs before MLlib and again after it.
 *
 * @param kind {@code uniform} has its entries anywhere. In {@code topics} each row draws on one of
 *     100 topics of falling weight, each with its own popular columns, as texts and ratings do.
 */
record SvdRace(String kind, int rows, int cols, int perRow) implements Serializable {
  private static final int TRIPLETS = 10;
  private static final int TOPICS = 100;
  private static final double TOLERANCE = 1e-8;

  static SvdRace parse(String name) {
    if (!name.matches("(uniform|topics)(:[1-9]\\d{0,8}){3}")) {
      throw new IllegalArgumentException(
          "expected uniform:ROWS:COLUMNS:PER_ROW or the same with topics, but found " + name);
    }
    String[] parts = name.split(":", -1);
    return new SvdRace(
        parts[0],
        Integer.parseInt(parts[1]),
        Integer.parseInt(parts[2]),
        Integer.parseInt(parts[3]));
  }

  void run(JavaSparkContext spark, boolean hasBaseline) {
    JavaRDD<Vector> cached =
        spark
            .sc()
            .range(0, rows, 1, spark.defaultParallelism())
            .toJavaRDD()
            .map(i -> row((Long) i))
            .cache();
    RowMatrix matrix = new RowMatrix(cached.rdd(), cached.count(), cols);
    System.out.println(this);
    double[] values = new double[TRIPLETS];
    double first = ours(spark, matrix, values);
    if (hasBaseline) {
      Stopwatch watch = new Stopwatch(spark);
      // The public method is this one with a tolerance of 1e-10.
      double[] theirs =
          matrix.computeSVD(TRIPLETS, false, 1e-9, 300, TOLERANCE, "auto").s().toArray();
      Stopwatch.Lap lap = watch.lap();
      if (!IntStream.range(0, TRIPLETS).allMatch(k -> Math.abs(theirs[k] / values[k] - 1) < 1e-7)) {
        throw new IllegalStateException("MLlib finds other values");
      }
      System.out.printf("  MLlib: %s%n", lap);
      double second = ours(spark, matrix, values);
      System.out.printf(
          Locale.ROOT,
          "  MLlib takes %.1fx the first time and %.1fx the second%n",
          lap.seconds() / first,
          lap.seconds() / second);
    }
  }

  /** Sets the values, and returns the seconds. */
  private static double ours(JavaSparkContext spark, RowMatrix matrix, double[] values) {
    Stopwatch watch = new Stopwatch(spark);
    try (TallMatrix tall = SparkMatrix.loader().tall(matrix)) {
      Stopwatch.Lap loading = watch.lap();
      TallSvd svd = tall.svd(TRIPLETS, settings -> settings.tolerance(TOLERANCE)).orThrow();
      Stopwatch.Lap whole = loading.plus(watch.lap());
      System.arraycopy(svd.values(), 0, values, 0, TRIPLETS);
      System.out.printf("  sparsetune: %s, of which loading %s%n", whole, loading);
      return whole.seconds();
    }
  }

  private Vector row(long number) {
    SplittableRandom random = new SplittableRandom(number);
    int shift = skewed(random, TOPICS) * (cols / TOPICS);
    int[] columns =
        IntStream.generate(
                () ->
                    kind.equals("topics")
                        ? (shift + skewed(random, cols)) % cols
                        : random.nextInt(cols))
            .distinct()
            .limit(Math.min(perRow, cols))
            .sorted()
            .toArray();
    return Vectors.sparse(cols, columns, random.doubles(columns.length).toArray());
  }

  /** Returns k with a chance of about 1 / (k + 1), as in Zipf's law. */
  private static int skewed(SplittableRandom random, int bound) {
    return (int) Math.pow(bound + 1, random.nextDouble()) - 1;
  }
}
