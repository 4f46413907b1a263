package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sparsetune.Backend;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;

/** Two executor processes on loopback, which this JVM starts. */
@Timeout(300)
class ExecutorLossTest {
  private static List<ProcessHandle> executors() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("java"))
        .toList();
  }

  private static int blocksHeld(JavaSparkContext spark) {
    return spark
        .parallelize(IntStream.range(0, 32).boxed().toList(), 32)
        .map(_ -> BlockStore.size())
        .reduce(Math::max);
  }

  @Test
  void aSolveOutlivesAnExecutorAndGivesTheSameBits(@TempDir Path folder) throws Exception {
    CsrMatrix matrix = Generators.generate("gen:poisson3d:12");
    Path file = folder.resolve("a.mtx");
    MatrixFiles.write(file, matrix);
    Options exact = Options.defaults().reproducible(true);
    double[] b = new SplittableRandom(1).doubles(matrix.rows()).toArray();
    double[][] x = new double[2][b.length];
    try (Plan plan = Plan.tune(matrix, exact)) {
      Solver.cg(plan).solve(b, x[0]).orThrow();
    }

    // Spark's launcher starts executors only from something that looks like an installation.
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    SparkConf settings =
        new SparkConf()
            .setMaster("local-cluster[2,1,600]")
            .setAppName("test")
            .set("spark.ui.enabled", "false")
            .set("spark.executor.memory", "600m")
            .set("spark.scheduler.minRegisteredResourcesRatio", "1")
            .set("spark.cores.max", "2")
            .set("spark.shuffle.io.maxRetries", "0")
            .set(
                "spark.executor.extraJavaOptions",
                "-XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED")
            .set("spark.executor.extraClassPath", System.getProperty("java.class.path"));
    try (JavaSparkContext spark = new JavaSparkContext(settings)) {
      SparkMatrix distributed =
          SparkMatrix.loader().blocks(4).options(exact).read(spark, file.toString());
      assertThat(executors()).hasSize(2);
      ProcessHandle victim = executors().getFirst();
      SolveResult result =
          Solver.cg(distributed)
              .listener((iteration, _) -> iteration != 5 || victim.destroyForcibly())
              .solve(b, x[1]);
      assertThat(result.converged()).isTrue();
      assertThat(victim.isAlive()).isFalse();
      assertThat(x[1]).isEqualTo(x[0]);
      assertThat(distributed.blocks()).allMatch(block -> block.backend() == Backend.NATIVE);

      assertThat(blocksHeld(spark)).isPositive();
      distributed.close();
      assertThat(blocksHeld(spark)).isZero();
      assertThatThrownBy(() -> distributed.multiply(b, x[1])).hasMessage("the matrix is closed");
    }
  }
}
