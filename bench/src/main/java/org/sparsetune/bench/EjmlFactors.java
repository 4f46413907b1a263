package org.sparsetune.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.DMatrixSparseCSC;
import org.ejml.interfaces.linsol.LinearSolverSparse;
import org.ejml.sparse.FillReducing;
import org.ejml.sparse.csc.factory.LinearSolverFactory_DSCC;
import org.sparsetune.adapters.EjmlMatrices;

/**
 * Prints EJML's least seconds to factorise and solve a {@link ChangingSystem}, by Cholesky's method
 * where that works. It has a JVM of its own, since it cannot be interrupted.
 */
final class EjmlFactors {
  /** A run that has not ended by then counts as so long. A wrong solution takes forever. */
  private static final int MAX_SECONDS = 10;

  private static final long WARM_NANOS = 500_000_000;

  private EjmlFactors() {}

  static void main(String[] args) throws IOException {
    ChangingSystem system = new ChangingSystem(Path.of(args[0]), args[1]);
    System.out.println(
        CompletableFuture.supplyAsync(() -> leastSeconds(system))
            .completeOnTimeout((double) MAX_SECONDS, MAX_SECONDS, TimeUnit.SECONDS)
            .join());
  }

  private static double leastSeconds(ChangingSystem system) {
    DMatrixSparseCSC a = EjmlMatrices.toEjml(system.matrix);
    DMatrixRMaj x = new DMatrixRMaj(a.numCols, 1);
    boolean isDefinite = system.matrix.isSymmetric();
    double least = Double.POSITIVE_INFINITY;
    for (long first = System.nanoTime(), start = first; start - first < WARM_NANOS; ) {
      LinearSolverSparse<DMatrixSparseCSC, DMatrixRMaj> solver =
          isDefinite
              ? LinearSolverFactory_DSCC.cholesky(FillReducing.NONE)
              : LinearSolverFactory_DSCC.lu(FillReducing.NONE);
      if (solver.setA(a)) {
        solver.solve(DMatrixRMaj.wrap(a.numRows, 1, system.b), x);
        if (ChangingSystem.error(x.data, system.solution) <= system.maxError) {
          least = Math.min(least, (System.nanoTime() - start) * 1e-9);
        }
      } else if (isDefinite) {
        isDefinite = false;
        first = System.nanoTime();
      }
      start = System.nanoTime();
    }
    return least;
  }
}
