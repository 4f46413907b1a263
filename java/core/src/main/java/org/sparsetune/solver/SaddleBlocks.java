package org.sparsetune.solver;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.BreadthFirst;

/**
 * A block preconditioner for a saddle-point matrix [A G; B C], whose rows may be in any order. It
 * has multigrid for A, and a {@link SchurInverse} for S (Murphy, Golub and Wathen, 2000).
 */
final class SaddleBlocks implements Preconditioner, AutoCloseable {
  enum Form {
    /** [A 0; 0 S], with the signs that make it positive definite. MINRES needs that. */
    DIAGONAL,
    /** [A 0; B S], which takes about half the iterations. */
    TRIANGULAR
  }

  private static final int EXPECTED_CALLS = 50;

  private final Options options;
  private final SaddleSplit split;
  private final Multigrid cycle;
  private final SchurInverse schur;

  /** B, in the triangular form. */
  private final @Nullable Plan constraints;

  private final Vectors vectors;
  private final double[] primalR;
  private final double[] primalZ;
  private final double[] dualR;
  private final double[] dualZ;

  SaddleBlocks(CsrMatrix matrix, Form form, Options options) {
    this.options = options;
    split = new SaddleSplit(matrix.diagonal());
    try (CsrMatrix a = matrix.submatrix(split.primal, split.primal);
        CsrMatrix g = matrix.submatrix(split.primal, split.dual);
        CsrMatrix b = matrix.submatrix(split.dual, split.primal);
        CsrMatrix c = matrix.submatrix(split.dual, split.dual)) {
      cycle = Preconditioner.amg(a, options);
      schur = new SchurInverse(a, g, b, c, options);
      constraints = form == Form.TRIANGULAR ? Plan.tune(b, withoutRecipe(options)) : null;
    }
    vectors = new Vectors(options.threads());
    primalR = new double[split.primal.length];
    primalZ = new double[split.primal.length];
    dualR = new double[split.dual.length];
    dualZ = new double[split.dual.length];
  }

  /** A recipe that the options pin is one for the whole matrix. */
  private static Options withoutRecipe(Options options) {
    return Options.defaults()
        .threads(options.threads())
        .backend(options.backend())
        .reproducible(options.reproducible())
        .expectedCalls(EXPECTED_CALLS);
  }

  @Override
  public void apply(double[] r, double[] z) {
    apply(r, z, split.primal, split.dual);
  }

  /** Takes where the vectors have each kind of unknown. */
  private synchronized void apply(double[] r, double[] z, int[] primal, int[] dual) {
    Preconditioning.checkLengths(primal.length + dual.length, r, z);
    vectors.gather(r, dual, dualR);
    vectors.gather(r, primal, primalR);
    cycle.apply(primalR, primalZ);
    if (constraints != null) {
      constraints.multiply(-1, primalZ, 1, dualR);
    }
    schur.apply(dualR, dualZ);
    vectors.scatter(constraints == null ? schur.sign : 1, dualZ, dual, z);
    vectors.scatter(constraints == null ? split.sign : 1, primalZ, primal, z);
  }

  @Override
  public Optional<Preconditioner> permuted(int[] order) {
    if (order.length != primalR.length + dualR.length || failure().isPresent()) {
      return Optional.empty();
    }
    int[] place = BreadthFirst.inverse(order);
    int[] primal = Arrays.stream(split.primal).map(row -> place[row]).toArray();
    int[] dual = Arrays.stream(split.dual).map(row -> place[row]).toArray();
    return Optional.of((r, z) -> apply(r, z, primal, dual));
  }

  @Override
  public Preconditioner refreshed(Plan plan) {
    Preconditioning.checkSquare(plan.rows(), plan.cols());
    try (CsrMatrix matrix = plan.matrix()) {
      return new SaddleBlocks(
          matrix, constraints == null ? Form.DIAGONAL : Form.TRIANGULAR, options);
    }
  }

  /** A has its whole diagonal, so only an entry that is not finite stops its multigrid. */
  @Override
  public Optional<Outcome> failure() {
    return cycle.failure();
  }

  @Override
  public String note() {
    return failure().isPresent() ? "an entry of the matrix is not finite" : "";
  }

  List<Multigrid.Level> levels() {
    return cycle.levels();
  }

  @Override
  public synchronized void close() {
    cycle.close();
    schur.close();
    if (constraints != null) {
      constraints.close();
    }
  }

  @Override
  public String name() {
    return "saddle";
  }
}
