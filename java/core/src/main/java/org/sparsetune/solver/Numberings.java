package org.sparsetune.solver;

import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.RowOrder;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;

/** Saves a preconditioner the search for a numbering that a plan has already found. */
final class Numberings {
  private Numberings() {}

  /**
   * Returns a good order of a square plan's rows, in which nodes of some unknowns stay together.
   */
  static RowOrder of(Plan plan, int side) {
    if (!plan.renumbered().isIdentity()) {
      return RowOrder.following(plan.renumbered().order(), side);
    }
    try (CsrMatrix matrix = plan.matrix();
        Csr a = CsrHandles.borrow(matrix)) {
      return RowOrder.of(a, side);
    }
  }
}
