package org.sparsetune.solver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.RowOrder;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.lu.ThresholdLu;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;
import org.sparsetune.internal.multigrid.Modes;
import org.sparsetune.internal.multigrid.Transfer;
import org.sparsetune.internal.sweep.Arithmetic;

/**
 * Reads a matrix, and lists what the automatic solver should try on it, the most promising first.
 */
final class Steps {
  /** Rounding in an assembly makes a symmetric matrix unsymmetric by less than this share. */
  private static final double ROUNDING = 1e-12;

  /** Where rows pull less than this, Jacobi is done before multigrid would be built. */
  private static final double WEAK_PULL = 0.8;

  // How many iterations each kind of step may need.
  private static final int FEW = 100;
  private static final int SOME = 600;
  private static final int MANY = 3000;

  /** Up to so many entries, it is quick to find out what complete factors would cost. */
  private static final long SMALL = 3_000_000;

  /** Up to so many rows, complete factors are likely to be quicker than a block preconditioner. */
  private static final int FEW_ROWS = 5000;

  /** Complete factors that take a few seconds. They seldom pivot, and GMRES makes up for that. */
  private static final ThresholdLu.Effort QUICK = new ThresholdLu.Effort(0, 1e-6, 5e9);

  private static final List<Double> DROP_TOLERANCES = List.of(1e-3, 1e-6, 0.0);
  private static final double PIVOT_THRESHOLD = 0.01;

  /** What was seen of the matrix, in words. */
  final String findings;

  final List<Step> list = new ArrayList<>();

  private final Options options;
  private final PivotedFactors.Maker pivoting =
      new PivotedFactors.Maker(Runtime.getRuntime().maxMemory());

  private final Map<Integer, RowOrder> numberings = new HashMap<>();

  /** Borrows the solver's work vectors, and takes the modes that the caller gave, if any. */
  Steps(Plan plan, Workspace work, Options options, @Nullable Modes given) {
    this.options = options;
    try (CsrMatrix matrix = plan.matrix();
        Csr a = CsrHandles.borrow(matrix)) {
      Traits traits = Traits.of(a);
      Modes modes = given == null ? Modes.translations(a.rows(), traits.side()) : given;
      double[] diagonal = RowValues.diagonal(a, options.threads());
      boolean hasOneSign = hasOneSign(a, diagonal);
      boolean isSymmetric =
          traits.skew() <= Math.sqrt(ROUNDING) && isSymmetric(plan, work, diagonal);
      findings = describe(isSymmetric, hasOneSign, traits, modes);
      if (hasOneSign) {
        addForDiffusion(isSymmetric, traits, modes);
      }
      boolean isSaddle = !hasOneSign && new SaddleSplit(diagonal).isPlausible();
      Step blocks = new Step(new BiCgStab(), saddle(SaddleBlocks.Form.TRIANGULAR), 2 * FEW, false);
      if (isSaddle && a.rows() > FEW_ROWS) {
        list.add(blocks);
      }
      if (a.nonzeros() <= SMALL) {
        list.add(pivoted(QUICK));
      }
      if (isSaddle) {
        list.add(
            isSymmetric
                ? new Step(new Minres(), saddle(SaddleBlocks.Form.DIAGONAL), MANY, true)
                : new Step(new Gmres(Solver.DEFAULT_RESTART), blocks.preconditioner(), MANY, true));
      } else if (isSymmetric && !hasOneSign) {
        list.add(new Step(new Minres(), _ -> null, MANY, true));
      }
      if (isSymmetric && hasOneSign) {
        list.add(new Step(new ConjugateGradient(), factors(true), MANY, true));
        list.add(new Step(new ConjugateGradient(), Steps::jacobi, MANY, true));
      }
      addForAny(isSymmetric && hasOneSign);
      // A last resort may take about as long as another step's iterations.
      double most = 2 * QUICK.mostMultiplications() + (double) MANY * a.nonzeros();
      for (double tolerance : DROP_TOLERANCES) {
        list.add(pivoted(new ThresholdLu.Effort(tolerance, PIVOT_THRESHOLD, most)));
      }
    }
  }

  private void addForDiffusion(boolean isSymmetric, Traits traits, Modes modes) {
    Supplier<Method> method = isSymmetric ? ConjugateGradient::new : BiCgStab::new;
    if (traits.pull() < WEAK_PULL) {
      list.add(new Step(method.get(), Steps::jacobi, FEW, false));
    }
    if (isSymmetric) {
      list.add(new Step(method.get(), multigrid(modes, Transfer.SMOOTHED), SOME, true));

      return;
    }
    if (!traits.isConvective() || modes.isConstant()) {
      Transfer first = traits.isConvective() ? Transfer.UPWIND : Transfer.SMOOTHED;
      list.add(new Step(method.get(), multigrid(modes, first), FEW, false));
    }
    list.add(new Step(method.get(), multigrid(modes, Transfer.PLAIN), FEW, false));
  }

  private void addForAny(boolean wasCgTried) {
    for (Method method :
        wasCgTried
            ? List.<Method>of(new Gmres(Solver.DEFAULT_RESTART))
            : List.of(new BiCgStab(), new Gmres(Solver.DEFAULT_RESTART))) {
      list.add(new Step(method, factors(false), MANY, true));
      list.add(new Step(method, _ -> null, MANY, true));
    }
  }

  private Step.Factory saddle(SaddleBlocks.Form form) {
    return plan -> {
      try (CsrMatrix matrix = plan.matrix()) {
        return new SaddleBlocks(matrix, form, options);
      }
    };
  }

  private Step pivoted(ThresholdLu.Effort effort) {
    return new Step(
        new Gmres(Solver.DEFAULT_RESTART),
        plan -> pivoting.make(plan, effort),
        effort.isComplete() ? FEW : SOME,
        false);
  }

  private static Preconditioner jacobi(Plan plan) {
    try (CsrMatrix matrix = plan.matrix()) {
      return new Jacobi(matrix.diagonal(), /* followsMatrix= */ true);
    }
  }

  private Step.Factory multigrid(Modes modes, Transfer transfer) {
    return plan -> {
      try (CsrMatrix matrix = plan.matrix()) {
        Arithmetic arithmetic = Sweeping.arithmetic(options, Precision.FLOAT);
        return Multigrid.of(
            matrix,
            new Multigrid.Recipe(modes, transfer, numbering(plan, modes.side()), arithmetic));
      }
    };
  }

  private Step.Factory factors(boolean cholesky) {
    return plan -> {
      try (CsrMatrix matrix = plan.matrix()) {
        Arithmetic arithmetic = Sweeping.arithmetic(options, Precision.DOUBLE);
        return Factors.of(matrix, new Factors.Recipe(cholesky, numbering(plan, 1), arithmetic));
      }
    };
  }

  private RowOrder numbering(Plan plan, int side) {
    return numberings.computeIfAbsent(side, _ -> Numberings.of(plan, side));
  }

  /** An empty row, such as a graph's isolated vertex has, counts as either sign. */
  private static boolean hasOneSign(Csr a, double[] diagonal) {
    boolean positive = true;
    boolean negative = true;
    for (int row = 0; row < diagonal.length; row++) {
      boolean isEmpty =
          diagonal[row] == 0 && a.view().rowLength(row) <= (a.view().find(row, row) < 0 ? 0 : 1);
      positive &= isEmpty || diagonal[row] > 0;
      negative &= isEmpty || diagonal[row] < 0;
    }
    return positive || negative;
  }

  /**
   * Compares (u, A v) with (v, A u) for two random vectors, scaled as if the diagonal were ones.
   * That takes two multiplies, where looking up each entry's mirror image takes about thirty.
   */
  private static boolean isSymmetric(Plan plan, Workspace work, double[] diagonal) {
    Vectors vectors = new Vectors(plan.threads());
    double[] scale = work.residual();
    vectors.passes.run(
        scale.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            scale[i] = diagonal[i] == 0 ? 1 : 1 / Math.sqrt(Math.abs(diagonal[i]));
          }
          return 0;
        });
    double[][] probes = {work.likeX(0), work.likeX(1)};
    for (int k = 0; k < 2; k++) {
      Probes.fill(vectors, k, probes[k]);
      vectors.scale(1, scale, probes[k], probes[k]);
    }
    double[] product = work.likeB(0);
    plan.multiply(probes[0], product);
    double first = vectors.passes.dot(probes[1], product);
    plan.multiply(probes[1], product);
    return Math.abs(first - vectors.passes.dot(probes[0], product))
        <= ROUNDING * vectors.norm(scale, product);
  }

  private static String describe(
      boolean isSymmetric, boolean hasOneSign, Traits traits, Modes modes) {
    return (isSymmetric
            ? "symmetric"
            : traits.isConvective() ? "far from symmetric" : "nearly symmetric")
        + (hasOneSign
            ? ", with a diagonal of one sign"
            : ", with zeros or both signs on the diagonal")
        + (hasOneSign && traits.pull() < WEAK_PULL ? " that outweighs the rest" : "")
        + (modes.isConstant()
            ? ""
            : "; %d unknowns a node and %d near-null vectors"
                .formatted(modes.side(), modes.count()));
  }
}
