package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.direct.factors.Determinant;
import org.sparsetune.internal.direct.factors.FactorSummary;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.front.FrontSubstitution.Visitor;
import org.sparsetune.internal.direct.symbolic.AssemblyTree;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.runtime.MemoryBudget;

/**
 * Multifrontal factors of a scaled matrix. They suit any values, those of a singular matrix too.
 */
public final class FrontalFactors implements Factorisation {
  /** Shrinks the rows and columns that are kept, so that they have no say in the pivoting. */
  private static final double KEPT_SCALE = 0x1p-200;

  /**
   * A matrix that is singular within rounding has about 1e14 over the root of its size, or more.
   */
  private static final double MIN_SUSPECT_GAIN = 1e9;

  private static final double MAX_SURE_GAIN = 1e13;
  private static final double MAX_SURE_NOISE = 1e-10;

  /** Strict pivoting takes about ten times as long, so a larger matrix keeps its first factors. */
  private static final double MAX_STRICT_FLOPS = 2e9;

  private final FrontPlan plan;
  private final AssemblyTree tree;
  private final FrontTree factors;
  private final FrontMemory memory;
  private final DoubleConsumer progress;
  private final double expectedFlops;

  /** For each side, the scales in the new numbering. */
  private final double[][] orderedScales;

  private Balance balance;
  private boolean isFirst = true;

  /** For one right-hand side, and for the last larger number. */
  private final @Nullable FrontSubstitution[] substitutions = new FrontSubstitution[2];

  private Sizes roughGain = new Sizes(0, 0);
  private int negativePivots;
  private int[] zeroPivots = {};

  /**
   * Finds the fronts.
   *
   * @param progress hears which share of each factorisation is done
   * @throws OutOfMemoryError if the factors would not fit
   */
  public FrontalFactors(FrontPlan plan, Kernels backend, DoubleConsumer progress) {
    this.plan = plan;
    this.progress = progress;
    MemoryBudget.requireRoom(plan.peakBytes(), this::describeNeed);
    tree = plan.assemblyTree();
    factors = new FrontTree(tree, plan.kept.length, backend);
    memory = new FrontMemory(tree);
    balance = plan.balance;
    orderedScales = new double[tree.sides][factors.unknowns];
    expectedFlops =
        IntStream.range(0, tree.rows.length)
            .mapToDouble(
                front -> FrontTree.flops(tree.rows[front].length, tree.fronts.pivots(front)))
            .sum();
  }

  private String describeNeed() {
    return String.format(
        Locale.ROOT,
        "the factors need %,d MiB for %,d entries, and %,d MiB while they are made",
        Math.ceilDiv(plan.bytes(), 1 << 20),
        plan.bytes() / Double.BYTES,
        Math.ceilDiv(plan.peakBytes(), 1 << 20));
  }

  /** The first call must pass the values that the plan was made for. */
  @Override
  public boolean factorise(double[] values) {
    if (!isFirst) {
      SparseRows a = new SparseRows(plan.matrix.start(), plan.matrix.column(), values);
      balance = balance.renewed(a, isSymmetric(), tree.tasks.threads);
    }
    for (int side = 0; side < tree.sides; side++) {
      double[] scales = side == 0 ? balance.rows() : balance.columns();
      int[] old = tree.order[side].oldIndices();
      int firstKept = factors.unknowns - factors.kept;
      Arrays.setAll(orderedScales[side], i -> scales[old[i]] * (i < firstKept ? 1 : KEPT_SCALE));
    }
    WorkMeter meter = new WorkMeter(expectedFlops, progress);
    try {
      eliminate(values, meter, false);
      if (!judgePivots() && expectedFlops <= MAX_STRICT_FLOPS) {
        eliminate(values, meter, true);
        judgePivots();
      }

    } catch (OutOfMemoryError e) {
      memory.close();
      throw new OutOfMemoryError(
          describeNeed() + ", and more for any pivots that are delayed: " + e.getMessage());
    } finally {
      isFirst = false;
    }
    return true;
  }

  private void eliminate(double[] values, WorkMeter meter, boolean isStrict) {
    memory.reset();
    new NumericPhase(factors, memory, values, orderedScales, meter, isStrict).run();
    factors.takeStock();
  }

  /**
   * Finds the zero pivots, and returns whether they surely show the rank. Under a loose threshold,
   * the factors can hide a null vector among many pivots, but they still amplify a random vector.
   */
  private boolean judgePivots() {
    PivotCensus census = PivotCensus.of(factors);
    double largestNoise = 0;
    roughGain = Probe.solveScaled(this, 1);
    if (census.small() > 0 || !(roughGain.scaled() < MIN_SUSPECT_GAIN)) {
      boolean isSemidefinite = isSymmetric() && census.largeNegative() == 0;
      largestNoise = PivotNoise.zeroNoise(factors, isSemidefinite);
      if (largestNoise > 0) {
        census = PivotCensus.of(factors);
        roughGain = Probe.solveScaled(this, 1);
      }
    }
    negativePivots = census.negative();
    zeroPivots = census.zeros();
    return largestNoise < MAX_SURE_NOISE && roughGain.scaled() < MAX_SURE_GAIN;
  }

  /** Returns the result of one scaled {@link Probe}. */
  public Sizes roughGain() {
    return roughGain;
  }

  public boolean isSymmetric() {
    return tree.sides == 1;
  }

  /** Returns how many eigenvalues of a symmetric matrix are negative. */
  public int negativePivots() {
    return negativePivots;
  }

  public int zeroPivots() {
    return zeroPivots.length;
  }

  private FrontSubstitution substitution(int vectors) {
    int lanes = Lanes.holding(vectors);
    int slot = lanes == 1 ? 0 : 1;
    FrontSubstitution kept = substitutions[slot];
    if (kept == null || kept.lanes != lanes || !kept.fits()) {
      kept = new FrontSubstitution(factors, lanes);
      substitutions[slot] = kept;
    }
    return kept;
  }

  @Override
  public void solve(double[][] b, double[][] x, boolean transposed) {
    int firstSide = transposed ? tree.sides - 1 : 0;
    int lastSide = tree.sides - 1 - firstSide;
    int most = (long) factors.unknowns * Lanes.MAX < Integer.MAX_VALUE / 2 ? Lanes.MAX : 1;
    for (int first = 0; first < b.length; first += most) {
      int end = Math.min(first + most, b.length);
      FrontSubstitution steps = substitution(end - first);
      double[][] given = Arrays.copyOfRange(b, first, end);
      steps.forward(firstSide, reader(firstSide, given, steps.lanes), Visitor.NONE, true);
      steps.backward(lastSide, writer(lastSide, Arrays.copyOfRange(x, first, end), steps.lanes));
    }
  }

  private Visitor reader(int side, double[][] b, int lanes) {
    int[] old = tree.order[side].oldIndices();
    double[] scales = orderedScales[side];
    int[] first = tree.fronts.first;
    return (index, w) -> {
      for (int lane = 0; lane < b.length; lane++) {
        double[] vector = b[lane];
        int at = factors.fronts[index].inherited * lanes + lane;
        for (int i = first[index], end = first[index + 1]; i != end; i++, at += lanes) {
          w[at] += vector[old[i]] * scales[i];
        }
      }
    };
  }

  private Visitor writer(int side, double[][] x, int lanes) {
    int[] old = tree.order[side].oldIndices();
    double[] scales = orderedScales[side];
    int[] first = tree.fronts.first;
    return (index, w) -> {
      for (int lane = 0; lane < x.length; lane++) {
        double[] vector = x[lane];
        int at = factors.fronts[index].inherited * lanes + lane;
        for (int i = first[index], end = first[index + 1]; i != end; i++, at += lanes) {
          vector[old[i]] = w[at] * scales[i];
        }
      }
    };
  }

  /** Sets x to the inverse of the transposed Cholesky factor times z. */
  public void sample(double[] z, double[] x) {
    FrontSubstitution steps = substitution(1);
    System.arraycopy(z, 0, steps.middle, 0, z.length);
    steps.backward(0, writer(0, new double[][] {x}, 1));
  }

  @Override
  public int[] freeUnknowns() {
    if (zeroPivots.length == 0) {
      return zeroPivots;
    }
    int[] columns = factors.pivotColumns();
    return Arrays.stream(zeroPivots).map(pivot -> columns[pivot]).toArray();
  }

  @Override
  public double[] nullVector(double[] weights, boolean transposed) {
    FrontSubstitution steps = substitution(1);
    Arrays.fill(steps.middle, 0);
    for (int k = 0; k < zeroPivots.length; k++) {
      steps.middle[zeroPivots[k]] = weights[k];
    }
    int side = transposed ? 0 : tree.sides - 1;
    double[] vector = new double[factors.unknowns];
    steps.backward(side, writer(side, new double[][] {vector}, 1));
    return vector;
  }

  /** Returns whether {@link #inverseDiagonal} works: a matching has moved no column. */
  public boolean keepsDiagonal() {
    return Arrays.equals(tree.order[0].oldIndices(), tree.order[tree.sides - 1].oldIndices());
  }

  /** Returns the diagonal of the inverse of a matrix that is not singular. */
  public double[] inverseDiagonal() {
    double[] ordered = SelectedInverse.diagonal(factors);
    Permutation order = tree.order[0];
    double[] diagonal = new double[ordered.length];
    Arrays.setAll(
        diagonal, i -> ordered[order.newOf(i)] * balance.rows()[i] * balance.columns()[i]);
    return diagonal;
  }

  /** Returns what the elimination has left of the unknowns that the plan keeps, in their order. */
  public double[][] schurComplement() {
    int[] kept = plan.kept;
    double[][] complement = new double[kept.length][kept.length];
    int[] place = Arrays.stream(kept).map(tree.order[0]::newOf).toArray();
    int first = factors.unknowns - kept.length;
    for (int i = 0; i < kept.length; i++) {
      Front front = factors.fronts[factors.fronts.length - 1];
      for (int j = 0; j < kept.length; j++) {
        int row = place[i] - first;
        int column = place[j] - first;
        double entry = row >= column ? front.lower.get(row, column) : front.upper.get(column, row);
        complement[i][j] =
            entry / orderedScales[0][place[i]] / orderedScales[tree.sides - 1][place[j]];
      }
    }
    return complement;
  }

  @Override
  public double[] rowScales() {
    return balance.rows();
  }

  @Override
  public double[] columnScales() {
    return balance.columns();
  }

  @Override
  public Determinant determinant() {
    if (zeroPivots.length > 0) {
      return Determinant.ZERO;
    }
    int sign = negativePivots % 2 == 0 ? 1 : -1;
    double log = 0;
    long exponent = 0;
    for (Front front : factors.fronts) {
      for (int j = 0; j < front.eliminated; j++) {
        log += StrictMath.log(Math.abs(front.pivots[j]));
      }
      if (front.order != null) {
        sign *= Determinant.signOf(front.order[0]) * Determinant.signOf(front.order[1]);
      }
    }
    for (int i = 0; i < factors.unknowns; i++) {
      exponent += Math.getExponent(balance.rows()[i]) + Math.getExponent(balance.columns()[i]);
    }
    sign *= Determinant.signOf(tree.order[0].oldIndices());
    sign *= Determinant.signOf(tree.order[tree.sides - 1].oldIndices());
    return new Determinant(sign, log - exponent * StrictMath.log(2));
  }

  @Override
  public FactorSummary summary() {
    boolean isDefinite = negativePivots == 0 && zeroPivots.length == 0;
    FactorSummary.Kind symmetricKind =
        isDefinite ? FactorSummary.Kind.CHOLESKY : FactorSummary.Kind.LDLT;
    return new FactorSummary(
        isSymmetric() ? symmetricKind : FactorSummary.Kind.LU,
        plan.ordering,
        factors.entries,
        factors.flops,
        factors.storedEntries * Double.BYTES,
        factors.delayedPivots);
  }

  @Override
  public void close() {
    memory.close();
  }
}
