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

/**
 * Times ten singular triplets of a tall matrix beside MLlib's {@code computeSVD}. Both start from
 * the same cached {@link RowMatrix}, so our time includes loading it. Neither computes the left
 * vectors, which both leave to a later job.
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
    Stopwatch watch = new Stopwatch(spark);
    double[] values;
    Stopwatch.Lap loading;
    Stopwatch.Lap search;
    try (TallMatrix tall = SparkMatrix.loader().tall(matrix)) {
      loading = watch.lap();
      values = tall.svd(TRIPLETS, settings -> settings.tolerance(TOLERANCE)).orThrow().values();
      search = watch.lap();
      System.out.printf(
          "%s: %d nonzeros%n  sparsetune: loading %s, the search %s%n",
          this, tall.nonzeros(), loading, search);
    }
    if (hasBaseline) {
      watch.lap();
      // The public method asks for 1e-10, and picks this mode for a few values of many columns.
      double[] theirs =
          matrix.computeSVD(TRIPLETS, false, 1e-9, 300, TOLERANCE, "auto").s().toArray();
      Stopwatch.Lap lap = watch.lap();
      if (!IntStream.range(0, TRIPLETS).allMatch(k -> Math.abs(theirs[k] / values[k] - 1) < 1e-7)) {
        throw new IllegalStateException("MLlib finds other values");
      }
      System.out.printf(
          Locale.ROOT,
          "  MLlib: %s, which is %.1fx our time, and %.1fx that of our search%n",
          lap,
          lap.seconds() / loading.plus(search).seconds(),
          lap.seconds() / search.seconds());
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
