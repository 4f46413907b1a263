package org.sparsetune.solver;

import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.RowOrder;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.factor.IncompleteFactors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.BadRow;

/** IC(0) or ILU(0). */
final class Factors extends SweptPreconditioner {
  /** What new values leave as it is. */
  record Recipe(boolean cholesky, RowOrder numbering, Arithmetic arithmetic) {
    String name() {
      return cholesky ? "IC(0)" : "ILU(0)";
    }
  }

  /** The factors of a matrix with more entries come from memory, so that their bytes count. */
  private static final long MOST_IN_CACHE = 1_000_000;

  private final Recipe recipe;
  private final String remark;

  private Factors(Recipe recipe, IncompleteFactors factors) {
    super(factors, recipe.arithmetic.threads());
    this.recipe = recipe;
    if (factors.shift > 0) {
      remark =
          "IC(0) met a pivot that was not positive, and shifted the diagonal by "
              + factors.shift
              + " of itself";
    } else if (factors.replacedPivots > 0) {
      remark =
          "ILU(0) replaced %d of its pivots, which were zero".formatted(factors.replacedPivots);
    } else {
      remark = "";
    }
  }

  private Factors(Recipe recipe, BadPivot badPivot) {
    super(badPivot);
    this.recipe = recipe;
    remark = "";
  }

  static Factors of(CsrMatrix matrix, boolean cholesky, Options options) {
    try (Csr a = CsrHandles.borrow(matrix)) {
      // Only Cholesky's entries are bounded, and so safe in floats.
      Precision precision =
          cholesky && a.nonzeros() > MOST_IN_CACHE ? Precision.FLOAT : Precision.DOUBLE;
      return of(
          matrix, new Recipe(cholesky, RowOrder.of(a, 1), Sweeping.arithmetic(options, precision)));
    }
  }

  static Factors of(CsrMatrix matrix, Recipe recipe) {
    try (Csr a = CsrHandles.borrow(matrix)) {
      BadPivot flaw = recipe.cholesky ? Diagnosis.ofSample(a) : null;
      return flaw != null
          ? new Factors(recipe, new BadPivot(flaw.outcome(), "IC(0): " + flaw.note()))
          : new Factors(
              recipe,
              IncompleteFactors.of(a, recipe.numbering, recipe.cholesky, recipe.arithmetic));
    } catch (BadRow e) {
      return new Factors(
          recipe,
          BadPivot.at(e.row, recipe.name() + ": " + e.getMessage(), e.value, recipe.cholesky));
    }
  }

  @Override
  public Preconditioner refreshed(Plan plan) {
    Preconditioning.checkSquare(plan.rows(), plan.cols());
    try (CsrMatrix matrix = plan.matrix()) {
      return of(matrix, new Recipe(recipe.cholesky, Numberings.of(plan, 1), recipe.arithmetic));
    }
  }

  @Override
  public boolean isLinear() {
    return recipe.arithmetic.precision() == Precision.DOUBLE;
  }

  @Override
  public String note() {
    return remark + super.note();
  }

  @Override
  public String name() {
    return recipe.cholesky ? "ic0" : "ilu0";
  }
}
