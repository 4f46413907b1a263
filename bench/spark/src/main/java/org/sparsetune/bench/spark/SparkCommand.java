package org.sparsetune.bench.spark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.sparsetune.spark.SparkMatrix;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code bench/run spark} command. */
@Command(
    name = "bench/run spark",
    description =
        "Times a multiply, a solve or an SVD on Spark beside a baseline, or counts bytes.",
    mixinStandardHelpOptions = true)
public final class SparkCommand implements Callable<Integer> {
  private static final long SECONDS_EACH = 10;
  private static final int LEAST_CALLS = 3;

  /** A heap that grows would charge the first contender for its fresh pages. */
  private static final String EXECUTOR_OPTIONS =
      "--enable-native-access=ALL-UNNAMED -Xms3g -XX:+AlwaysPreTouch -XX:+UseTransparentHugePages";

  @Option(
      names = "--traffic",
      description = "Count loopback bytes between the driver and two executor processes.")
  private boolean traffic;

  @Option(
      names = "--solve",
      description = "Time CG with multigrid and with Jacobi, on two executor processes.")
  private boolean solve;

  @Option(
      names = "--svd",
      description = "Time ten singular triplets beside MLlib's, on two executor processes.")
  private boolean svd;

  @Option(names = "--no-baseline", description = "For --solve and --svd: leave the baseline out.")
  private boolean skipsBaseline;

  @Option(
      names = "--blocks",
      split = ",",
      paramLabel = "N",
      description = "For --traffic (default: 2,10,100) and --solve (default: 2).")
  private @Nullable List<Integer> blockCounts;

  @Parameters(
      paramLabel = "MATRIX",
      arity = "1..*",
      description =
          "A generator; for --solve also a file; for --svd, topics:ROWS:COLUMNS:PER_ROW or the same with uniform.")
  private List<String> generators = List.of();

  private SparkCommand() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new SparkCommand()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    SparkConf settings =
        SparkMatrix.suit(new SparkConf())
            .setAppName("bench")
            .setMaster("local[*]")
            .set("spark.ui.enabled", "false");
    if (traffic || solve || svd) {
      // Spark's launcher starts executors only from something that looks like an installation.
      Path home = Path.of(System.getenv("SPARK_HOME"));
      Files.createDirectories(home.resolve("jars"));
      settings
          .setMaster("local-cluster[2,1,3072]")
          .set("spark.executor.memory", "3g")
          .set("spark.cores.max", "2")
          .set("spark.scheduler.minRegisteredResourcesRatio", "1")
          .set("spark.executor.extraJavaOptions", EXECUTOR_OPTIONS)
          .set("spark.executor.extraClassPath", System.getProperty("java.class.path"));
    }
    for (String generator : generators) {
      try (JavaSparkContext spark = new JavaSparkContext(settings)) {
        if (traffic) {
          countBytes(spark, generator);
        } else if (svd) {
          SvdRace.parse(generator).run(spark, !skipsBaseline);
        } else if (solve) {
          for (int blocks : Objects.requireNonNullElse(blockCounts, List.of(2))) {
            new SolveRace(spark, generator, !skipsBaseline).run(blocks);
          }
        } else {
          race(spark, generator);
        }
      }
    }
    return 0;
  }

  private void race(JavaSparkContext spark, String generator) {
    try (SparkMatrix matrix = SparkMatrix.loader().generate(spark, generator)) {
      double[] x = new SplittableRandom(1).doubles(matrix.cols()).toArray();
      double[] y = new double[matrix.rows()];
      double ours = medianMillis(() -> matrix.multiply(x, y));
      System.out.printf(
          Locale.ROOT,
          "%s: %d rows, %d nonzeros%n  %-40s %8.1f ms%n",
          generator,
          matrix.rows(),
          matrix.nonzeros(),
          "sparsetune",
          ours);
      Mllib peer = new Mllib(spark, generator, matrix.rows(), matrix.cols());
      peer.ways()
          .forEach(
              (name, way) -> {
                UnaryOperator<double[]> multiply = way.get();
                double[] theirs = multiply.apply(x);
                if (!IntStream.range(0, y.length)
                    .allMatch(i -> Math.abs(theirs[i] - y[i]) <= 1e-9 * (1 + Math.abs(y[i])))) {
                  throw new IllegalStateException(name + " gives another product");
                }
                double millis = medianMillis(() -> requireNonNull(multiply.apply(x)));
                System.out.printf(
                    Locale.ROOT, "  %-40s %8.1f ms %6.1fx%n", name, millis, millis / ours);
                peer.tidy();
              });
    }
  }

  /**
   * Returns the median of the later half of the calls, which the JIT compiler has caught up with.
   */
  private static double medianMillis(Runnable multiply) {
    List<Long> nanos = new ArrayList<>();
    for (long begin = System.nanoTime();
        nanos.size() < LEAST_CALLS || System.nanoTime() - begin < SECONDS_EACH * 1_000_000_000; ) {
      long start = System.nanoTime();
      multiply.run();
      nanos.add(System.nanoTime() - start);
    }
    List<Long> later = nanos.stream().skip(nanos.size() / 2).sorted().toList();
    return later.get((later.size() - 1) / 2) * 1e-6;
  }

  private void countBytes(JavaSparkContext spark, String generator) throws IOException {
    for (int blocks : Objects.requireNonNullElse(blockCounts, List.of(2, 10, 100))) {
      try (SparkMatrix matrix = SparkMatrix.loader().blocks(blocks).generate(spark, generator)) {
        double[] x = new SplittableRandom(1).doubles(matrix.cols()).toArray();
        double[] y = new double[matrix.rows()];
        matrix.multiply(x, y);
        long before = loopbackBytes();
        for (int call = 0; call < LEAST_CALLS; call++) {
          matrix.multiply(x, y);
        }
        double measured = (double) (loopbackBytes() - before) / LEAST_CALLS;
        LongSummaryStatistics sizes =
            matrix.blocks().stream().mapToLong(SparkMatrix.Block::nonzeros).summaryStatistics();
        System.out.printf(
            Locale.ROOT,
            "%s, %d rows, %d nonzeros, %d blocks (largest %.2fx the mean): %.1f MB of vectors, %.1f MB on the wire%n",
            generator,
            matrix.rows(),
            sizes.getSum(),
            sizes.getCount(),
            sizes.getMax() / sizes.getAverage(),
            matrix.bytesPerMultiply() * 1e-6,
            measured * 1e-6);
      }
    }
  }

  private static long loopbackBytes() throws IOException {
    return Long.parseLong(
        Files.readString(Path.of("/sys/class/net/lo/statistics/tx_bytes")).strip());
  }
}
