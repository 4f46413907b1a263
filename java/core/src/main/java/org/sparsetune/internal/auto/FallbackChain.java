package org.sparsetune.internal.auto;

import static org.sparsetune.internal.auto.WorkModel.Prices.INCOMPLETE;
import static org.sparsetune.internal.auto.WorkModel.Prices.MULTIGRID;
import static org.sparsetune.internal.auto.WorkModel.Prices.NONE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.Jacobi;
import org.sparsetune.internal.precond.incomplete.IncompleteFactors;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.Smoothing;
import org.sparsetune.internal.precond.saddle.SaddleBlocks;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.threshold.ThresholdLu;
import org.sparsetune.internal.tune.TunedOperator;

/** Lists the iterative methods to try on a matrix, the most promising first. */
final class FallbackChain {
  // How many iterations each kind of step may need.
  private static final int FEW = 100;
  private static final int SOME = 600;
  private static final int MANY = 3000;

  private static final List<Double> DROP_TOLERANCES = List.of(1e-3, 1e-6);

  /** What factors that drop entries may take, beside the work of another step's iterations. */
  private static final double MAX_MULTIPLICATIONS = 1e10;

  private static final Method CG = Method.conjugateGradient();
  private static final Method MINRES = Method.minres();
  private static final Method BICGSTAB = Method.biCgStab();
  private static final Method GMRES = Method.gmres(Method.DEFAULT_RESTART);

  final MatrixProperties properties;
  final List<Step> steps = new ArrayList<>();

  private final Resources resources;
  private final Map<Smoothing, Hierarchy.Blueprint> blueprints = new HashMap<>();
  private final Map<Integer, Permutation> numberings = new HashMap<>();

  FallbackChain(TunedOperator matrix, MatrixProperties properties, Resources resources) {
    this.properties = properties;
    this.resources = resources;
    long nonzeros = matrix.withMatrix(Csr::nonzeros);
    boolean mayBeDefinite = properties.isSymmetric() && properties.hasOneSign();
    if (properties.hasOneSign()) {
      addForDiffusion();
    }
    Step.Factory triangular = saddle(SaddleBlocks.Form.TRIANGULAR);
    if (properties.isSaddle()) {
      steps.add(new Step(BICGSTAB, triangular, MULTIGRID, 2 * FEW, false));
    }
    if (properties.isSaddle()) {
      steps.add(
          properties.isSymmetric()
              ? new Step(MINRES, saddle(SaddleBlocks.Form.DIAGONAL), MULTIGRID, MANY, true)
              : new Step(GMRES, triangular, MULTIGRID, MANY, true));
    } else if (properties.isSymmetric() && !properties.hasOneSign()) {
      steps.add(new Step(MINRES, _ -> null, NONE, MANY, true));
    }
    if (mayBeDefinite) {
      steps.add(new Step(CG, factors(true), INCOMPLETE, MANY, true));
      steps.add(new Step(CG, Jacobi::of, NONE, MANY, true));
    }
    for (Method method : mayBeDefinite ? List.of(GMRES) : List.of(BICGSTAB, GMRES)) {
      steps.add(new Step(method, factors(false), INCOMPLETE, MANY, true));
      steps.add(new Step(method, _ -> null, NONE, MANY, true));
    }
    for (double tolerance : DROP_TOLERANCES) {
      var effort =
          new ThresholdLu.Effort(tolerance, MAX_MULTIPLICATIONS + (double) MANY * nonzeros);
      steps.add(new Step(GMRES, effort::factorise, INCOMPLETE, SOME, false));
    }
  }

  private void addForDiffusion() {
    Method method = properties.isSymmetric() ? CG : BICGSTAB;
    if (properties.isDiagonallyDominant()) {
      steps.add(new Step(method, Jacobi::of, NONE, FEW, false));
    }
    if (properties.isSymmetric()) {
      steps.add(new Step(method, multigrid(Smoothing.SMOOTHED), MULTIGRID, SOME, true));
      return;
    }
    boolean isConvective = properties.sample().isConvective();
    if (!isConvective || properties.modes().isConstant()) {
      Smoothing first = isConvective ? Smoothing.UPWIND : Smoothing.SMOOTHED;
      steps.add(new Step(method, multigrid(first), MULTIGRID, FEW, false));
    }
    steps.add(new Step(method, multigrid(Smoothing.PLAIN), MULTIGRID, FEW, false));
  }

  private Step.Factory saddle(SaddleBlocks.Form form) {
    return matrix -> matrix.withMatrix(a -> new SaddleBlocks(a, form, resources));
  }

  private Step.Factory multigrid(Smoothing smoothing) {
    NearNullVectors modes = properties.modes();
    Arithmetic floats = Arithmetic.of(resources, Precision.FLOAT);
    return matrix ->
        blueprints
            .computeIfAbsent(
                smoothing,
                _ ->
                    new Hierarchy.Blueprint(
                        modes, smoothing, numbering(matrix, modes.blockSize()), floats))
            .build(matrix);
  }

  private Step.Factory factors(boolean cholesky) {
    return matrix ->
        matrix.withMatrix(
            a ->
                IncompleteFactors.of(
                    a, cholesky, numbering(matrix, 1), Arithmetic.of(resources, Precision.DOUBLE)));
  }

  private Permutation numbering(TunedOperator matrix, int blockSize) {
    return numberings.computeIfAbsent(blockSize, matrix::localOrder);
  }
}
