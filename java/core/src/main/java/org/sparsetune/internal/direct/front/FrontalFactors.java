package org.sparsetune.internal.direct.front;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.direct.factors.Determinant;
import org.sparsetune.internal.direct.factors.FactorSummary;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.Sizes;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.direct.front.FrontSubstitution.Visitor;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.direct.kernel.Trapezoid;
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
  private FrontMemory memory;
  private final DoubleConsumer progress;
  private final double expectedFlops;

  /** For each side, the scales in the new numbering. */
  private final double[][] orderedScales;

  /** For each side, the scale of each plane of each unknown. */
  private final double[][] planeScales = new double[2][];

  private Balance balance;
  private boolean isFirst = true;

  /** For one right-hand side, and for the last larger number. */
  private final @Nullable FrontSubstitution[] substitutions = new FrontSubstitution[2];

  private @Nullable Sizes roughGain;
  private int negativePivots;
  private int[] zeroPivots = {};

  /** Finds the fronts for real factors in doubles. */
  public FrontalFactors(FrontPlan plan, Kernels backend, DoubleConsumer progress) {
    this(plan, EntryType.DOUBLE, backend, progress);
  }

  /**
   * Finds the fronts.
   *
   * @param progress hears which share of each factorisation is done
   * @throws OutOfMemoryError if the factors would not fit
   */
  public FrontalFactors(FrontPlan plan, EntryType type, Kernels backend, DoubleConsumer progress) {
    this.plan = plan;
    this.progress = progress;
    requireRoom(type);
    tree = plan.assemblyTree();
    factors = new FrontTree(tree, plan.kept.length, backend);
    memory = new FrontMemory(tree, type.bytes);
    balance = plan.balance;
    orderedScales = new double[tree.sides][factors.unknowns];
    double flops = 0;
    for (int front = 0; front < tree.rows.length; front++) {
      flops += FrontTree.flops(tree.rows[front].length, tree.fronts.pivots(front));
    }
    expectedFlops = flops;
  }

  private void requireRoom(EntryType type) {
    MemoryBudget.requireRoom(plan.peakBytes(type), () -> describeNeed(type));
  }

  private String describeNeed(EntryType type) {
    return String.format(
        Locale.ROOT,
        "the factors need %,d MiB for %,d entries, and %,d MiB while they are made",
        Math.ceilDiv(plan.bytes(type), 1 << 20),
        plan.bytes(type) / type.bytes,
        Math.ceilDiv(plan.peakBytes(type), 1 << 20));
  }

  /** Factorises real values, which are listed row by row, in doubles. */
  public void factorise(double[] values) {
    SparseRows a = new SparseRows(plan.matrix.start(), plan.matrix.column(), values);
    factorise(new SquareMatrix(tree.tasks.threads, a), EntryType.DOUBLE);
  }

  /**
   * Replaces the factors. The first call must pass the values that the plan was made for. Doubles
   * take over from floats that break down.
   *
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  public void factorise(SquareMatrix a, EntryType type) {
    if (!isFirst) {
      balance = balance.renewed(a.sizes(), isSymmetric(), tree.tasks.threads);
    }
    isFirst = false;
    planeScales[0] = repeated(balance.rows(), type.planes);
    planeScales[1] = repeated(balance.columns(), type.planes);
    for (int side = 0; side < tree.sides; side++) {
      double[] scales = side == 0 ? balance.rows() : balance.columns();
      tree.order[side].toNew(scales, orderedScales[side], new Vectors(tree.tasks.threads));
      for (int i = factors.unknowns - factors.kept; i < factors.unknowns; i++) {
        orderedScales[side][i] *= KEPT_SCALE;
      }
    }
    WorkMeter meter = new WorkMeter(expectedFlops, progress);
    if (type == EntryType.FLOAT && holdsInFloats(a, meter)) {
      return;
    }
    EntryType exact = type == EntryType.FLOAT ? EntryType.DOUBLE : type;
    eliminate(a, exact, meter, false);
    if (!judgePivots() && expectedFlops <= MAX_STRICT_FLOPS) {
      eliminate(a, exact, meter, true);
      judgePivots();
    }
  }

  private static double[] repeated(double[] values, int times) {
    double[] longer = times == 1 ? values : new double[values.length * times];
    for (int i = 0; times > 1 && i < longer.length; i++) {
      longer[i] = values[i / times];
    }
    return longer;
  }

  /** Floats cannot tell a small pivot from their own rounding. */
  private boolean holdsInFloats(SquareMatrix a, WorkMeter meter) {
    eliminate(a, EntryType.FLOAT, meter, false);
    PivotCensus census = PivotCensus.of(factors);
    negativePivots = census.negative;
    zeroPivots = census.zeros.toArray();
    return !census.hasOverflowed && census.small + zeroPivots.length == 0;
  }

  private void eliminate(SquareMatrix a, EntryType type, WorkMeter meter, boolean isStrict) {
    if (memory.entryBytes != type.bytes) {
      memory.close();
      requireRoom(type);
      memory = new FrontMemory(tree, type.bytes);
    }
    factors.type = type;
    roughGain = null;
    try {
      memory.reset();
      new NumericPhase(factors, memory, a, orderedScales, meter, isStrict).run();
    } catch (OutOfMemoryError e) {
      memory.close();
      throw new OutOfMemoryError(
          describeNeed(type) + ", and more for any pivots that are delayed: " + e.getMessage());
    }
    factors.takeStock();
  }

  /**
   * Finds the zero pivots, and returns whether they surely show the rank. Under a loose threshold,
   * the factors can hide a null vector among many pivots, but they still amplify a random vector.
   */
  private boolean judgePivots() {
    PivotCensus census = PivotCensus.of(factors);
    if (census.hasOverflowed) {
      throw new ArithmeticException("the factors' entries have grown beyond the range of a double");
    }
    double largestNoise = 0;
    if (census.small > 0 || !(roughGain().scaled() < MIN_SUSPECT_GAIN)) {
      boolean isSemidefinite = isSelfAdjoint() && census.largeNegative == 0;
      largestNoise = PivotNoise.zeroNoise(factors, isSemidefinite);
      if (largestNoise > 0) {
        census = PivotCensus.of(factors);
        roughGain = null;
      }
    }
    negativePivots = census.negative;
    zeroPivots = census.zeros.toArray();
    return largestNoise < MAX_SURE_NOISE && roughGain().scaled() < MAX_SURE_GAIN;
  }

  /** Returns the result of one scaled {@link Probe}. */
  public Sizes roughGain() {
    if (roughGain == null) {
      roughGain = Probe.solveScaled(this, 1, tree.tasks.threads);
    }
    return roughGain;
  }

  public EntryType type() {
    return factors.type;
  }

  @Override
  public int planes() {
    return factors.type.planes;
  }

  /** Returns whether the matrix is real and symmetric, or Hermitian. */
  public boolean isSelfAdjoint() {
    return isSymmetric() && type() != EntryType.COMPLEX;
  }

  /** Returns whether one triangle stands for both. */
  public boolean isSymmetric() {
    return tree.sides == 1;
  }

  /** Returns how many eigenvalues of a self-adjoint matrix are negative. */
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
    int most =
        (long) factors.unknowns * planes() * Lanes.MAX < Integer.MAX_VALUE / 2 ? Lanes.MAX : 1;
    for (int first = 0; first < b.length; first += most) {
      int end = Math.min(first + most, b.length);
      FrontSubstitution steps = substitution(end - first);
      double[][] given = Arrays.copyOfRange(b, first, end);
      // The adjoint is the transpose between two conjugations.
      boolean conjugates = transposed && type() == EntryType.COMPLEX;
      steps.forward(
          firstSide, access(firstSide, given, steps, conjugates)::add, Visitor.NONE, true);
      steps.backward(
          lastSide, writer(lastSide, Arrays.copyOfRange(x, first, end), steps, transposed));
    }
  }

  /** Solves in place for eight real vectors that are interleaved. */
  public void solveInterleaved(double[] x) {
    FrontSubstitution steps = substitution(Trapezoid.STRIP);
    int last = tree.sides - 1;
    steps.forward(
        0, new InterleavedVectors(factors, 0, orderedScales[0], x)::add, Visitor.NONE, true);
    steps.backward(last, new InterleavedVectors(factors, last, orderedScales[last], x)::set);
  }

  private CallerVectors access(
      int side, double[][] vectors, FrontSubstitution steps, boolean conjugates) {
    return new CallerVectors(factors, side, orderedScales[side], vectors, steps.lanes, conjugates);
  }

  /** A Hermitian substitution ends with the conjugate of the solution. */
  private Visitor writer(int side, double[][] x, FrontSubstitution steps, boolean transposed) {
    return access(side, x, steps, transposed || type() == EntryType.HERMITIAN)::set;
  }

  /** Sets x to the inverse of the Cholesky factor's adjoint times z, or its conjugate. */
  public void sample(double[] z, double[] x) {
    FrontSubstitution steps = substitution(1);
    System.arraycopy(z, 0, steps.middle, 0, z.length);
    steps.backward(0, writer(0, new double[][] {x}, steps, false));
  }

  @Override
  public int[] freeUnknowns() {
    if (zeroPivots.length == 0) {
      return zeroPivots;
    }
    int[] columns = factors.pivotColumns();
    int planes = planes();
    int[] free = new int[zeroPivots.length * planes];
    Arrays.setAll(free, k -> columns[zeroPivots[k / planes]] * planes + k % planes);
    return free;
  }

  @Override
  public double[] nullVector(double[] weights, boolean transposed) {
    FrontSubstitution steps = substitution(1);
    Arrays.fill(steps.middle, 0);
    for (int k = 0; k < weights.length; k++) {
      steps.middle[zeroPivots[k / planes()] * planes() + k % planes()] = weights[k];
    }
    int side = transposed ? 0 : tree.sides - 1;
    double[] vector = new double[steps.middle.length];
    steps.backward(side, writer(side, new double[][] {vector}, steps, transposed));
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
    int planes = planes();
    for (int k = 0; k < diagonal.length; k++) {
      boolean isZero = type() == EntryType.HERMITIAN && k % planes == 1;
      double entry = isZero ? 0 : ordered[order.newOf(k / planes) * planes + k % planes];
      diagonal[k] = entry * planeScales[0][k] * planeScales[1][k];
    }
    return diagonal;
  }

  /** Returns what the elimination has left of the unknowns that the plan keeps, in their order. */
  public double[][] schurComplement() {
    int[] kept = plan.kept;
    double[][] complement = new double[kept.length][kept.length * planes()];
    int[] place = Arrays.stream(kept).map(tree.order[0]::newOf).toArray();
    int first = factors.unknowns - kept.length;
    for (int i = 0; i < kept.length; i++) {
      Front front = factors.fronts[factors.fronts.length - 1];
      for (int k = 0; k < complement[i].length; k++) {
        int j = k / planes();
        int plane = k % planes();
        int row = place[i] - first;
        int column = place[j] - first;
        double entry =
            row >= column
                ? front.lower.get(row, column, plane)
                : type().mirror(plane) * front.upper.get(column, row, plane);
        complement[i][k] =
            entry / orderedScales[0][place[i]] / orderedScales[tree.sides - 1][place[j]];
      }
    }
    return complement;
  }

  @Override
  public double[] rowScales() {
    return planeScales[0];
  }

  @Override
  public double[] columnScales() {
    return planeScales[1];
  }

  @Override
  public Determinant determinant() {
    if (zeroPivots.length > 0) {
      return Determinant.ZERO;
    }
    return PivotProduct.determinant(factors, balance, negativePivots);
  }

  @Override
  public FactorSummary summary() {
    boolean isDefinite = isSelfAdjoint() && negativePivots == 0 && zeroPivots.length == 0;
    FactorSummary.Kind symmetricKind =
        isDefinite ? FactorSummary.Kind.CHOLESKY : FactorSummary.Kind.LDLT;
    return new FactorSummary(
        isSymmetric() ? symmetricKind : FactorSummary.Kind.LU,
        plan.ordering,
        factors.entries,
        factors.flops,
        factors.storedEntries * type().bytes,
        factors.delayedPivots);
  }

  @Override
  public void close() {
    memory.close();
  }
}
