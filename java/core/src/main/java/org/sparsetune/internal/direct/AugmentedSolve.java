package org.sparsetune.internal.direct;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.runtime.Interruption;

/**
 * Solves a system [D M; Mᵀ E] z = f, of which only one block of z is wanted. That block alone is
 * judged. The factors may have the condition of Mᵀ M, or belong to a matrix with a shifted E. So
 * they only precondition CG, z is refined with residuals in twice the precision, and a probe first
 * shows that all this converges.
 */
public final class AugmentedSolve {
  private static final double EPSILON = Math.ulp(1.0);

  // The share of its terms that a null vector's product may have, and that a solution's residual
  // may.
  private static final double NULL = EPSILON;
  private static final double SOLVED = 256 * EPSILON;

  private static final double SETTLED = 1e-11;
  private static final double RECOVERED = 1e-5;
  private static final double MAX_BASIS_FLOPS = 2e10;
  private static final double MAX_BASIS_ENTRIES = 3e7;
  private static final int MAX_STEPS = 10;
  private static final int MAX_CG_STEPS = 500;

  /** CG ends when (r, z) has fallen so far. */
  private static final double FALL = 1e-14;

  private static final int PROBES = 3;

  private final JudgedMatrix matrix;
  private final Factorisation factors;
  private final Vectors vectors;
  private final double[] scales;
  private final double[] zero;
  private final int second;
  private final int from;
  private final int to;

  /** An orthonormal basis of the null space, in the caller's units. */
  private final List<double[]> basis = new ArrayList<>();

  private final boolean isReliable;

  /** Takes where the second block starts, and whether that is the wanted one. */
  public AugmentedSolve(
      Csr exact, Factorisation factors, int second, boolean wantsSecond, int threads) {
    matrix = new JudgedMatrix(new SquareMatrix(threads, SparseRows.of(exact)), threads);
    this.factors = factors;
    this.second = second;
    vectors = matrix.vectors;
    scales = factors.columnScales();
    zero = new double[scales.length];
    from = wantsSecond ? second : 0;
    to = wantsSecond ? scales.length : second;
    isReliable = findsNullSpace() && recoversRandomSolution(1) && recoversRandomSolution(2);
  }

  /** Returns whether the factors are good enough to solve with. */
  public boolean isReliable() {
    return isReliable;
  }

  private boolean findsNullSpace() {
    int count = factors.freeUnknowns().length;
    double entries = (double) count * scales.length;
    if (entries > MAX_BASIS_ENTRIES || entries * count > MAX_BASIS_FLOPS) {
      return false;
    }
    List<double[]> found = new ArrayList<>();
    for (int k = 0; k < count; k++) {
      double[] weights = new double[count];
      weights[k] = 1;
      double[] d = factors.nullVector(weights, false);
      refine(zero, d, second, d.length);
      Arrays.fill(d, 0, second, 0);
      if (!isWithin(NULL, zero, d)) {
        return false;
      }
      found.add(d);
    }
    for (double[] d : found) {
      removeNullPart(d);
      removeNullPart(d);
      vectors.scale(1 / vectors.norm(d), d, d);
      basis.add(d);
    }
    return true;
  }

  private void removeNullPart(double[] z) {
    for (double[] d : basis) {
      vectors.combine(-vectors.dot(null, d, z), d, 1, z);
    }
  }

  /** Takes each unknown to be as large as the largest, once they are scaled alike. */
  private boolean isWithin(double share, double[] f, double[] z) {
    double largest = Sizes.of(z, scales).scaled();
    double[] bounds = Arrays.stream(scales).map(scale -> largest * scale).toArray();
    double[] terms = matrix.defect(f, bounds).magnitude;
    double[] residual = matrix.defect(f, z).residual;
    return IntStream.range(0, z.length).allMatch(i -> Math.abs(residual[i]) <= share * terms[i]);
  }

  /** A random solution has a part in every direction, as the caller's may not. */
  private boolean recoversRandomSolution(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] negated = new double[scales.length];
    for (int i = second; i < negated.length; i++) {
      negated[i] = random.nextDouble(-1, 1) * scales[i];
    }
    removeNullPart(negated);
    double[] z = new double[negated.length];
    refine(matrix.defect(zero, negated).residual, z, second, z.length);
    vectors.combine(1, negated, 1, z);
    return Sizes.of(z, scales, second, z.length).scaled() <= RECOVERED;
  }

  /** Adds the correction for z's residual to it, and returns that. */
  private double[] correct(double[] f, double[] z) {
    double[] correction = inverseTimes(matrix.defect(f, z).residual);
    vectors.combine(1, correction, 1, z);
    return correction;
  }

  /**
   * One substitution meets the first block's equations. On the vectors that keep them met the
   * matrix is definite, so CG can go on from there (Gould, Hribar and Nocedal, 2001).
   */
  private double[] inverseTimes(double[] load) {
    double[] z = substitute(load);
    double[] r = matrix.defect(load, z).residual;
    double[] p = substitute(r);
    double rho = vectors.passes.dot(r, p);
    double goal = FALL * Math.max(Math.abs(rho), Math.abs(vectors.passes.dot(load, z)));
    for (int step = 0; step < MAX_CG_STEPS && Math.abs(rho) > goal; step++) {
      double[] minusQ = matrix.defect(zero, p).residual;
      double alpha = -rho / vectors.passes.dot(p, minusQ);
      if (!(alpha > 0 && Double.isFinite(alpha))) {
        break;
      }
      vectors.combine(alpha, p, 1, z);
      vectors.combine(alpha, minusQ, 1, r);
      double[] next = substitute(r);
      double before = rho;
      rho = vectors.passes.dot(r, next);
      vectors.combine(1, next, rho / before, p);
    }
    return z;
  }

  private double[] substitute(double[] r) {
    Interruption.check(Thread.currentThread());
    double[][] z = {new double[r.length]};
    factors.solve(new double[][] {r}, z, false);
    removeNullPart(z[0]);
    return z[0];
  }

  /** Returns the relative size of the last correction to some of z. */
  private double refine(double[] f, double[] z, int first, int end) {
    double change = Double.POSITIVE_INFINITY;
    for (int step = 0; step < MAX_STEPS && change > SETTLED; step++) {
      double before = change;
      change =
          Sizes.of(correct(f, z), scales, first, end).relativeTo(Sizes.of(z, scales, first, end));
      if (step > 2 && !(change < before)) {
        break;
      }
    }
    return change;
  }

  /**
   * Improves z, and returns the relative error of its wanted block, which is infinite if there is
   * no solution. Of many solutions it gives the one nearest to the z that it was given.
   */
  public double solve(double[] f, double[] z) {
    double change = refine(f, z, from, to);
    if (!basis.isEmpty() && !isWithin(SOLVED, f, z)) {
      return Double.POSITIVE_INFINITY;
    }
    // The data are rounded too, which no refinement can undo.
    Sizes floor =
        Probe.solve(
            this::solveForWanted,
            matrix.defect(f, z).magnitude,
            PROBES,
            scales,
            matrix.vectors.threads);
    return change + EPSILON / 2 * floor.relativeTo(Sizes.of(z, scales, from, to));
  }

  private void solveForWanted(double[][] loads) {
    for (double[] load : loads) {
      double[] z = inverseTimes(load);
      Arrays.fill(load, 0);
      System.arraycopy(z, from, load, from, to - from);
    }
  }
}
