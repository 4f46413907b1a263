package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.mllib.linalg.distributed.CoordinateMatrix;
import org.apache.spark.mllib.linalg.distributed.MatrixEntry;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.io.Generators;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import org.sparsetune.spark.internal.cluster.Packet;

/** Executor processes with speculation on, and with a Kryo buffer of 1 MB in place of 64. */
@Timeout(240)
class ClusterTest {
  private static final Options EXACT = Options.defaults().reproducible(true);

  @TempDir static Path folder;

  @SuppressWarnings("NullAway.Init")
  private static Cluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster =
        new Cluster(
            folder,
            Sparks.settings()
                .set("spark.kryoserializer.buffer.max", "1m")
                .set("spark.locality.wait", "300ms")
                .set("spark.speculation", "true")
                .set("spark.speculation.quantile", "0.5")
                .set("spark.speculation.minTaskRuntime", "1s")
                .set("spark.speculation.efficiency.enabled", "false"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void nothingIsLeftOfTheLastTest() throws InterruptedException {
    cluster.awaitCopies(0);
  }

  private static SparkMatrix mesh() {
    return SparkMatrix.loader()
        .blocks(4)
        .options(EXACT)
        .generate(cluster.spark, "gen:poisson3d:10");
  }

  private static void assertMultiplies(SparkMatrix mesh) {
    double[] x = Matrices.random(mesh.cols(), 1);
    double[] y = new double[x.length];
    mesh.multiply(x, y);
    assertThat(y).isEqualTo(Matrices.times(Generators.generate("gen:poisson3d:10"), x));
  }

  @Test
  void vectorsAndFramesMayBeLargerThanKryosBuffer() {
    int n = 400_000;
    Dataset<Row> reversal =
        SparkSession.builder().getOrCreate().range(n).selectExpr("id", n - 1 + " - id as j");
    try (SparkMatrix a = SparkMatrix.loader().from(MatrixFrame.indices(reversal, "id", "j"))) {
      double[] x = Matrices.random(n, 1);
      double[][] y = new double[2][n];
      a.multiply(x, y[0]);
      a.multiplyTransposed(y[0], y[1]);
      assertThat(y[0][0]).isEqualTo(x[n - 1]);
      assertThat(y[1]).isEqualTo(x);
      assertThat(a.rowIds().toVector(a.rowIds().toFrame("x", x), "row", "x")).isEqualTo(x);
    }
  }

  @Test
  void duplicatesInManyPartitionsGiveTheBitsOfOneMachine() {
    SplittableRandom random = new SplittableRandom(1);
    List<MatrixEntry> entries = new ArrayList<>();
    CsrMatrix.Builder local = CsrMatrix.builder(20, 20);
    for (int k = 0; k < 8000; k++) {
      MatrixEntry entry =
          new MatrixEntry(
              random.nextInt(20), random.nextInt(20), Math.exp(random.nextGaussian(0, 5)));
      entries.add(entry);
      local.add((int) entry.i(), (int) entry.j(), entry.value());
    }
    CoordinateMatrix spread =
        new CoordinateMatrix(cluster.spark.parallelize(entries, 12).rdd(), 20, 20);
    double[] x = Matrices.random(20, 1);
    double[] y = new double[20];
    for (int blocks = 1; blocks <= 3; blocks++) {
      try (SparkMatrix a = SparkMatrix.loader().blocks(blocks).options(EXACT).from(spread)) {
        a.multiply(x, y);
        assertThat(y).isEqualTo(Matrices.times(local.build(), x));
      }
    }
  }

  /** Returns a job that has begun, and that keeps one executor busy until the file is deleted. */
  private static JavaFutureAction<Void> occupy(Path flag) throws InterruptedException {
    String name = flag.toString();
    JavaFutureAction<Void> job =
        cluster
            .spark
            .parallelize(List.of(0), 1)
            .foreachAsync(
                _ -> {
                  Path file = Files.createFile(Path.of(name));
                  Cluster.await(() -> !Files.exists(file));
                });
    Cluster.await(() -> Files.exists(flag));
    return job;
  }

  @Test
  void copiesThatALongTaskLeavesStaleAreFreed() throws Exception {
    Path flag = folder.resolve("busy");
    try (SparkMatrix a = mesh()) {
      cluster.awaitCopies(4);
      JavaFutureAction<Void> other = occupy(flag);
      assertMultiplies(a);
      Files.delete(flag);
      other.get();
      assertMultiplies(a);
      cluster.awaitCopies(4, () -> assertMultiplies(a));
    }
  }

  @Test
  void closingNeedsNoTaskSlot() throws Exception {
    Path flag = folder.resolve("busy");
    SparkMatrix a = mesh();
    JavaFutureAction<Void> other = occupy(flag);
    a.close();
    Files.delete(flag);
    other.get();
    cluster.awaitCopies(0);
    assertThatThrownBy(a::diagonal).hasMessage("the matrix is closed");
  }

  @Test
  void aSpeculativeTaskTakesItsBlockOver() throws InterruptedException {
    try (SparkMatrix a = mesh()) {
      List<Packet> attempts =
          a.handle()
              .blocks()
              .ask(
                  (block, _) -> {
                    int attempt = TaskContext.get().attemptNumber();
                    while (block.firstRow == 0 && attempt == 0 && !Thread.interrupted()) {
                      LockSupport.park();
                    }
                    return Packet.of(new int[] {attempt});
                  });
      assertThat(attempts.getFirst().ints()).containsExactly(1);
      cluster.awaitCopies(4, () -> assertMultiplies(a));
    }
  }

  @Test
  void aKilledExecutorChangesNoBit() throws InterruptedException {
    CoordinateMatrix source =
        Matrices.distributed(
            cluster.spark, Matrices.scattered(Generators.generate("gen:poisson3d:20"), 1));
    try (SparkMatrix a = SparkMatrix.loader().blocks(4).from(source);
        SparkMultigrid multigrid = a.multigrid();
        TallMatrix tall = SparkMatrix.loader().blocks(4).tall(source)) {
      assertThat(multigrid.suits()).isTrue();
      assertThat(a.blocks()).allMatch(block -> block.backend() == Backend.NATIVE);
      double[] b = Matrices.random(a.rows(), 1);
      double[][] x = new double[4][b.length];
      Solver solver = Solver.cg(a).preconditioner(multigrid);
      SolveResult undisturbed = solver.solve(b, x[0]).orThrow();
      tall.gram().multiply(b, x[2]);

      ProcessHandle victim = Cluster.executors().getFirst();
      SolveResult disturbed =
          solver
              .listener((iteration, _) -> iteration != 5 || victim.destroyForcibly())
              .solve(b, x[1]);
      tall.gram().multiply(b, x[3]);
      assertThat(victim.isAlive()).isFalse();
      assertThat(disturbed).isEqualTo(undisturbed);
      assertThat(x[1]).isEqualTo(x[0]);
      assertThat(x[3]).isEqualTo(x[2]);
      cluster.awaitCopies(
          12,
          () -> {
            a.diagonal();
            multigrid.apply(b, x[1]);
            tall.gram().multiply(b, x[3]);
          });
    }
  }
}
