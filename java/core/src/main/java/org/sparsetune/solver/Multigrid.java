package org.sparsetune.solver;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.RowOrder;
import org.sparsetune.internal.dense.Precision;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;
import org.sparsetune.internal.multigrid.Hierarchy;
import org.sparsetune.internal.multigrid.Modes;
import org.sparsetune.internal.multigrid.Transfer;
import org.sparsetune.internal.sweep.Arithmetic;
import org.sparsetune.internal.sweep.BadRow;

/**
 * Algebraic multigrid by smoothed aggregation, as {@link Preconditioner#amg} returns it. Each
 * application runs one cycle, and calls from several threads take turns.
 */
public final class Multigrid extends SweptPreconditioner {
  /**
   * One level, of which the first is the matrix itself.
   *
   * @param visits how often a cycle comes to it
   * @param solvedDirectly whether it has dense factors in place of a smoother
   */
  public record Level(int rows, long nonzeros, int visits, boolean solvedDirectly) {}

  /** What new values leave as it is. */
  record Recipe(Modes modes, Transfer transfer, RowOrder numbering, Arithmetic arithmetic) {}

  private final Recipe recipe;
  private final int rows;
  private final @Nullable Hierarchy hierarchy;

  private Multigrid(Recipe recipe, Hierarchy hierarchy) {
    super(hierarchy, recipe.arithmetic.threads());
    this.recipe = recipe;
    this.hierarchy = hierarchy;
    rows = hierarchy.scales().order().rows();
  }

  private Multigrid(Recipe recipe, int rows, BadPivot badPivot) {
    super(badPivot);
    this.recipe = recipe;
    this.rows = rows;
    hierarchy = null;
  }

  static Multigrid of(CsrMatrix matrix, @Nullable NearNullSpace space, Options options) {
    try (Csr a = CsrHandles.borrow(matrix)) {
      Traits traits = Traits.of(a);
      Modes modes =
          space == null ? Modes.translations(a.rows(), traits.side()) : space.modesFor(a.rows());
      Arithmetic arithmetic = Sweeping.arithmetic(options, Precision.FLOAT);
      return of(
          matrix,
          new Recipe(
              modes,
              traits.isConvective() ? Transfer.PLAIN : Transfer.SMOOTHED,
              RowOrder.of(a, modes.side()),
              arithmetic));
    }
  }

  static Multigrid of(CsrMatrix matrix, Recipe recipe) {
    try (Csr a = CsrHandles.borrow(matrix)) {
      return new Multigrid(
          recipe,
          new Hierarchy(a, recipe.numbering, recipe.modes, recipe.transfer, recipe.arithmetic));
    } catch (BadRow e) {
      return new Multigrid(
          recipe,
          matrix.rows(),
          BadPivot.at(e.row, "multigrid: " + e.getMessage(), e.value, false));
    }
  }

  /** Returns the levels from the finest down, or none if they could not be built. */
  public List<Level> levels() {
    return hierarchy == null ? List.of() : hierarchy.levels(Level::new);
  }

  @Override
  public Preconditioner refreshed(Plan plan) {
    try (CsrMatrix matrix = plan.matrix()) {
      if (matrix.rows() != rows || matrix.cols() != rows) {
        throw new IllegalArgumentException(
            "the preconditioner has %d rows, but the plan is %d x %d"
                .formatted(rows, matrix.rows(), matrix.cols()));
      }
      return of(matrix, recipe);
    }
  }

  /** Does what {@link Hierarchy#updateFinest} does. Only a sole owner may call it. */
  boolean updateFinest(CsrMatrix matrix) {
    try (Csr a = CsrHandles.borrow(matrix)) {
      return hierarchy != null && hierarchy.updateFinest(a);
    }
  }

  @Override
  public String name() {
    return "amg";
  }
}
