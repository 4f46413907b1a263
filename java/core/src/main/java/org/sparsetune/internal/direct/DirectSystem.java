package org.sparsetune.internal.direct;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Patterns;
import org.sparsetune.internal.algebra.ValueOrder;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Planes;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.factors.SquareMatrix;
import org.sparsetune.internal.direct.front.FrontPlan;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.direct.kernel.EntryType;
import org.sparsetune.internal.direct.replay.ReplayLu;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.matrix.SparseRows;
import org.sparsetune.internal.runtime.Interruption;

/**
 * A square matrix and its complete factors. Making one orders the matrix, which tells what the
 * factors will cost, and {@link #factorise} then makes them. One thread uses it at a time.
 *
 * <p>Whatever orders or factorises throws {@link CancellationException} if the thread is
 * interrupted, {@link OutOfMemoryError} with the factors' size if they do not fit, and {@link
 * IllegalArgumentException} for a value that is not finite. There are then no factors until an
 * update succeeds.
 *
 * <p>The vectors of a complex matrix have each real part before its imaginary part.
 */
public final class DirectSystem implements AutoCloseable {
  /** A smaller symmetric matrix gains too little from factors that ignore its symmetry. */
  private static final int MIN_SYMMETRIC_REPLAY_ROWS = 1000;

  private final DirectSettings settings;

  /** Gives the pattern, and the order in which new values come. */
  private final AnyCsr source;

  private final SquareMatrix a;
  private final SymmetryCheck check;
  private final JudgedMatrix judged;

  /** The fronts for the present values, until factors are made from them. */
  private @Nullable FrontPlan plan;

  private @Nullable Factorisation factors;
  private boolean isFactorised;

  /** The precision that new factors are tried in. */
  private Precision wanted = Precision.DOUBLE;

  /** For A and for its adjoint. */
  private final @Nullable JudgedSolve[] solves = new JudgedSolve[2];

  /** Copies and orders a square matrix. */
  public DirectSystem(AnyCsr matrix, DirectSettings settings) {
    this.settings = settings;
    a = copyOf(matrix, settings.threads());
    check = new SymmetryCheck(a, settings.threads());
    judged = new JudgedMatrix(a, settings.threads());
    chooseFactors();
    source = matrix.share();
  }

  /** Makes factors without fronts at once if they are cheap, and else only plans the fronts. */
  private void chooseFactors() {
    dropFactors();
    boolean isSymmetric = check.isMirrored();
    boolean mayReplay =
        a.planes() == 1
            && settings.order() == null
            && (!isSymmetric || mayBeNetwork(a.part(0), settings.threads()));
    ReplayLu replay = mayReplay ? ReplayLu.ifCheaper(a.part(0)) : null;
    isFactorised = replay != null && replay.factorise(a.part(0).value());
    factors = isFactorised ? replay : null;
    plan = isFactorised ? null : plan(false);
  }

  /** A power grid's optimisation is symmetric, but not definite. */
  private static boolean mayBeNetwork(SparseRows a, int threads) {
    return a.rows() >= MIN_SYMMETRIC_REPLAY_ROWS
        && (a.value().length == a.rows()
            || a.ranges(threads).findAny(i -> a.entry(i, i) <= 0) >= 0);
  }

  private FrontPlan plan(boolean keepsDiagonal) {
    FrontPlan.Terms terms = new FrontPlan.Terms(settings.order(), keepsDiagonal);
    return new FrontPlan(a.sizes(), check.isMirrored(), terms, settings.threads());
  }

  /**
   * Returns A₂₂ - A₂₁ A₁₁⁻¹ A₁₂, where block 2 holds some distinct unknowns. It chooses the order.
   *
   * @throws ArithmeticException if A₁₁ is singular
   */
  public static double[][] schurComplement(AnyCsr matrix, int[] kept, DirectSettings settings) {
    SquareMatrix a = copyOf(matrix, settings.threads());
    SymmetryCheck check = new SymmetryCheck(a, settings.threads());
    FrontPlan.Terms terms = new FrontPlan.Terms(null, true, kept);
    FrontPlan plan = new FrontPlan(a.sizes(), check.isMirrored(), terms, settings.threads());
    EntryType type = check.entryType(Precision.DOUBLE);
    try (FrontalFactors fronts =
        new FrontalFactors(plan, type, settings.backend(), settings.progress())) {
      fronts.factorise(a, type);
      requireRegular(fronts, "the block of the other unknowns");
      settings.progress().accept(1);
      return fronts.schurComplement();
    }
  }

  private static SquareMatrix copyOf(AnyCsr matrix, int threads) {
    if (matrix.nonzeros() > Pattern.MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "the matrix has %d entries, but at most %d can be factorised"
              .formatted(matrix.nonzeros(), Pattern.MAX_DIMENSION));
    }
    SparseRows real = SparseRows.of(matrix.real(), threads);
    Csr other = matrix.imaginary();
    if (other == null) {
      return new SquareMatrix(threads, real);
    }
    double[] imaginary = new double[real.value().length];
    other.view().readValues(0, imaginary, 0, imaginary.length);
    return new SquareMatrix(threads, real, new SparseRows(real.start(), real.column(), imaginary));
  }

  public boolean isComplex() {
    return a.planes() == 2;
  }

  /** Returns the arithmetic of a factorisation, which is a prediction until there has been one. */
  public double flops() {
    return plan != null
        ? plan.flops() * check.entryType(Precision.DOUBLE).flops()
        : factors().summary().flops();
  }

  /**
   * Returns the memory that making the factors in doubles takes, or that they hold once they are
   * made.
   */
  public long bytes() {
    return plan != null
        ? plan.peakBytes(check.entryType(Precision.DOUBLE))
        : factors().summary().bytes();
  }

  /** Is {@link #factorise(Precision)} in doubles. */
  public DirectSystem factorise() {
    return factorise(Precision.DOUBLE);
  }

  /**
   * Makes the first factors, or replaces floats by doubles on the same analysis, and returns this
   * system. It closes the system if that fails.
   *
   * <p>Floats serve only as a preconditioner, through {@link #factors}, and whatever judges a
   * solution or the rank replaces them. The factors are doubles anyway if they are complex or have
   * no fronts, or if floats break down.
   */
  public DirectSystem factorise(Precision precision) {
    try {
      wanted = precision;
      isFactorised &= precision == Precision.FLOAT || !isInFloats();
      factoriseValues();
      return this;
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  private boolean isInFloats() {
    return factors instanceof FrontalFactors fronts && fronts.type() == EntryType.FLOAT;
  }

  /** Returns that of the present factors. */
  public Precision precision() {
    return isInFloats() ? Precision.FLOAT : Precision.DOUBLE;
  }

  private void factoriseValues() {
    Interruption.check(Thread.currentThread());
    if (!isFactorised && factors instanceof FrontalFactors fronts) {
      fronts.factorise(a, check.entryType(wanted));
    } else if (!isFactorised
        && !(factors instanceof ReplayLu replay && replay.factorise(a.part(0).value()))) {
      makeFronts();
    }
    isFactorised = true;
    wanted = precision();
    settings.progress().accept(1);
  }

  /** Factors without fronts stay in use if this fails. */
  private FrontalFactors makeFronts() {
    FrontPlan next = plan != null ? plan : plan(false);
    plan = null;
    EntryType type = check.entryType(wanted);
    FrontalFactors fronts = new FrontalFactors(next, type, settings.backend(), settings.progress());
    try {
      fronts.factorise(a, type);
    } catch (Throwable e) {
      fronts.close();
      throw e;
    }
    dropFactors();
    factors = fronts;
    isFactorised = true;
    return fronts;
  }

  /** Returns the present factors, once any floats have been replaced. */
  private Factorisation inDoubles() {
    if (isFactorised && isInFloats()) {
      wanted = Precision.DOUBLE;
      isFactorised = false;
      factoriseValues();
    }
    return factors();
  }

  /** Returns the factors as fronts, which know more than others, and stay from then on. */
  private FrontalFactors fronts() {
    return inDoubles() instanceof FrontalFactors fronts ? fronts : makeFronts();
  }

  /** Factorises new values, which come in the order that the first matrix takes them in. */
  public void update(double[] given) {
    if (isComplex()) {
      try (AnyCsr next = source.withValues(given, settings.threads())) {
        update(next);
      }
    } else {
      double[] values = a.part(0).value();
      source.real().arrange(given, values, settings.threads());
      isFactorised = false;
      ValueOrder.check(source.real(), given, position -> values[(int) position]);
      refactorise();
    }
  }

  /** Factorises another matrix on the same pattern, as {@link #factorise(Precision)} would. */
  public void update(AnyCsr next, Precision precision) {
    wanted = precision;
    update(next);
  }

  /** Does the same in the precision of the present factors. */
  public void update(AnyCsr next) {
    if (next.parts() != a.planes()) {
      throw new IllegalArgumentException(
          isComplex()
              ? "the factors are complex, but the new matrix is real; ComplexMatrix.of converts it"
              : "the factors are real, but the new matrix is complex; start from a ComplexMatrix");
    }
    Patterns.checkSame(source.real(), next.real(), settings.threads());
    for (int plane = 0; plane < a.planes(); plane++) {
      double[] values = a.part(plane).value();
      requireNonNull(plane == 0 ? next.real() : next.imaginary())
          .view()
          .readValues(0, values, 0, values.length);
    }
    refactorise();
  }

  private void refactorise() {
    isFactorised = false;
    plan = null;
    Arrays.fill(solves, null);
    a.noteNewValues();
    check.noteNewValues();
    judged.noteNewValues();
    // Factors without fronts need no check: they ignore symmetry, and refuse what is not finite.
    if (factors == null
        || (factors instanceof FrontalFactors fronts
            && fronts.isSymmetric() != check.isMirrored())) {
      chooseFactors();
    }
    factoriseValues();
  }

  /** Returns the present factors, which stay this system's. They solve without refinement. */
  public Factorisation factors() {
    if (factors == null || !isFactorised) {
      throw new IllegalStateException("there are no factors, since the last update failed");
    }
    return factors;
  }

  /** Returns the factors of a real symmetric or a Hermitian matrix, and null for any other. */
  public @Nullable FrontalFactors symmetricFactors() {
    return check.isSelfAdjoint() ? fronts() : null;
  }

  /** Solves with the transpose, which is not conjugated. */
  public List<DirectVerdict> solveTransposed(double[][] b, double[][] x) {
    if (!isComplex()) {
      return solve(b, x, true);
    }
    return check.isSymmetric() ? solve(b, x, false) : solveConjugated(b, x);
  }

  private List<DirectVerdict> solveConjugated(double[][] b, double[][] x) {
    double[][] conjugates = Arrays.stream(b).map(double[]::clone).toArray(double[][]::new);
    Arrays.stream(conjugates).forEach(Planes::conjugate);
    List<DirectVerdict> verdicts = solve(conjugates, x, true);
    Arrays.stream(x).forEach(Planes::conjugate);
    return verdicts;
  }

  /**
   * Solves with A or its adjoint, refines where that is needed, and judges each x. No b may be an
   * x.
   */
  public List<DirectVerdict> solve(double[][] b, double[][] x, boolean transposed) {
    try {
      return solveOrThrow(b, x, transposed);
    } catch (CancellationException e) {
      return Collections.nCopies(b.length, DirectVerdict.failed(Status.INTERRUPTED, ""));
    }
  }

  private List<DirectVerdict> solveOrThrow(double[][] b, double[][] x, boolean transposed) {
    Interruption.check(Thread.currentThread());
    List<DirectVerdict> verdicts = judgedSolve(transposed).solve(b, x);
    for (DirectVerdict verdict : verdicts) {
      // The matrix may be singular, which only fronts can tell.
      if (verdict.status() == Status.ILL_CONDITIONED && factors instanceof ReplayLu) {
        makeFronts();
        return judgedSolve(transposed).solve(b, x);
      }
    }
    return verdicts;
  }

  private JudgedSolve judgedSolve(boolean transposed) {
    int side = transposed && !check.isSelfAdjoint() ? 1 : 0;
    JudgedSolve solve = solves[side];
    if (solve == null) {
      JudgedMatrix matrix = side == 0 ? judged : new JudgedMatrix(a.adjoint(), settings.threads());
      solve = new JudgedSolve(matrix, inDoubles(), side == 1);
      solves[side] = solve;
    }
    return solve;
  }

  /** Returns the factors once it is sure that they show whether the matrix is singular. */
  public Factorisation rankedFactors() {
    if (inDoubles() instanceof ReplayLu replay) {
      double[] b = new double[a.rows()];
      Arrays.setAll(b, i -> Probe.noise(i) / replay.rowScales()[i]);
      solveOrThrow(new double[][] {b}, new double[1][b.length], false);
    }
    return factors();
  }

  /** Returns the unknowns that are most free to move, one for each dimension of the null space. */
  public int[] freeUnknowns() {
    return new NullBasis(rankedFactors(), false).mostFree();
  }

  public double conditionEstimate() {
    boolean isSingular = rankedFactors().freeUnknowns().length > 0;
    return isSingular ? Double.POSITIVE_INFINITY : ConditionEstimate.of(a, factors());
  }

  /**
   * Returns the inverse's diagonal.
   *
   * @throws ArithmeticException if the matrix is singular
   */
  public double[] inverseDiagonal() {
    requireRegular(rankedFactors(), "the matrix");
    if (factors() instanceof FrontalFactors fronts && fronts.keepsDiagonal()) {
      return fronts.inverseDiagonal();
    }
    // The diagonal of the inverse is at hand only in fronts that hold the matrix's own diagonal.
    EntryType type = check.entryType(Precision.DOUBLE);
    try (FrontalFactors fronts =
        new FrontalFactors(plan(true), type, settings.backend(), _ -> {})) {
      fronts.factorise(a, type);
      return fronts.inverseDiagonal();
    }
  }

  private static void requireRegular(Factorisation factors, String name) {
    if (factors.freeUnknowns().length > 0) {
      throw new ArithmeticException(
          name + " is singular: " + new NullBasis(factors, false).describe());
    }
  }

  private void dropFactors() {
    isFactorised = false;
    Arrays.fill(solves, null);
    if (factors != null) {
      factors.close();
      factors = null;
    }
  }

  @Override
  public void close() {
    dropFactors();
    source.close();
  }
}
