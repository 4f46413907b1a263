package org.sparsetune.internal.precond.incomplete;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.Pattern;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.Unbuilt;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SweepOrder;
import org.sparsetune.internal.precond.sweep.SweepVector;
import org.sparsetune.internal.precond.sweep.SweptInverse;
import org.sparsetune.internal.precond.sweep.Triangles;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * ILU(0) and IC(0), by {@link IncompleteElimination}. For a symmetric matrix with positive pivots
 * the two are the same. If a pivot of IC(0) is not positive, the diagonal is enlarged (Manteuffel,
 * 1980).
 */
public final class IncompleteFactors extends SweptInverse {
  private static final double FIRST_SHIFT = 1e-3;

  /** A diagonal enlarged by this much outweighs any row of a positive definite matrix. */
  private static final double LAST_SHIFT = 1e10;

  /** IC(0) looks at about so many rows to see whether the matrix is symmetric. */
  private static final int SAMPLED_ROWS = 4096;

  /** The factors of a matrix with more entries come from memory, so that their bytes count. */
  private static final long MAX_IN_CACHE = 1_000_000;

  /** The symbolic phase, which new values on the same pattern leave as it is. */
  private static final class Symbolic {
    final boolean cholesky;
    final Permutation numbering;
    final Arithmetic wanted;
    final WeakReference<Pattern> pattern;
    private @Nullable SweepOrder order;

    Symbolic(Csr matrix, boolean cholesky, Permutation numbering, Arithmetic wanted) {
      this.cholesky = cholesky;
      this.numbering = numbering;
      this.wanted = wanted;
      pattern = new WeakReference<>(matrix.pattern());
    }

    synchronized SweepOrder order(Csr renumbered) {
      SweepOrder.Kind kind = cholesky ? SweepOrder.Kind.MIRRORED : SweepOrder.Kind.LEVELLED;
      order = order != null ? order : new SweepOrder(renumbered, kind, wanted.threads());
      return order;
    }

    String name() {
      return cholesky ? "ic0" : "ilu0";
    }

    ApproximateInverse refreshed(TunedOperator next) {
      ApproximateInverse.checkSquare(next.rows(), next.cols());
      try (Csr a = next.shareMatrix()) {
        return factorise(
            a,
            pattern.refersTo(a.pattern())
                ? this
                : new Symbolic(a, cholesky, next.localOrder(1), wanted));
      }
    }

    Unbuilt unbuilt(Status status, String why) {
      String note = (cholesky ? "IC(0): " : "ILU(0): ") + why;
      return new Unbuilt(name(), numbering.size(), status, note, this::refreshed);
    }
  }

  private final Symbolic symbolic;
  private final String note;
  private final Scales scales;
  private final Triangles factors;
  private final SweepVector vector;

  private IncompleteFactors(
      Symbolic symbolic,
      Scales scales,
      Triangles factors,
      IncompleteElimination elimination,
      double shift,
      Precision precision) {
    super("the preconditioner", symbolic.numbering.size(), symbolic.wanted.threads());
    this.symbolic = symbolic;
    this.factors = factors;
    note = describe(shift, elimination.replacedPivots.get());
    boolean cholesky = symbolic.cholesky;
    double[] rows = cholesky ? elimination.inverseRoots : elimination.pivots;
    Arrays.setAll(rows, at -> scales.rows()[at] * (cholesky ? rows[at] : 1 / rows[at]));
    this.scales = new Scales(scales.order(), rows, cholesky ? rows : scales.columns());
    vector = new SweepVector(rows.length, precision);
  }

  private static String describe(double shift, int replacedPivots) {
    if (shift > 0) {
      return "IC(0) met a pivot that was not positive, and shifted the diagonal by %s of itself"
          .formatted(shift);
    }
    return replacedPivots == 0
        ? ""
        : "ILU(0) replaced %d of its pivots, which were zero".formatted(replacedPivots);
  }

  /** Finds its own numbering, and keeps large Cholesky factors in floats. */
  public static ApproximateInverse of(Csr matrix, boolean cholesky, Resources resources) {
    // Only Cholesky's entries are bounded, and so safe in floats.
    Precision precision =
        cholesky && matrix.nonzeros() > MAX_IN_CACHE ? Precision.FLOAT : Precision.DOUBLE;
    return of(
        matrix,
        cholesky,
        BreadthFirst.ifWorthwhile(matrix, 1),
        Arithmetic.of(resources, precision));
  }

  public static ApproximateInverse of(
      Csr matrix, boolean cholesky, Permutation numbering, Arithmetic arithmetic) {
    return factorise(matrix, new Symbolic(matrix, cholesky, numbering, arithmetic));
  }

  private static ApproximateInverse factorise(Csr a, Symbolic symbolic) {
    EntryFlaw flaw =
        symbolic.cholesky ? EntryFlaw.find(a, Math.max(1, a.rows() / SAMPLED_ROWS), false) : null;
    if (flaw != null) {
      return symbolic.unbuilt(
          flaw.kind() == EntryFlaw.Kind.NOT_FINITE
              ? Status.NOT_FINITE
              : Status.NOT_POSITIVE_DEFINITE,
          flaw.describe("the matrix"));
    }
    try {
      return eliminate(a, symbolic);
    } catch (BadPivot e) {
      return symbolic.unbuilt(e.status(symbolic.cholesky), requireNonNull(e.getMessage()));
    }
  }

  private static IncompleteFactors eliminate(Csr given, Symbolic symbolic) throws BadPivot {
    int threads = symbolic.wanted.threads();
    boolean cholesky = symbolic.cholesky;
    Permutation numbering = symbolic.numbering;
    double[] diagonal = RowValues.diagonal(given, threads);
    for (int row = 0; row < diagonal.length; row++) {
      if (!Double.isFinite(diagonal[row]) || (cholesky && diagonal[row] <= 0)) {
        throw new BadPivot("the diagonal entry", row, diagonal[row]);
      }
    }
    try (Csr matrix = numbering.applyTo(given, threads)) {
      SweepOrder order = symbolic.order(matrix);
      // The factors of a narrow band are almost exact, and floats would spoil that.
      Arithmetic arithmetic =
          order.isOneBlock()
              ? new Arithmetic(threads, symbolic.wanted.isa(), Precision.DOUBLE)
              : symbolic.wanted;
      Scales scales = Scales.of(order, row -> diagonal[numbering.oldOf(row)], threads);
      for (double shift = 0; ; shift = Math.max(FIRST_SHIFT, 4 * shift)) {
        double[] pivots = new double[diagonal.length];
        for (int at = 0; at < pivots.length; at++) {
          pivots[at] = diagonal[numbering.oldOf(order.rowAt[at])] == 0 ? 0 : 1 + shift;
        }
        IncompleteElimination elimination = new IncompleteElimination(pivots, cholesky);
        Triangles factors = elimination.factorise(matrix, scales, arithmetic);
        int failed = elimination.firstFailed.get();
        if (failed == pivots.length) {
          return new IncompleteFactors(
              symbolic, scales, factors, elimination, shift, arithmetic.precision());
        }
        factors.close();
        if (!cholesky || shift > LAST_SHIFT || !Double.isFinite(pivots[failed])) {
          double pivot = pivots[failed] / scales.rows()[failed] / scales.columns()[failed];
          throw new BadPivot("the pivot", numbering.oldOf(order.rowAt[failed]), pivot);
        }
      }
    }
  }

  @Override
  public ApproximateInverse refreshed(TunedOperator matrix) {
    return symbolic.refreshed(matrix);
  }

  @Override
  public String name() {
    return symbolic.name();
  }

  @Override
  public String note() {
    return note;
  }

  @Override
  public boolean isLinear() {
    return symbolic.wanted.precision() == Precision.DOUBLE;
  }

  @Override
  protected Scales scales() {
    return scales;
  }

  @Override
  protected int rowAt(int place) {
    return symbolic.numbering.oldOf(scales.order().rowAt[place]);
  }

  @Override
  protected SweepVector input(int width) {
    return vector;
  }

  @Override
  protected SweepVector solve(int width) {
    factors.lower().solve(vector, vector);
    if (symbolic.cholesky) {
      factors.lower().solveTransposed(vector);
    } else {
      factors.upper().solve(vector, vector);
    }
    return vector;
  }

  @Override
  protected void free() {
    factors.close();
  }
}
