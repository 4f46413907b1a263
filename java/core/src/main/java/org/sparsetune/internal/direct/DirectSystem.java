package org.sparsetune.internal.direct;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.Patterns;
import org.sparsetune.internal.algebra.ValueOrder;
import org.sparsetune.internal.direct.factors.Factorisation;
import org.sparsetune.internal.direct.factors.Probe;
import org.sparsetune.internal.direct.front.FrontPlan;
import org.sparsetune.internal.direct.front.FrontalFactors;
import org.sparsetune.internal.direct.replay.ReplayLu;
import org.sparsetune.internal.direct.symbolic.EntryLines;
import org.sparsetune.internal.exec.Status;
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
 */
public final class DirectSystem implements AutoCloseable {
  /** A smaller symmetric matrix gains too little from factors that ignore its symmetry. */
  private static final int MIN_SYMMETRIC_REPLAY_ROWS = 1000;

  private final DirectSettings settings;

  /** Gives the pattern, and the order in which new values come. */
  private final Csr source;

  private final SparseRows a;
  private final ValueCheck check;
  private final JudgedMatrix judged;

  /** The fronts for the present values, until factors are made from them. */
  private @Nullable FrontPlan plan;

  private @Nullable Factorisation factors;
  private boolean isFactorised;

  /** For A and for its transpose. */
  private final @Nullable JudgedSolve[] solves = new JudgedSolve[2];

  /** Copies and orders a square matrix. */
  public DirectSystem(Csr matrix, DirectSettings settings) {
    this.settings = settings;
    a = copyOf(matrix);
    check = new ValueCheck(a, settings.threads());
    judged = new JudgedMatrix(a, settings.threads());
    chooseFactors();
    source = matrix.share();
  }

  /** Makes factors without fronts at once if they are cheap, and else only plans the fronts. */
  private void chooseFactors() {
    dropFactors();
    boolean isSymmetric = check.isSymmetric();
    boolean mayReplay = settings.order() == null && (!isSymmetric || mayBeNetwork());
    ReplayLu replay = mayReplay ? ReplayLu.ifCheaper(a) : null;
    isFactorised = replay != null && replay.factorise(a.value());
    factors = isFactorised ? replay : null;
    plan = isFactorised ? null : plan(false);
  }

  /** A power grid's optimisation is symmetric, but not definite. */
  private boolean mayBeNetwork() {
    return a.rows() >= MIN_SYMMETRIC_REPLAY_ROWS
        && (a.value().length == a.rows()
            || IntStream.range(0, a.rows()).anyMatch(i -> a.entry(i, i) <= 0));
  }

  private FrontPlan plan(boolean keepsDiagonal) {
    FrontPlan.Terms terms = new FrontPlan.Terms(settings.order(), keepsDiagonal);
    return new FrontPlan(a, check.isSymmetric(), terms, settings.threads());
  }

  /**
   * Returns A₂₂ - A₂₁ A₁₁⁻¹ A₁₂, where block 2 holds some distinct unknowns. It chooses the order.
   *
   * @throws ArithmeticException if A₁₁ is singular
   */
  public static double[][] schurComplement(Csr matrix, int[] kept, DirectSettings settings) {
    SparseRows a = copyOf(matrix);
    boolean isSymmetric = new ValueCheck(a, settings.threads()).isSymmetric();
    FrontPlan.Terms terms = new FrontPlan.Terms(null, true, kept);
    FrontPlan plan = new FrontPlan(a, isSymmetric, terms, settings.threads());
    try (FrontalFactors fronts =
        new FrontalFactors(plan, settings.backend(), settings.progress())) {
      fronts.factorise(a.value());
      requireRegular(fronts, "the block of the other unknowns");
      settings.progress().accept(1);
      return fronts.schurComplement();
    }
  }

  private static SparseRows copyOf(Csr matrix) {
    if (matrix.nonzeros() > Pattern.MAX_DIMENSION) {
      throw new IllegalArgumentException(
          "the matrix has %d entries, but at most %d can be factorised"
              .formatted(matrix.nonzeros(), Pattern.MAX_DIMENSION));
    }
    return SparseRows.of(matrix);
  }

  /** Returns the arithmetic of a factorisation, which is a prediction until there has been one. */
  public double flops() {
    return plan != null ? plan.flops() : factors().summary().flops();
  }

  /** Returns the memory that making the factors takes, or that they hold once they are made. */
  public long bytes() {
    return plan != null ? plan.peakBytes() : factors().summary().bytes();
  }

  /** Makes the first factors, and returns this system. It closes the system if that fails. */
  public DirectSystem factorise() {
    try {
      factoriseValues();
      return this;
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  private void factoriseValues() {
    Interruption.check(Thread.currentThread());
    if (!isFactorised && (factors == null || !factors.factorise(a.value()))) {
      makeFronts();
    }
    isFactorised = true;
    settings.progress().accept(1);
  }

  /** Factors without fronts stay in use if this fails. */
  private FrontalFactors makeFronts() {
    FrontPlan next = plan != null ? plan : plan(false);
    plan = null;
    FrontalFactors fronts = new FrontalFactors(next, settings.backend(), settings.progress());
    try {
      fronts.factorise(a.value());
    } catch (Throwable e) {
      fronts.close();
      throw e;
    }
    dropFactors();
    factors = fronts;
    isFactorised = true;
    return fronts;
  }

  /** Returns the factors as fronts, which know more than others, and stay from then on. */
  private FrontalFactors fronts() {
    return factors() instanceof FrontalFactors fronts ? fronts : makeFronts();
  }

  /** Factorises new values, which come in the order that the first matrix takes them in. */
  public void update(double[] given) {
    source.arrange(given, a.value(), settings.threads());
    isFactorised = false;
    ValueOrder.check(source, given, position -> a.value()[(int) position]);
    refactorise();
  }

  /** Factorises another matrix on the same pattern. */
  public void update(Csr next) {
    Patterns.checkSame(source, next, settings.threads());
    next.view().readValues(0, a.value(), 0, a.value().length);
    refactorise();
  }

  private void refactorise() {
    isFactorised = false;
    plan = null;
    Arrays.fill(solves, null);
    check.noteNewValues();
    judged.noteNewValues();
    // Factors without fronts need no check: they ignore symmetry, and refuse what is not finite.
    if (factors == null
        || (factors instanceof FrontalFactors fronts
            && fronts.isSymmetric() != check.isSymmetric())) {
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

  /** Returns the factors of a symmetric matrix, or null if it is not symmetric. */
  public @Nullable FrontalFactors symmetricFactors() {
    return check.isSymmetric() ? fronts() : null;
  }

  /** Solves, refines where that is needed, and judges each x. No b may be an x. */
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
    int side = transposed && !check.isSymmetric() ? 1 : 0;
    JudgedSolve solve = solves[side];
    if (solve == null) {
      JudgedMatrix matrix =
          side == 0 ? judged : new JudgedMatrix(EntryLines.transposeOf(a), settings.threads());
      solve = new JudgedSolve(matrix, factors(), side == 1);
      solves[side] = solve;
    }
    return solve;
  }

  /** Returns the factors once it is sure that they show whether the matrix is singular. */
  public Factorisation rankedFactors() {
    if (factors() instanceof ReplayLu replay) {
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
      return inverseDiagonal(fronts);
    }
    // The diagonal of the inverse is at hand only in fronts that hold the matrix's own diagonal.
    try (FrontalFactors fronts = new FrontalFactors(plan(true), settings.backend(), _ -> {})) {
      fronts.factorise(a.value());
      return inverseDiagonal(fronts);
    }
  }

  private double[] inverseDiagonal(FrontalFactors fronts) {
    double[] diagonal = fronts.inverseDiagonal();
    CancelledEntries.mend(diagonal, fronts, (b, x) -> solveOrThrow(b, x, false));
    return diagonal;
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
