package org.sparsetune.internal.precond.saddle;

import static org.sparsetune.internal.precond.saddle.SaddleTuning.TUNING;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Multiplication;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.RenumberedInverse;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.tune.Settings;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * A block preconditioner for a saddle-point matrix [A G; B C], whose rows may be in any order. It
 * has multigrid for A, and a {@link SchurInverse} for S (Murphy, Golub and Wathen, 2000).
 */
public final class SaddleBlocks implements ApproximateInverse {
  public enum Form {
    /** [A 0; 0 S], with the signs that make it positive definite. MINRES needs that. */
    DIAGONAL,
    /** [A 0; B S], which takes about half the iterations. */
    TRIANGULAR
  }

  private final Resources resources;
  private final @Nullable NearNullVectors modes;
  private final SaddleSplit split;
  private final ApproximateInverse cycle;
  private final SchurInverse schur;

  /** B, in the triangular form. */
  private final @Nullable TunedOperator constraints;

  private final Vectors vectors;
  private final double[] primalR;
  private final double[] primalZ;
  private final double[] dualR;
  private final double[] dualZ;

  /** Takes the near-null vectors of A, if they are known. */
  public SaddleBlocks(Csr matrix, Form form, @Nullable NearNullVectors modes, Resources resources) {
    this.resources = resources;
    this.modes = modes;
    int threads = resources.threads();
    split = new SaddleSplit(RowValues.diagonal(matrix, threads));
    try (SaddleParts parts = new SaddleParts(matrix, split, threads)) {
      boolean hasMultipliers = Multipliers.arePresent(parts);
      try (Csr a = hasMultipliers ? Multipliers.stiffened(parts) : parts.a.share()) {
        cycle = Hierarchy.of(a, modes != null && modes.fits(a.rows()) ? modes : null, resources);
      }
      schur =
          hasMultipliers
              ? SchurInverse.forMultipliers(parts, resources)
              : SchurInverse.forFlow(parts, resources);
      constraints =
          form == Form.TRIANGULAR
              ? TunedOperator.of(parts.b, Settings.of(resources, TUNING.expectedCalls()))
              : null;
    }
    vectors = new Vectors(threads);
    primalR = new double[split.primal.length];
    primalZ = new double[split.primal.length];
    dualR = new double[split.dual.length];
    dualZ = new double[split.dual.length];
  }

  @Override
  public int rows() {
    return primalR.length + dualR.length;
  }

  @Override
  public void apply(double[] r, double[] z) {
    apply(r, z, split.primal, split.dual);
  }

  /** Takes where the vectors have each kind of unknown. */
  private synchronized void apply(double[] r, double[] z, int[] primal, int[] dual) {
    ApproximateInverse.checkLengths("the preconditioner", rows(), r, z);
    vectors.gather(r, dual, dualR);
    vectors.gather(r, primal, primalR);
    cycle.apply(primalR, primalZ);
    if (constraints != null) {
      try (Multiplication product = constraints.begin()) {
        product.of(primalZ, dualR).scaleAndAdd(-1, 1);
      }
    }
    schur.apply(dualR, dualZ);
    vectors.scatter(constraints == null ? schur.sign : 1, dualZ, dual, z);
    vectors.scatter(constraints == null ? split.sign : 1, primalZ, primal, z);
  }

  @Override
  public @Nullable ApproximateInverse in(Permutation numbering) {
    int[] primal = Arrays.stream(split.primal).map(numbering::newOf).toArray();
    int[] dual = Arrays.stream(split.dual).map(numbering::newOf).toArray();
    return failure() != null
        ? null
        : new RenumberedInverse(this, (r, z) -> apply(r, z, primal, dual));
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    ApproximateInverse.checkSquare(matrix.rows(), matrix.cols());
    return matrix.withMatrix(
        a ->
            new SaddleBlocks(
                a, constraints == null ? Form.DIAGONAL : Form.TRIANGULAR, modes, resources));
  }

  /** A has its whole diagonal, so only an entry that is not finite stops its multigrid. */
  @Override
  public @Nullable Status failure() {
    return cycle.failure();
  }

  @Override
  public String note() {
    return failure() != null ? "an entry of the matrix is not finite" : "";
  }

  @Override
  public List<LevelSummary> levels() {
    return cycle.levels();
  }

  @Override
  public String name() {
    return "saddle";
  }

  @Override
  public synchronized void close() {
    cycle.close();
    schur.close();
    if (constraints != null) {
      constraints.close();
    }
  }
}
