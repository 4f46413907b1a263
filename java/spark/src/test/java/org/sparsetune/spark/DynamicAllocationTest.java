package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.Generators;
import org.sparsetune.solver.Solver;

@Timeout(240)
class DynamicAllocationTest {
  private static final int IDLE_SECONDS = 1;

  @Test
  void executorsComeForAMatrixStayWithItAndGoAfterIt(@TempDir Path folder) throws Exception {
    SparkConf settings =
        Sparks.settings()
            .set("spark.kryo.registrationRequired", "true")
            .set("spark.dynamicAllocation.enabled", "true")
            .set("spark.dynamicAllocation.maxExecutors", "1")
            .set("spark.dynamicAllocation.schedulerBacklogTimeout", "1s")
            .set("spark.dynamicAllocation.executorIdleTimeout", IDLE_SECONDS + "s")
            .set("spark.dynamicAllocation.shuffleTracking.enabled", "true")
            .set("spark.dynamicAllocation.shuffleTracking.timeout", IDLE_SECONDS + "s");
    CsrMatrix matrix = Generators.generate("gen:poisson3d:10");
    double[] solution = Matrices.random(matrix.rows(), 1);
    try (Cluster cluster = new Cluster(folder, settings)) {
      assertThat(Cluster.executors()).isEmpty();
      try (SparkMatrix a = SparkMatrix.loader().generate(cluster.spark, "gen:poisson3d:10")) {
        List<ProcessHandle> holders = Cluster.executors();
        Thread.sleep(2500 * IDLE_SECONDS);
        double[] x = new double[solution.length];
        Solver.cg(a)
            .preconditioner(a.multigrid())
            .solve(Matrices.times(matrix, solution), x)
            .orThrow();
        assertThat(x).containsExactly(solution, within(1e-6));
        assertThat(Cluster.executors()).isNotEmpty().isEqualTo(holders);
      }
      Cluster.await(() -> Cluster.executors().isEmpty());
    }
  }
}
