package org.sparsetune.internal.auto;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.CompleteFactors;
import org.sparsetune.internal.precond.Jacobi;
import org.sparsetune.internal.precond.incomplete.IncompleteFactors;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.Smoothing;
import org.sparsetune.internal.precond.saddle.SaddleBlocks;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.threshold.ThresholdLu;
import org.sparsetune.internal.tune.TunedOperator;

/** Lists what the automatic solver should try on a matrix, the most promising first. */
final class FallbackChain {
  // How many iterations each kind of step may need.
  private static final int FEW = 100;
  private static final int SOME = 600;
  private static final int MANY = 3000;

  /** Up to so many rows, complete factors are likely to be quicker than a block preconditioner. */
  private static final int FEW_ROWS = 5000;

  /** Complete factors with so much arithmetic take a few seconds. */
  private static final double QUICK_FLOPS = 2e11;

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
  private final Map<Integer, Permutation> numberings = new HashMap<>();

  FallbackChain(TunedOperator matrix, MatrixProperties properties, Resources resources) {
    this.properties = properties;
    this.resources = resources;
    long nonzeros = matrix.tuned().nonzeros();
    boolean mayBeDefinite = properties.isSymmetric() && properties.hasOneSign();
    if (properties.hasOneSign()) {
      addForDiffusion();
    }
    Step.Factory triangular = saddle(SaddleBlocks.Form.TRIANGULAR);
    if (properties.isSaddle() && matrix.rows() > FEW_ROWS) {
      steps.add(new Step(BICGSTAB, triangular, 2 * FEW, false));
    }
    steps.add(complete(QUICK_FLOPS));
    if (properties.isSaddle()) {
      steps.add(
          properties.isSymmetric()
              ? new Step(MINRES, saddle(SaddleBlocks.Form.DIAGONAL), MANY, true)
              : new Step(GMRES, triangular, MANY, true));
    } else if (properties.isSymmetric() && !properties.hasOneSign()) {
      steps.add(new Step(MINRES, _ -> null, MANY, true));
    }
    if (mayBeDefinite) {
      steps.add(new Step(CG, factors(true), MANY, true));
      steps.add(new Step(CG, Jacobi::of, MANY, true));
    }
    for (Method method : mayBeDefinite ? List.of(GMRES) : List.of(BICGSTAB, GMRES)) {
      steps.add(new Step(method, factors(false), MANY, true));
      steps.add(new Step(method, _ -> null, MANY, true));
    }
    for (double tolerance : DROP_TOLERANCES) {
      var effort =
          new ThresholdLu.Effort(tolerance, MAX_MULTIPLICATIONS + (double) MANY * nonzeros);
      steps.add(new Step(GMRES, effort::factorise, SOME, false));
    }
    steps.add(complete(Double.POSITIVE_INFINITY));
  }

  private void addForDiffusion() {
    Method method = properties.isSymmetric() ? CG : BICGSTAB;
    if (properties.isDiagonallyDominant()) {
      steps.add(new Step(method, Jacobi::of, FEW, false));
    }
    if (properties.isSymmetric()) {
      steps.add(new Step(method, multigrid(Smoothing.SMOOTHED), SOME, true));
      return;
    }
    boolean isConvective = properties.sample().isConvective();
    if (!isConvective || properties.modes().isConstant()) {
      Smoothing first = isConvective ? Smoothing.UPWIND : Smoothing.SMOOTHED;
      steps.add(new Step(method, multigrid(first), FEW, false));
    }
    steps.add(new Step(method, multigrid(Smoothing.PLAIN), FEW, false));
  }

  private Step.Factory saddle(SaddleBlocks.Form form) {
    return matrix -> {
      try (Csr a = matrix.shareMatrix()) {
        return new SaddleBlocks(a, form, resources);
      }
    };
  }

  private Step complete(double maxFlops) {
    Step.Factory factors =
        matrix -> {
          try (Csr a = matrix.shareMatrix()) {
            return CompleteFactors.of(a, resources, maxFlops);
          }
        };
    return new Step(GMRES, factors, FEW, false);
  }

  private Step.Factory multigrid(Smoothing smoothing) {
    NearNullVectors modes = properties.modes();
    Arithmetic floats = Arithmetic.of(resources, Precision.FLOAT);
    return matrix ->
        new Hierarchy.Blueprint(modes, smoothing, numbering(matrix, modes.blockSize()), floats)
            .build(matrix);
  }

  private Step.Factory factors(boolean cholesky) {
    return matrix -> {
      try (Csr a = matrix.shareMatrix()) {
        return IncompleteFactors.of(
            a, cholesky, numbering(matrix, 1), Arithmetic.of(resources, Precision.DOUBLE));
      }
    };
  }

  private Permutation numbering(TunedOperator matrix, int blockSize) {
    return numberings.computeIfAbsent(blockSize, matrix::localOrder);
  }
}
