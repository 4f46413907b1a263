package org.sparsetune.internal.eigen;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.eigen.block.BlockProduct;
import org.sparsetune.internal.eigen.block.Blocks;
import org.sparsetune.internal.eigen.block.RandomVectors;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;

/** The matrices of A x = λ M x, and what a caller knows of them. All stay the caller's. */
@SuppressWarnings("ArrayRecordComponent")
public record Pencil(
    Operator matrix,
    @Nullable Operator mass,
    Pencil.@Nullable GivenInverse inverse,
    @Nullable NearNullVectors modes,
    double[][] guesses) {
  /** A caller's approximate inverse of A - σ M, and what the result calls it. */
  public record GivenInverse(String name, Operator operator) {}

  /** Checks the matrices, and finds the smallest pairs for the sign 1 or the largest for -1. */
  public Findings search(int count, int sign, SearchSettings settings) {
    SearchSettings.checkCount(count, matrix);
    Resources resources = settings.resources;
    boolean isAlone = mass == null && inverse == null && modes == null && guesses.length == 0;
    try (CacheOrder order = new CacheOrder(matrix, true, isAlone ? count : 0, modes, resources);
        Blocks blocks = new Blocks(order.matrix.rows(), resources)) {
      ProbedMatrix a = probe(blocks, order.matrix, sign);
      MatrixChecks.requireSymmetric("the matrix", matrix, a);
      Operator orderedMass = null;
      ProbedMatrix m = null;
      Status massStatus = Status.CONVERGED;
      if (mass != null) {
        orderedMass = order.renumbered(mass);
        m = probe(blocks, orderedMass, 1);
        MatrixChecks.requireSymmetric("the mass", mass, m);
        double[][] rowNorms = {m.rowNorms.clone()};
        order.restoreRows(rowNorms);
        massStatus = MatrixChecks.checkMass(mass, rowNorms[0], resources);
      }
      if (count == 0) {
        return Findings.none();
      }
      Problem problem =
          new Problem(
              blocks, a, m, count, settings.tolerance, 0, new RandomVectors(blocks, settings.seed));
      try (ShiftedInverses inverses =
          new ShiftedInverses(
              problem, order.matrix, orderedMass, order.renumbered(modes), resources)) {
        if (inverse == null) {
          inverses.chooseFirst();
        } else {
          inverses.fix(inverse.name, order.renumbered(inverse.operator));
        }
        Findings found =
            new EigenSearch(problem, settings, inverses, 0).run(order.renumbered(guesses));
        order.restoreRows(found.right());
        return (found.converged() ? found.withStatus(massStatus) : found).sorted(1);
      }
    }
  }

  private static ProbedMatrix probe(Blocks blocks, Operator operator, int sign) {
    return new ProbedMatrix(blocks, blocks, new BlockProduct(blocks, blocks, operator), sign);
  }
}
