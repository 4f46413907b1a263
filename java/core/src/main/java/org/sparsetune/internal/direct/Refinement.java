package org.sparsetune.internal.direct;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.DirectVerdict.Kind;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * Solves with one set of factors, for A or for its transpose, and judges each solution against the
 * caller's matrix.
 *
 * <p>An error is the inverse times a residual, and rounding makes residuals that look random. So
 * solves with random vectors tell once how much the inverse amplifies them, and after that most
 * solutions need only their residual. The others are refined, which measures their error.
 */
final class Refinement {
  private static final double EPSILON = Math.ulp(1.0);
  private static final double MAX_ERROR = 1e-3;

  /** A b is outside the range if it is further from it than this, relative to its length. */
  private static final double TOLERANCE = 1e-8;

  /** A solution with a smaller backward error would gain little from refinement. */
  private static final double MAX_BACKWARD_ERROR = 1e-12;

  /** One random vector may miss the weakest direction, so its estimate needs a wide margin. */
  private static final double MAX_ERROR_BY_ONE_PROBE = 1e-8;

  private static final double MAX_ERROR_UNREFINED = 1e-4;

  /**
   * Heavy entries can drown the light ones that hold a structure, which then looks singular. So a
   * null space is trusted only if the rest of the matrix is far from having another.
   */
  private static final double MAX_ERROR_IF_SINGULAR = 1e-5;

  private static final int PROBES = 8;
  private static final int MAX_STEPS = 30;

  private final SparseRows a;
  private final Factorisation factors;
  private final boolean transposed;
  private final int threads;
  private final double[] rowScales;
  private final double[] columnScales;
  private final boolean isSingular;
  private final double largestEntry;

  /** The solution's size for scaled residuals of size 1, by one probe and by several. */
  private final Sizes roughGain;

  private @Nullable Sizes gain;
  private final @Nullable NullBasis[] nullBases = new NullBasis[2];

  Refinement(
      SparseRows a,
      double largestEntry,
      Factorisation factors,
      Sizes roughGain,
      boolean transposed,
      int threads) {
    this.roughGain = roughGain;
    this.a = a;
    this.factors = factors;
    this.transposed = transposed;
    this.threads = threads;
    rowScales = transposed ? factors.columnScales() : factors.rowScales();
    columnScales = transposed ? factors.rowScales() : factors.columnScales();
    isSingular = factors.freeUnknowns().length > 0;
    this.largestEntry = largestEntry;
  }

  /** Takes right-hand sides none of which is an x. */
  List<DirectVerdict> solve(double[][] b, double[][] x) {
    factors.solve(b, x, transposed);
    QuickResiduals.Measures[] measures =
        transposed ? null : new QuickResiduals(a, rowScales, columnScales).of(b, x, threads);
    List<DirectVerdict> verdicts = new ArrayList<>();
    for (int k = 0; k < b.length; k++) {
      DirectVerdict quick = measures == null ? null : acceptUnrefined(measures[k]);
      verdicts.add(quick != null ? quick : judge(b[k], x[k]));
    }
    return verdicts;
  }

  private @Nullable DirectVerdict acceptUnrefined(QuickResiduals.Measures measures) {
    Sizes x = measures.x();
    double residual = Math.sqrt(measures.residualSquares() / measures.givenSquares());
    boolean areSumsInRange = measures.givenSquares() > 1e-200 && measures.givenSquares() < 1e200;
    if (!areSumsInRange
        || !Double.isFinite(x.plain() + x.scaled() + residual)
        || !(measures.scaledResidual() <= MAX_BACKWARD_ERROR * x.scaled())
        || !(measures.plainResidual() <= MAX_BACKWARD_ERROR * largestEntry * x.plain())
        || (isSingular && residual > TOLERANCE)) {
      return null;
    }
    double noise = measures.scaledResidual() + EPSILON * x.scaled();

    double error = noise * roughGain.relativeTo(x);
    if (!(error <= MAX_ERROR_BY_ONE_PROBE)) {
      gain = gain == null ? Probe.solveScaled(factors, PROBES) : gain;
      error = noise * gain.relativeTo(x);
    }
    double bound = isSingular ? MAX_ERROR_IF_SINGULAR / 10 : MAX_ERROR_UNREFINED;
    return error <= bound ? converged(0, residual, error) : null;
  }

  private DirectVerdict judge(double[] b, double[] x) {
    for (int i = 0; i < b.length; i++) {
      if (!Double.isFinite(b[i])) {
        Arrays.fill(x, 0);
        return DirectVerdict.failed(Kind.NOT_FINITE, "b has " + b[i] + " in row " + i);
      }
    }
    double length = Norms.euclidean(b);
    if (length == 0) {
      Arrays.fill(x, 0);
      return new DirectVerdict(Kind.ZERO_RIGHT_HAND_SIDE, 0, 0, 0, "");
    }
    if (isSingular) {
      System.arraycopy(b, 0, x, 0, x.length);
      applyInverse(x);
    }
    Defect defect = new Defect(a, transposed, b, x, threads);
    if (!Double.isFinite(Norms.euclidean(defect.magnitude) + Norms.euclidean(x))) {
      Arrays.fill(x, 0);
      return DirectVerdict.failed(Kind.NOT_FINITE, "x is beyond the range of a double");
    }
    // Each correction is the error of the x before it, as long as they shrink.
    double error = Double.POSITIVE_INFINITY;
    double ratio = 0;
    int steps = 0;
    for (; steps < MAX_STEPS && error > EPSILON && ratio < 0.9; steps++) {
      double[] correction = defect.residual.clone();
      applyInverse(correction);
      double size = Sizes.of(correction, columnScales).relativeTo(Sizes.of(x, columnScales));
      ratio = size / error;
      if (!(ratio < 1)) {
        error = Math.max(error, size);
        break;
      }
      Arrays.setAll(x, i -> x[i] + correction[i]);
      defect = new Defect(a, transposed, b, x, threads);
      // A first correction this small leaves far less than itself behind.
      error = steps == 0 && size < MAX_ERROR_BY_ONE_PROBE ? size * size : size;
    }
    return conclude(b, x, defect, steps, error, Norms.euclidean(defect.residual) / length);
  }

  /** Replaces vectors by their solutions: the shortest of the best fits, if A is singular. */
  private void applyInverse(double[]... vectors) {
    for (int k = 0; isSingular && k < vectors.length; k++) {
      nullBasis(!transposed).removeFromRightHandSide(vectors[k]);
    }
    factors.solve(vectors, vectors, transposed);
    for (int k = 0; isSingular && k < vectors.length; k++) {
      nullBasis(transposed).removeFromSolution(vectors[k]);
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
    double distance = Norms.euclidean(defect.residual, rowScales);
    double rounding = 8 * EPSILON * Norms.euclidean(defect.magnitude, rowScales);
    boolean isSolved = distance <= Math.max(TOLERANCE * Norms.euclidean(b, rowScales), rounding);
    if (!isSolved && isSingular) {
      String note = "the matrix is singular, and b is outside its range; " + describeFree();
      return new DirectVerdict(Kind.SINGULAR, steps, residual, Double.POSITIVE_INFINITY, note);
    }
    // The data are rounded too, which no refinement can undo.
    Sizes floor = Probe.solve(this::applyInverse, defect.magnitude, PROBES, columnScales);
    double error = lastCorrection + EPSILON / 2 * floor.relativeTo(Sizes.of(x, columnScales));
    if (isSolved && isSingular && !(error < MAX_ERROR_IF_SINGULAR)) {
      String note = "rounding hides whether the matrix is singular; " + describeFree();
      return new DirectVerdict(Kind.ILL_CONDITIONED, steps, residual, 1 + error, note);
    }
    if (isSolved && error < MAX_ERROR) {
      return converged(steps, residual, error);
    }
    String note =
        String.format(
            Locale.ROOT,
            "the matrix is so ill-conditioned that x may be off by %.1g of its size",
            error);
    return new DirectVerdict(Kind.ILL_CONDITIONED, steps, residual, error, note);
  }

  private DirectVerdict converged(int steps, double residual, double error) {
    String note = isSingular ? "the matrix is singular, so x is one of many solutions" : "";
    return new DirectVerdict(Kind.CONVERGED, steps, residual, Math.max(error, EPSILON / 2), note);
  }

  private String describeFree() {
    return nullBasis(transposed).describe();
  }
}
