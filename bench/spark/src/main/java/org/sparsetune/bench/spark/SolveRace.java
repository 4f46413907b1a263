package org.sparsetune.bench.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import org.apache.spark.api.java.JavaSparkContext;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;
import org.sparsetune.spark.SparkLoader;
import org.sparsetune.spark.SparkMatrix;
import org.sparsetune.spark.SparkMultigrid;

/**
 * Times a solve with multigrid, set-up included, then with Jacobi's preconditioner, and then with
 * multigrid from the start again. The first pays for compiling Spark's code and ours in each JVM.
 */
record SolveRace(JavaSparkContext spark, String source, boolean hasBaseline) {
  /** Takes the blocks, or 0 for the default. */
  void run(int blocks) throws IOException {
    SparkLoader loader = blocks == 0 ? SparkMatrix.loader() : SparkMatrix.loader().blocks(blocks);
    Stopwatch watch = new Stopwatch(spark);
    try (SparkMatrix matrix =
        Generators.isGenerated(source)
            ? loader.generate(spark, source)
            : loader.read(spark, source)) {
      System.out.printf(
          "%s: %d rows, %d nonzeros, %d blocks, loaded in %s%n",
          source, matrix.rows(), matrix.nonzeros(), matrix.blocks().size(), watch.lap());
      double[] b = rightHandSide(matrix);
      Stopwatch.Lap ours = withMultigrid(matrix, b);
      if (hasBaseline) {
        watch.lap();
        SolveResult result = solve(matrix, Preconditioner.jacobiOfDiagonal(matrix.diagonal()), b);
        Stopwatch.Lap theirs = watch.lap();
        System.out.printf("  jacobi: %s; %s%n", result, theirs);
        Stopwatch.Lap again = withMultigrid(matrix, b);
        System.out.printf(
            Locale.ROOT,
            "  jacobi takes %.1fx the jobs, %.1fx the first time and %.1fx the second%n",
            (double) theirs.jobs() / ours.jobs(),
            theirs.seconds() / ours.seconds(),
            theirs.seconds() / again.seconds());
      }
    }
  }

  private Stopwatch.Lap withMultigrid(SparkMatrix matrix, double[] b) {
    Stopwatch watch = new Stopwatch(spark);
    try (SparkMultigrid multigrid = matrix.multigrid()) {
      Stopwatch.Lap setUp = watch.lap();
      SolveResult result = solve(matrix, multigrid, b);
      Stopwatch.Lap whole = setUp.plus(watch.lap());
      System.out.printf(
          Locale.ROOT,
          "  %s: %s; %s, of which set-up %s; %d coarse rows, %.1f MB an iteration%n",
          multigrid.name(),
          result,
          whole,
          setUp,
          multigrid.coarseRows(),
          multigrid.bytesPerIteration() * 1e-6);
      return whole;
    }
  }

  private static SolveResult solve(SparkMatrix matrix, Preconditioner preconditioner, double[] b) {
    try (Solver solver = Solver.cg(matrix).preconditioner(preconditioner)) {
      return solver.solve(b, new double[b.length]).orThrow();
    }
  }

  /** Reads NAME_b.mtx beside the file, or else multiplies a random vector. */
  private double[] rightHandSide(SparkMatrix matrix) throws IOException {
    Path given = Path.of(source.replaceFirst("\\.\\w+$", "") + "_b.mtx");
    if (Files.exists(given)) {
      return MatrixFiles.readVector(given);
    }
    double[] b = new double[matrix.rows()];
    matrix.multiply(new SplittableRandom(1).doubles(matrix.cols()).toArray(), b);
    return b;
  }
}
