package org.sparsetune.internal.precond.incomplete;

import static java.util.Objects.requireNonNull;
import static org.sparsetune.internal.precond.incomplete.IncompleteTuning.TUNING;

import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.dense.DenseVector;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.BreadthFirst;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.BadPivot;
import org.sparsetune.internal.precond.Unbuilt;
import org.sparsetune.internal.precond.sweep.Arithmetic;
import org.sparsetune.internal.precond.sweep.KeptOrder;
import org.sparsetune.internal.precond.sweep.Scales;
import org.sparsetune.internal.precond.sweep.SweepOrder;
import org.sparsetune.internal.precond.sweep.Triangles;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * ILU(0) and IC(0), by {@link IncompleteElimination}. For a symmetric matrix with positive pivots
 * the two are the same. If a pivot of IC(0) is not positive, the diagonal is enlarged (Manteuffel,
 * 1980).
 */
public final class IncompleteFactors extends Substitution {

  /** A diagonal enlarged by this much outweighs any row of a positive definite matrix. */
  private static final double LAST_SHIFT = 1e10;

  /** The symbolic phase, which new values on the same pattern leave as it is. */
  private record Symbolic(
      boolean cholesky, Permutation numbering, Arithmetic wanted, KeptOrder order) {
    Symbolic(boolean cholesky, Permutation numbering, Arithmetic wanted) {
      this(
          cholesky,
          numbering,
          wanted,
          new KeptOrder(cholesky ? SweepOrder.Kind.MIRRORED : SweepOrder.Kind.LEVELLED));
    }

    String name() {
      return cholesky ? "ic0" : "ilu0";
    }

    ApproximateInverse refreshed(TunedOperator next) {
      ApproximateInverse.checkSquare(next.rows(), next.cols());
      try (Csr a = next.shareMatrix()) {
        return factorise(
            a, order.isFor(a) ? this : new Symbolic(cholesky, next.localOrder(1), wanted));
      }
    }

    Unbuilt unbuilt(Status status, String why) {
      String note = (cholesky ? "IC(0): " : "ILU(0): ") + why;
      return new Unbuilt(name(), numbering.size(), status, note, this::refreshed);
    }
  }

  private final Symbolic symbolic;
  private final String note;

  private IncompleteFactors(
      Symbolic symbolic, Scales scales, Triangles factors, Arithmetic arithmetic, String note) {
    super("the preconditioner", symbolic.numbering, scales, factors, arithmetic);
    this.symbolic = symbolic;
    this.note = note;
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
        cholesky && matrix.nonzeros() > TUNING.maxInCache() ? Precision.FLOAT : Precision.DOUBLE;
    return of(
        matrix,
        cholesky,
        BreadthFirst.ifWorthwhile(matrix, 1, resources.threads()),
        Arithmetic.of(resources, precision));
  }

  public static ApproximateInverse of(
      Csr matrix, boolean cholesky, Permutation numbering, Arithmetic arithmetic) {
    return factorise(matrix, new Symbolic(cholesky, numbering, arithmetic));
  }

  private static ApproximateInverse factorise(Csr a, Symbolic symbolic) {
    EntryFlaw flaw =
        symbolic.cholesky
            ? EntryFlaw.find(a, Math.max(1, a.rows() / TUNING.sampledRows()), false)
            : null;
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
    try (CompressedRows matrix = numbering.applyTo(given, threads)) {
      SweepOrder order = symbolic.order.of(given, matrix, threads);
      // The factors of a narrow band are almost exact, and floats would spoil that.
      Arithmetic arithmetic =
          order.isOneBlock()
              ? new Arithmetic(threads, symbolic.wanted.isa(), Precision.DOUBLE)
              : symbolic.wanted;
      double[] renumbered = new double[diagonal.length];
      numbering.toNew(diagonal, renumbered, new Vectors(threads));
      Scales scales = Scales.of(order, renumbered, threads);
      for (double shift = 0;
          ;
          shift = Math.max(TUNING.firstShift(), TUNING.shiftGrowth() * shift)) {
        double[] pivots = new double[diagonal.length];
        for (int at = 0; at < pivots.length; at++) {
          pivots[at] = diagonal[numbering.oldOf(order.places.oldOf(at))] == 0 ? 0 : 1 + shift;
        }
        IncompleteElimination elimination = new IncompleteElimination(pivots, cholesky);
        Triangles factors = elimination.factorise(matrix, scales, arithmetic);
        int failed = elimination.firstFailed.get();
        if (failed == pivots.length) {
          String note = describe(shift, elimination.replacedPivots.get());
          return new IncompleteFactors(
              symbolic, elimination.withPivots(scales), factors, arithmetic, note);
        }
        factors.close();
        if (!cholesky || shift > LAST_SHIFT || !Double.isFinite(pivots[failed])) {
          double pivot = pivots[failed] / scales.rows()[failed] / scales.columns()[failed];
          throw new BadPivot("the pivot", numbering.oldOf(order.places.oldOf(failed)), pivot);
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
  protected DenseVector solve(int width) {
    DenseVector vector = super.solve(width);
    if (symbolic.cholesky) {
      triangles.lower().solveTransposed(vector);
    } else {
      triangles.upper().solve(vector, vector);
    }
    return vector;
  }
}
