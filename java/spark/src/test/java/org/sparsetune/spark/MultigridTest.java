package org.sparsetune.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.Generators;
import org.sparsetune.solver.Eigensolver;
import org.sparsetune.solver.Solver;
import org.sparsetune.spark.internal.cluster.BlockStore;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.multigrid.Sample;
import org.sparsetune.spark.internal.multigrid.Unsuited;

@Timeout(180)
class MultigridTest {
  private static final int SIDE = 60;

  private static SparkMatrix load(CsrMatrix matrix, int blocks) {
    return SparkMatrix.loader().blocks(blocks).from(Matrices.distributed(Sparks.context(), matrix));
  }

  /** Solves for a random x, and checks the residual by a plain loop. */
  private static int iterations(CsrMatrix matrix, Solver solver) {
    double[] b = Matrices.times(matrix, Matrices.random(matrix.rows(), 1));
    double[] x = new double[b.length];
    int iterations = solver.solve(b, x).orThrow().iterations();
    double[] product = Matrices.times(matrix, x);
    for (int i = 0; i < b.length; i++) {
      assertThat(product[i]).isCloseTo(b[i], within(1e-5 * Math.abs(matrix.get(i, i))));
    }
    return iterations;
  }

  @Test
  void aScatteredMeshTakesOneJobAnIterationAndFewMoreInManyBlocks() {
    CsrMatrix mesh = Matrices.scattered(Generators.generate("gen:poisson3d:24"), 1);
    int[] counts = new int[2];
    for (int k : new int[] {0, 1}) {
      try (SparkMatrix a = load(mesh, k == 0 ? 2 : 16);
          SparkMultigrid multigrid = a.multigrid()) {
        int jobs =
            Sparks.jobs(() -> counts[k] = iterations(mesh, Solver.cg(a).preconditioner(multigrid)));
        // The solver estimates the rows' norms, and checks the true residual.
        assertThat(jobs).isBetween(counts[k] + 1, counts[k] + 7);
        assertThat(multigrid.coarseRows()).isBetween(1, mesh.rows() / 20);
        assertThat(multigrid.bytesPerIteration()).isLessThan(24L * mesh.rows());
      }
    }
    assertThat(counts[0]).isLessThan(30);
    assertThat(counts[1]).isLessThan(2 * counts[0]);
  }

  private static CsrMatrix ofKind(String kind) {
    CsrMatrix.Builder grid = Matrices.grid(SIDE, kind.equals("anisotropic") ? 100 : 1);
    for (int i = 0; i < SIDE && !kind.equals("singular"); i++) {
      grid.add(i, i, kind.equals("penalty") ? 1e30 : 1);
    }
    for (int i = 1; i < SIDE * SIDE && kind.equals("convective"); i++) {
      grid.add(i, i, 0.5).add(i, i - 1, i % SIDE == 0 ? 0 : -0.5);
    }
    return Matrices.scattered(
        grid.build().scaled(kind.equals("huge and negative") ? -1e120 : 1), 1);
  }

  @ParameterizedTest
  @CsvSource({
    "anisotropic, cg",
    "singular, cg",
    "penalty, cg",
    "huge and negative, cg",
    "convective, bicgstab",
    "convective, gmres"
  })
  void itCopesWithWhatMultigridOnOneMachineDoes(String kind, String method) {
    CsrMatrix matrix = ofKind(kind);
    try (SparkMatrix a = load(matrix, 3);
        SparkMultigrid multigrid = a.multigrid()) {
      Solver solver =
          switch (method) {
            case "cg" -> Solver.cg(a);
            case "gmres" -> Solver.gmres(a);
            default -> Solver.bicgstab(a);
          };
      assertThat(iterations(matrix, solver.preconditioner(multigrid))).isLessThan(50);
      assertThat(solver.explain()).contains(method + " with amg");
    }
  }

  @Test
  void aNodesUnknownsStayTogetherAndEachHasCoarseOnes() throws Unsuited {
    CsrMatrix scalar = ofKind("plain");
    CsrMatrix.Builder coupled = CsrMatrix.builder(3 * scalar.rows(), 3 * scalar.rows());
    RowReader row = new RowReader(scalar);
    for (int i = 0; i < 3 * scalar.rows(); i++) {
      for (int k = 0, length = row.read(i / 3); k < 3 * length; k++) {
        coupled.add(
            i, 3 * row.columns[k / 3] + k % 3, row.values[k / 3] * (k % 3 == i % 3 ? 3 : 1));
      }
    }
    CsrMatrix matrix = coupled.build();
    try (SparkMatrix a = load(matrix, 4);
        SparkMultigrid multigrid = a.multigrid()) {
      assertThat(Sample.of(a.handle(), a.diagonal()).nodeSize()).isEqualTo(3);
      assertThat(iterations(matrix, Solver.cg(a).preconditioner(multigrid))).isLessThan(50);
    }
  }

  @Test
  void itIsSymmetricAndItsProductIsThatOfItsSolution() {
    // The set-up's results pass this Spark's limit of 8 MB, and so come in several jobs.
    CsrMatrix matrix = Matrices.grid(480, 1).add(0, 0, 1).build();
    try (SparkMatrix a = load(matrix, 3)) {
      SparkMultigrid multigrid = a.multigrid();
      double[][] r = {Matrices.random(a.rows(), 1), Matrices.random(a.rows(), 2)};
      double[][] z = new double[3][a.rows()];
      multigrid.apply(r[0], z[0]);
      multigrid.fusedWith(a).orElseThrow().apply(r[1], z[1], z[2]);
      assertThat(z[2]).containsExactly(Matrices.times(matrix, z[1]), within(1e-9));
      assertThat(IntStream.range(0, a.rows()).mapToDouble(i -> r[1][i] * z[0][i]).sum())
          .isCloseTo(
              IntStream.range(0, a.rows()).mapToDouble(i -> r[0][i] * z[1][i]).sum(),
              withinPercentage(1));
      assertThat(multigrid.fusedWith(multigrid.asOperator(a.rows()))).isEmpty();
      multigrid.close();
      assertThat(BlockStore.size()).isEqualTo(3);
      assertThatThrownBy(() -> multigrid.apply(r[0], z[0]))
          .hasMessage("the preconditioner is closed");
    }
  }

  @Test
  void whereItDoesNotSuitItIsJacobiAndSaysWhy() {
    // Vertex 0 has no edges.
    CsrMatrix.Builder graph = CsrMatrix.builder(30_000, 30_000);
    SplittableRandom random = new SplittableRandom(1);
    for (int edge = 0; edge < 300_000; edge++) {
      Matrices.tie(graph, random.nextInt(1, 30_000), random.nextInt(1, 30_000), 1);
    }
    Map.of("compact pieces", graph.build(), "outweighs", Generators.generate("gen:stencil27:8"))
        .forEach(
            (reason, matrix) -> {
              try (SparkMatrix a = load(matrix, 2);
                  SparkMultigrid multigrid = a.multigrid()) {
                assertThat(multigrid.suits()).isFalse();
                assertThat(multigrid.note()).contains(reason);
                assertThat(iterations(matrix, Solver.cg(a).preconditioner(multigrid)))
                    .isLessThan(50);
              }
            });
    Map.of("both signs", -9.0, "none on the diagonal", -3.0, "not finite", Double.NaN)
        .forEach(
            (reason, added) -> {
              try (SparkMatrix a = load(Matrices.grid(5, 1).add(1, 1, added).build(), 2)) {
                assertThat(a.multigrid().note()).contains(reason);
              }
            });
  }

  @Test
  void theEigensolverRunsWithIt() {
    int side = 8;
    try (SparkMatrix a = SparkMatrix.loader().generate(Sparks.context(), "gen:poisson3d:" + side)) {
      double[] ofLine = {
        2 - 2 * Math.cos(Math.PI / (side + 1)), 2 - 2 * Math.cos(2 * Math.PI / (side + 1))
      };
      assertThat(
              Eigensolver.of(a)
                  .preconditioner(a.multigrid())
                  .tolerance(1e-5)
                  .smallest(2)
                  .orThrow()
                  .values())
          .containsExactly(new double[] {3 * ofLine[0], 2 * ofLine[0] + ofLine[1]}, within(1e-7));
    }
    assertThat(BlockStore.size()).isZero();
  }
}
