package org.sparsetune.internal.auto;

import static org.sparsetune.internal.auto.AutoTuning.TUNING;
import static org.sparsetune.internal.precond.WorkModel.Prices.INCOMPLETE;
import static org.sparsetune.internal.precond.WorkModel.Prices.MULTIGRID;
import static org.sparsetune.internal.precond.WorkModel.Prices.NONE;
import static org.sparsetune.internal.precond.WorkModel.Prices.SADDLE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.krylov.Method;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.Jacobi;
import org.sparsetune.internal.precond.PartwiseInverse;
import org.sparsetune.internal.precond.WorkModel;
import org.sparsetune.internal.precond.incomplete.IncompleteFactors;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;
import org.sparsetune.internal.precond.multigrid.Smoothing;
import org.sparsetune.internal.precond.saddle.SaddleBlocks;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.tune.TunedOperator;

/** Lists the iterative methods to try on a matrix, the most promising first. */
final class FallbackChain {

  private static final long ROWS_PER_FEW_CONSTRAINTS = 10;

  private static final Method CG = Method.conjugateGradient();
  private static final Method MINRES = Method.minres();
  private static final Method BICGSTAB = Method.biCgStab();
  private static final Method GMRES = Method.gmres(Method.DEFAULT_RESTART);

  final MatrixProperties properties;
  final List<Step> steps = new ArrayList<>();

  private final Resources resources;
  private final Map<Smoothing, Hierarchy.Blueprint> blueprints = new HashMap<>();
  private final Map<Integer, Permutation> numberings = new HashMap<>();

  FallbackChain(MatrixProperties properties, Resources resources) {
    this.properties = properties;
    this.resources = resources;
    if (properties.hasOneSign()) {
      addForDiffusion();
    } else if (properties.constraints() > 0) {
      addForSaddle();
    }
    if (properties.isSymmetric()) {
      add(MINRES, FallbackChain::diagonalSizes, NONE, TUNING.many(), TUNING.general());
    } else {
      if (properties.parts() == 2) {
        // On waves it beats ILU of the real form.
        add(BICGSTAB, Jacobi::of, NONE, TUNING.many(), TUNING.general());
      }
      add(BICGSTAB, this::incompleteFactors, INCOMPLETE, TUNING.many(), TUNING.general());
      add(GMRES, _ -> null, NONE, TUNING.many(), TUNING.general());
    }
  }

  private void add(
      Method method, Step.Factory factory, WorkModel.Prices prices, int budget, int applications) {
    steps.add(
        new Step(method, factory, prices, budget, applications / method.productsPerIteration()));
  }

  private void addForDiffusion() {
    Method method = properties.isSymmetric() ? CG : BICGSTAB;
    if (properties.isDiagonallyDominant()) {
      add(method, Jacobi::of, NONE, TUNING.few(), 2 * TUNING.suited());
    }
    int expected = properties.isDiffusive() ? TUNING.suited() : applicationsToStructure();
    if (properties.isSymmetric()) {
      add(
          method,
          multigrid(Smoothing.SMOOTHED),
          MULTIGRID,
          properties.isDiffusive() ? TUNING.few() : TUNING.many(),
          expected);
      return;
    }
    if (properties.parts() == 2) {
      Step.Factory partwise =
          matrix -> PartwiseInverse.of(matrix, sum -> Hierarchy.of(sum, null, resources));
      // Even the exact R + S leaves a spread.
      add(method, partwise, MULTIGRID, TUNING.few(), 2 * expected);
      return;
    }
    boolean isConvective = properties.sample().isConvective();
    if (!isConvective || properties.modes().isConstant()) {
      Smoothing first = isConvective ? Smoothing.UPWIND : Smoothing.SMOOTHED;
      add(
          method,
          multigrid(first),
          MULTIGRID,
          isConvective ? 5 * TUNING.few() : TUNING.few(),
          expected);
    }
    add(method, multigrid(Smoothing.PLAIN), MULTIGRID, TUNING.few(), TUNING.doubtful());
  }

  /** The more a structure's rows overlap, the more low modes it has beside the rigid ones. */
  private int applicationsToStructure() {
    double ratio = Math.max(1, properties.overlap() / TUNING.overlapOfSteel());
    int usual = properties.given() == null ? TUNING.doubtful() : TUNING.informed();
    return (int) Math.min(TUNING.general(), usual * ratio * ratio * ratio);
  }

  private void addForSaddle() {
    Step.Factory triangular = saddle(SaddleBlocks.Form.TRIANGULAR);
    int expected = properties.given() == null ? TUNING.doubtful() : 2 * TUNING.informed();
    // BiCGSTAB is erratic on the outlying eigenvalues that a few constraints leave.
    if (ROWS_PER_FEW_CONSTRAINTS * properties.constraints() > properties.rows()) {
      add(BICGSTAB, triangular, SADDLE, 2 * TUNING.few(), expected);
    }
    add(GMRES, triangular, SADDLE, TUNING.many(), expected);
    if (properties.isSymmetric()) {
      add(MINRES, saddle(SaddleBlocks.Form.DIAGONAL), SADDLE, TUNING.many(), 2 * expected);
    }
  }

  private Step.Factory saddle(SaddleBlocks.Form form) {
    return matrix ->
        matrix.withMatrix(a -> new SaddleBlocks(a, form, properties.given(), resources));
  }

  private Step.Factory multigrid(Smoothing smoothing) {
    return matrix ->
        blueprints.computeIfAbsent(smoothing, _ -> blueprint(matrix, smoothing)).build(matrix);
  }

  private Hierarchy.Blueprint blueprint(TunedOperator matrix, Smoothing smoothing) {
    NearNullVectors modes = matrix.withMatrix(properties.modes()::completedFrom);
    Arithmetic floats = Arithmetic.of(resources, Precision.FLOAT);
    return new Hierarchy.Blueprint(modes, smoothing, numbering(matrix, modes.blockSize()), floats);
  }

  private ApproximateInverse incompleteFactors(TunedOperator matrix) {
    Arithmetic doubles = Arithmetic.of(resources, Precision.DOUBLE);
    return matrix.withMatrix(a -> IncompleteFactors.of(a, false, numbering(matrix, 1), doubles));
  }

  /** MINRES needs a definite preconditioner. A diagonal with zeros gives none. */
  private static @Nullable ApproximateInverse diagonalSizes(TunedOperator matrix) {
    double[] sizes = matrix.diagonal();
    Arrays.setAll(sizes, i -> Math.abs(sizes[i]));
    ApproximateInverse jacobi = Jacobi.of(sizes, /* followsMatrix= */ false);
    return jacobi.failure() == null ? jacobi : null;
  }

  private Permutation numbering(TunedOperator matrix, int blockSize) {
    return numberings.computeIfAbsent(blockSize, matrix::localOrder);
  }
}
