package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.linalg.distributed.CoordinateMatrix;
import org.apache.spark.mllib.linalg.distributed.MatrixEntry;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.io.MatrixFormatException;
import org.sparsetune.solver.Solver;
import org.sparsetune.solver.TruncatedSvd;
import org.sparsetune.spark.internal.cluster.BlockStore;
import org.sparsetune.spark.internal.cluster.SparkVersion;

@Timeout(180)
class SparkMatrixTest {
  private static final Options EXACT = Options.defaults().reproducible(true);
  private final JavaSparkContext spark = Sparks.context();

  @TempDir Path folder;

  private static void assertSameProducts(SparkMatrix distributed, CsrMatrix matrix) {
    try (distributed;
        Plan plan = Plan.tune(matrix, EXACT)) {
      double[] x = new SplittableRandom(1).doubles(matrix.cols()).toArray();
      double[][] y = new double[2][matrix.rows()];
      double[][] back = new double[2][matrix.cols()];
      plan.multiply(x, y[0]);
      distributed.multiply(x, y[1]);
      plan.multiplyTransposed(y[0], back[0]);
      distributed.multiplyTransposed(y[0], back[1]);
      assertThat(y[1]).isEqualTo(y[0]);
      assertThat(back[1]).containsExactly(back[0], within(1e-9));
      assertThat(distributed.diagonal()).isEqualTo(matrix.diagonal());
      assertThat(distributed.nonzeros()).isEqualTo(matrix.nonzeros());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gen:rmat:10, a.mtx, 7",
    "gen:circuit:3000, a.mtx.gz, 2",
    "gen:poisson3d:1, a.mtx, 5"
  })
  void filesGiveTheBitsOfOneMachine(String generator, String name, int blocks) throws IOException {
    CsrMatrix matrix = Generators.generate(generator);
    MatrixFiles.write(folder.resolve(name), matrix);
    assertSameProducts(
        SparkMatrix.loader()
            .blocks(blocks)
            .options(EXACT)
            .read(spark, folder.resolve(name).toString()),
        matrix);
  }

  @Test
  void framesAndMllibMatricesGiveTheSame() {
    CsrMatrix matrix = CsrMatrix.builder(4, 6).add(3, 0, 2).add(0, 4, 1.5).add(2, 2, -1).build();
    SparkLoader loader = SparkMatrix.loader().options(EXACT);
    CoordinateMatrix entries =
        new CoordinateMatrix(
            spark
                .parallelize(
                    List.of(
                        new MatrixEntry(3, 0, 2),
                        new MatrixEntry(0, 4, 1),
                        new MatrixEntry(2, 2, -1),
                        new MatrixEntry(0, 4, 0.5)))
                .rdd(),
            4,
            6);
    assertSameProducts(loader.from(entries), matrix);
    assertSameProducts(
        loader.from(
            new CoordinateMatrix(
                    entries
                        .entries()
                        .toJavaRDD()
                        .filter(e -> e.j() != 4)
                        .union(spark.parallelize(List.of(new MatrixEntry(0, 4, 1.5))))
                        .rdd(),
                    4,
                    6)
                .toIndexedRowMatrix()),
        matrix);

    SparkSession session = Sparks.session();
    String parquet = folder.resolve("a.parquet").toString();
    session
        .sql("values (2.0, 0, 3), (1.5, 4, 0), (-1.0, 2, 2)")
        .toDF("Value", "Col", "Row")
        .write()
        .parquet(parquet);
    Dataset<Row> frame = session.read().parquet(parquet);
    assertSameProducts(loader.from(frame, 4, 6), matrix);
    try (SparkMatrix least = loader.from(frame)) {
      assertThat(List.of(least.rows(), least.cols())).containsExactly(4, 5);
    }
    assertThatThrownBy(() -> loader.from(frame, 3, 6))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("(3, 0) is outside");
    assertThatThrownBy(() -> loader.from(frame.drop("Row")))
        .hasMessageContaining("row, column and value");
    assertThatThrownBy(() -> loader.from(frame, 3_000_000_000L, 6))
        .hasMessageContaining("vectors have up to");
    assertThatThrownBy(() -> loader.from(frame, 2_000_000, 6))
        .hasMessageContaining("spark.driver.maxResultSize");
  }

  @Test
  void blocksAreBalancedGetOnlyTheirColumnsAndAreFreed() {
    try (SparkMatrix mesh = SparkMatrix.loader().blocks(4).generate(spark, "gen:poisson3d:20");
        SparkMatrix skewed = SparkMatrix.loader().blocks(4).generate(spark, "gen:rmat:13")) {
      // Its own rows, and a plane of the cube on each side.
      assertThat(mesh.blocks().get(1).columnsRead())
          .isEqualTo(mesh.blocks().get(1).rows() + 2 * 400);
      assertThat(skewed.blocks())
          .hasSize(4)
          .allMatch(block -> Math.abs(4.0 * block.nonzeros() / skewed.nonzeros() - 1) < 0.1);
      assertThat(BlockStore.size()).isEqualTo(8);
    }
    assertThat(BlockStore.size()).isZero();
  }

  @Test
  void severalVectorsTakeOneJobUnlessTheyWouldPassTheDriversLimit() {
    CsrMatrix matrix = Generators.generate("gen:random:20000");
    try (SparkMatrix a = SparkMatrix.loader().blocks(3).generate(spark, "gen:random:20000")) {
      double[][] x = new double[60][];
      double[][] y = new double[x.length][a.rows()];
      Arrays.setAll(x, v -> Matrices.random(a.cols(), v));
      assertThat(Sparks.jobs(() -> a.multiply(Arrays.copyOf(x, 5), Arrays.copyOf(y, 5)))).isOne();
      assertThat(y[4]).containsExactly(Matrices.times(matrix, x[4]), within(1e-12));
      assertThat(Sparks.jobs(() -> a.multiplyTransposed(Arrays.copyOf(x, 5), Arrays.copyOf(y, 5))))
          .isOne();
      assertThat(y[4]).containsExactly(Matrices.times(matrix.transpose(), x[4]), within(1e-12));
      assertThat(Sparks.jobs(() -> a.multiply(x, y))).isBetween(2, 6);
      assertThat(y[59]).containsExactly(Matrices.times(matrix, x[59]), within(1e-12));
      assertThatThrownBy(() -> a.multiply(x, new double[1][])).hasMessageContaining("y holds 1");
    }
  }

  @Test
  void aTruncatedSvdRunsOnIt() {
    CsrMatrix matrix = CsrMatrix.builder(40, 30).add(3, 0, 2).add(20, 4, -7).add(39, 29, 5).build();
    try (SparkMatrix a = SparkMatrix.loader().from(Matrices.distributed(spark, matrix))) {
      assertThat(TruncatedSvd.of(a).largest(2).orThrow().values())
          .containsExactly(new double[] {7, 5}, within(1e-9));
    }
  }

  @Test
  void theCoresLeastSquaresGivesItsVerdictsOnIt() {
    double[][] stamps = new double[10][];
    Arrays.setAll(stamps, i -> new double[] {1, 1.8e9 + i});
    assertThat(fit(stamps, IntStream.range(20, 30).asDoubleStream().toArray())[1])
        .isCloseTo(1, within(1e-3));
    assertThat(fit(new double[][] {{1e4, 1e4}, {1e4, 1e4}, {1, 0}, {0, 1}}, 1e4, 3e4, 3, 1))
        .containsExactly(new double[] {2, 0}, within(2e-3));
    assertThat(fit(new double[][] {{1e8, 1e8}, {1, 0}, {0, 1}}, 2e8, 3, 1))
        .containsExactly(new double[] {2, 0}, within(2e-3));
    assertThat(fit(new double[][] {{1, 1e4}, {1, 1e4}, {1, 1e4}}, 1, 1, 1))
        .containsExactly(new double[] {1e-8, 1e-4}, within(1e-7));
  }

  private double[] fit(double[][] dense, double... b) {
    CsrMatrix.Builder matrix = CsrMatrix.builder(dense.length, 2);
    IntStream.range(0, dense.length)
        .forEach(i -> matrix.add(i, 0, dense[i][0]).add(i, 1, dense[i][1]));
    try (SparkMatrix a = SparkMatrix.loader().from(Matrices.distributed(spark, matrix.build()))) {
      double[] x = new double[2];
      Solver.lsqr(a).solve(b, x).orThrow();
      return x;
    }
  }

  @Test
  void aHugeColumnHidesNoValueFromATruncatedSvd() {
    CsrMatrix.Builder matrix = CsrMatrix.builder(1400, 401);
    IntStream.range(0, 1400)
        .forEach(i -> matrix.add(i, Math.max(0, i - 999), i < 1000 ? 1.7e12 : (i - 899) / 100.0));
    try (SparkMatrix a = SparkMatrix.loader().from(Matrices.distributed(spark, matrix.build()))) {
      double[] values = TruncatedSvd.of(a).tolerance(1e-4).largest(4).orThrow().values();
      assertThat(Arrays.copyOfRange(values, 1, 4))
          .containsExactly(new double[] {5, 4.99, 4.98}, within(1e-3));
    }
  }

  @Test
  void loadsGoOnBesideAJobThatCachesThousandsOfPartitions() throws Exception {
    JavaRDD<Integer> cached = spark.parallelize(List.of(0), 3000).cache();
    JavaFutureAction<Long> other = cached.coalesce(1).countAsync();
    do {
      try (SparkMatrix a = SparkMatrix.loader().generate(spark, "gen:poisson3d:2")) {
        assertThat(a.diagonal()).containsOnly(6);
      }
    } while (!other.isDone());
    assertThat(other.get()).isOne();
    cached.unpersist(true);
  }

  @Test
  void blocksComeBackIfAProgramEmptiesSparksCache() {
    try (SparkMatrix a = SparkMatrix.loader().generate(spark, "gen:poisson3d:3")) {
      spark.getPersistentRDDs().values().forEach(cached -> cached.unpersist(true));
      assertThat(BlockStore.size()).isZero();
      assertThat(a.diagonal()).containsOnly(6);
    }
    assertThat(BlockStore.size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"3.5.6, false", "4.1.1, false", "4.2.0-preview1, true", "4.10.0, true", "5.0, true"})
  void aSparkThatCannotRunOnThisJdkIsNamed(String version, boolean runs) {
    Throwable thrown = catchThrowable(() -> SparkVersion.check(version));
    if (runs) {
      assertThat(thrown).isNull();
    } else {
      assertThat(thrown).hasMessageContainingAll("Spark 4.2 or later", version);
    }
  }

  @Test
  void aBadFileIsNamedWithItsLine() throws IOException {
    String text =
        "\uFEFF%%MatrixMarket matrix coordinate real symmetric\r\n9 9 9\r\n"
            + "2 1 1\r\n".repeat(8);
    Path file = folder.resolve("bad.mtx");
    for (String[] ending :
        new String[][] {
          {"1 10 1", "bad.mtx line 11: column '10'"},
          {"", "announces 9 entries, but the file has 8"}
        }) {
      Files.writeString(file, text + ending[0]);
      assertThatThrownBy(() -> SparkMatrix.loader().read(spark, file.toString()))
          .isInstanceOf(MatrixFormatException.class)
          .hasMessageContaining(ending[1]);
    }
  }
}
