package org.sparsetune.internal.direct;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.ResidualPass.Measures;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.exec.Status;

/**
 * Solves with one set of factors, for A or for its transpose, and judges each solution against the
 * caller's matrix. An error is the inverse times a residual, and rounding makes residuals that look
 * random. A solution passes through three stages, until one is sure of it:
 *
 * <ol>
 *   <li>Its residual is weighed by how much the inverse amplifies random vectors, which is known.
 *   <li>One more substitution takes its residual, with random errors like those of rounding.
 *   <li>It is refined with residuals in twice the precision, and several probes bound what is left.
 * </ol>
 */
final class JudgedSolve {
  private static final double EPSILON = Math.ulp(1.0);
  private static final double MAX_ERROR = 1e-3;

  /** A b is outside the range if it is further from it than this, relative to its length. */
  private static final double TOLERANCE = 1e-8;

  /** A solution with a smaller backward error would gain little from refinement. */
  private static final double MAX_BACKWARD_ERROR = 1e-11;

  // One random vector may miss the weakest direction, so its estimate needs a wider margin.
  private static final double MAX_ERROR_BY_ONE_PROBE = 1e-6;
  private static final double MAX_ERROR_BY_PROBES = 1e-4;

  /** A rank means little unless the pivots that are kept stand far above those that are dropped. */
  private static final double MAX_ERROR_IF_SINGULAR = 1e-6;

  private static final int PROBES = 8;
  private static final int MAX_STEPS = 30;

  private final JudgedMatrix operand;
  private final Vectors vectors;
  private final Factorisation factors;
  private final boolean transposed;
  private final double[] rowScales;
  private final double[] columnScales;
  private final boolean isSingular;
  private final boolean isRankInDoubt;
  private final @Nullable NullBasis[] nullBases = new NullBasis[2];

  /** The solution's size for scaled residuals of size 1, by several probes. */
  private @Nullable Sizes gain;

  /** Takes the matrix that the solutions are for, which is already transposed if they are. */
  JudgedSolve(JudgedMatrix operand, Factorisation factors, boolean transposed) {
    this.operand = operand;
    vectors = operand.vectors;
    this.factors = factors;
    this.transposed = transposed;
    rowScales = transposed ? factors.columnScales() : factors.rowScales();
    columnScales = transposed ? factors.rowScales() : factors.columnScales();
    isSingular = factors.freeUnknowns().length > 0;
    isRankInDoubt = isSingular && RankDoubts.exist(operand, factors, transposed);
  }

  /** Takes right-hand sides none of which is an x. */
  List<DirectVerdict> solve(double[][] b, double[][] x) {
    factors.solve(b, x, transposed);
    @Nullable DirectVerdict[] verdicts = new DirectVerdict[b.length];
    if (factors instanceof FrontalFactors fronts && !transposed && !isRankInDoubt) {
      Measures[] measures = operand.residuals.measure(b, x, rowScales, columnScales, null);
      for (int k = 0; k < b.length; k++) {
        verdicts[k] = judgeByGain(measures[k], fronts.roughGain());
      }
    }
    for (int steps = 0; steps < 2 && !isSingular; steps++) {
      judgeByCorrection(b, x, steps, verdicts);
    }
    DirectVerdict[] all = new DirectVerdict[b.length];
    for (int k = 0; k < b.length; k++) {
      DirectVerdict early = verdicts[k];
      all[k] = early != null ? early : refine(b[k], x[k]);
    }
    return List.of(all);
  }

  /**
   * Returns whether the residual is down to rounding, in both the scaled and the caller's units.
   */
  private boolean isStable(Measures measures) {
    Sizes residual = measures.residual();
    double relative = measures.relative();
    return Double.isFinite(relative)
        && residual.scaled() <= MAX_BACKWARD_ERROR * measures.x().scaled()
        && (relative <= MAX_BACKWARD_ERROR
            || residual.plain()
                <= MAX_BACKWARD_ERROR / 10 * operand.largestEntry() * measures.x().plain());
  }

  private @Nullable DirectVerdict judgeByGain(Measures measures, Sizes roughGain) {
    if (!isStable(measures) || (isSingular && measures.relative() > TOLERANCE)) {
      return null;
    }
    Sizes x = measures.x();
    double noise = measures.residual().scaled() + EPSILON * x.scaled();
    double error = noise * roughGain.relativeTo(x);
    if (error <= MAX_ERROR_BY_ONE_PROBE) {
      return converged(0, measures, error);
    }
    if (isSingular || !(error <= MAX_ERROR)) {
      return null;
    }
    gain = gain == null ? Probe.solveScaled(factors, PROBES, vectors.threads) : gain;
    error = noise * gain.relativeTo(x);
    return error <= MAX_ERROR_BY_PROBES ? converged(0, measures, error) : null;
  }

  /** Gives a verdict to each x without one whose correction is small, and corrects the others. */
  private void judgeByCorrection(
      double[][] allB, double[][] allX, int steps, @Nullable DirectVerdict[] verdicts) {
    int[] open = new int[verdicts.length];
    int count = 0;
    for (int k = 0; k < verdicts.length; k++) {
      open[count] = k;
      count += verdicts[k] == null ? 1 : 0;
    }
    if (count == 0) {
      return;
    }
    double[][] b = new double[count][];
    double[][] x = new double[count][];
    Arrays.setAll(b, k -> allB[open[k]]);
    Arrays.setAll(x, k -> allX[open[k]]);
    double[][] corrections = operand.workVectors(count);
    Measures[] measures = operand.residuals.measure(b, x, rowScales, columnScales, corrections);
    factors.solve(corrections, corrections, transposed);
    for (int k = 0; k < count; k++) {
      double error = Sizes.of(corrections[k], columnScales).relativeTo(measures[k].x());
      if (error <= MAX_ERROR_BY_ONE_PROBE && isStable(measures[k])) {
        verdicts[open[k]] = converged(steps, measures[k], error);
      } else if (steps == 0 && error < MAX_ERROR) {
        vectors.combine(1, corrections[k], 1, x[k]);
      }
    }
  }

  private DirectVerdict refine(double[] b, double[] x) {
    for (int i = 0; i < b.length; i++) {
      if (!Double.isFinite(b[i])) {
        Arrays.fill(x, 0);
        return DirectVerdict.failed(
            Status.NOT_FINITE, "b has " + b[i] + " in row " + i / factors.planes());
      }
    }
    double length = vectors.norm(b);
    if (length == 0) {
      Arrays.fill(x, 0);
      return new DirectVerdict(Status.ZERO_RIGHT_HAND_SIDE, 0, 0, 0, "");
    }
    if (isSingular) {
      System.arraycopy(b, 0, x, 0, x.length);
      applyInverse(x);
    }
    Defect defect = operand.defect(b, x);
    if (!Double.isFinite(vectors.norm(defect.magnitude) + vectors.norm(x))) {
      Arrays.fill(x, 0);
      return DirectVerdict.failed(Status.NOT_FINITE, "x is beyond the range of a double");
    }
    // Each correction is the error of the x before it, as long as they shrink.
    double error = Double.POSITIVE_INFINITY;
    double ratio = 0;
    int steps = 0;
    for (; steps < MAX_STEPS && error > MAX_BACKWARD_ERROR && ratio < 0.9; steps++) {
      double[] correction = defect.residual.clone();
      applyInverse(correction);
      double size = Sizes.of(correction, columnScales).relativeTo(Sizes.of(x, columnScales));
      ratio = size / error;
      if (!(ratio < 1)) {
        error = Math.max(error, size);
        break;
      }
      vectors.combine(1, correction, 1, x);
      defect = operand.defect(b, x);
      error = size;
    }
    return conclude(b, x, defect, steps, error, vectors.norm(defect.residual) / length);
  }

  /** Replaces vectors by their solutions: the shortest of the best fits, if A is singular. */
  private void applyInverse(double[]... given) {
    for (int k = 0; isSingular && k < given.length; k++) {
      nullBasis(!transposed).removeFromRightHandSide(given[k]);
    }
    factors.solve(given, given, transposed);
    for (int k = 0; isSingular && k < given.length; k++) {
      nullBasis(transposed).removeFromSolution(given[k]);
    }
  }

  NullBasis nullBasis(boolean ofTranspose) {
    NullBasis basis = nullBases[ofTranspose ? 1 : 0];
    if (basis == null) {
      basis = new NullBasis(factors, ofTranspose);
      nullBases[ofTranspose ? 1 : 0] = basis;
    }
    return basis;
  }

  private DirectVerdict conclude(
      double[] b, double[] x, Defect defect, int steps, double lastCorrection, double residual) {
    double distance = vectors.norm(rowScales, defect.residual);
    double rounding = 8 * EPSILON * vectors.norm(rowScales, defect.magnitude);
    boolean isSolved = distance <= Math.max(TOLERANCE * vectors.norm(rowScales, b), rounding);
    if (!isSolved && isSingular && !isRankInDoubt) {
      String note = "the matrix is singular, and b is outside its range; " + describeFree();
      return new DirectVerdict(Status.SINGULAR, steps, residual, Double.POSITIVE_INFINITY, note);
    }
    // The data are rounded too, which no refinement can undo.
    Sizes floor =
        Probe.solve(this::applyInverse, defect.magnitude, PROBES, columnScales, vectors.threads);
    double error = lastCorrection + EPSILON / 2 * floor.relativeTo(Sizes.of(x, columnScales));
    if (isRankInDoubt) {
      String note = "rounding hides whether the matrix is singular; " + describeFree();
      return new DirectVerdict(Status.ILL_CONDITIONED, steps, residual, 1 + error, note);
    }
    if (isSolved && error < (isSingular ? MAX_ERROR_IF_SINGULAR : MAX_ERROR)) {
      return converged(steps, residual, 0, error);
    }
    String note =
        String.format(
            Locale.ROOT,
            "the matrix is so ill-conditioned that x may be off by %.1g of its size",
            error);
    return new DirectVerdict(Status.ILL_CONDITIONED, steps, residual, error, note);
  }

  private DirectVerdict converged(int steps, Measures measures, double error) {
    double backward = measures.residual().scaled() / measures.x().scaled();
    return converged(steps, measures.relative(), backward, error);
  }

  private DirectVerdict converged(int steps, double residual, double backward, double error) {
    String note = isSingular ? "the matrix is singular, so x is one of many solutions" : "";
    return new DirectVerdict(
        Status.CONVERGED, steps, residual, backward, Math.max(error, EPSILON / 2), note);
  }

  private String describeFree() {
    return nullBasis(transposed).describe();
  }
}
