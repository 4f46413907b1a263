package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;
import org.sparsetune.RenumberedPlan;

/**
 * Runs a solver's solves in its plan's own numbering, where the plan has one and the preconditioner
 * can follow it. Then b and x are moved once, and not at every multiply.
 */
final class PlanNumbering {
  // What the solver had when the rest was worked out.
  private @Nullable LinearOperator operator;
  private @Nullable Preconditioner preconditioner;

  /** Null if solves stay in the caller's numbering. */
  private @Nullable RenumberedPlan plan;

  private @Nullable Preconditioner permuted;
  private double[] ownB = {};
  private double[] ownX = {};

  SolveResult solve(Solver solver, double[] b, double bNorm, double[] x, Run.Limits limits) {
    follow(solver);
    RenumberedPlan own = plan;
    Run.Tools tools = new Run.Tools(solver.method, solver.work, solver.rows);
    if (own == null) {
      return new Run(solver, tools, solver.operator, solver.preconditioner, b, bNorm, x, limits)
          .solve();
    }
    if (ownX.length != x.length) {
      ownB = new double[b.length];
      ownX = new double[x.length];
    }
    own.toPlan(b, ownB);
    own.toPlan(x, ownX);
    try {
      return new Run(solver, tools, own, permuted, ownB, bNorm, ownX, limits).solve();
    } finally {
      own.fromPlan(ownX, x);
    }
  }

  @SuppressWarnings("ReferenceEquality") // an equal operator may have another numbering
  private void follow(Solver solver) {
    if (operator == solver.operator && preconditioner == solver.preconditioner) {
      return;
    }
    Preconditioner given = solver.preconditioner;
    RenumberedPlan own =
        solver.operator.asPlan().map(Plan::renumbered).filter(p -> !p.isIdentity()).orElse(null);
    permuted = own == null || given == null ? null : given.permuted(own.order()).orElse(null);
    boolean wasRenumbered = plan != null;
    plan = given != null && permuted == null ? null : own;
    if (wasRenumbered != (plan != null)) {
      solver.rows.forget();
    }
    operator = solver.operator;
    preconditioner = given;
  }

  void clear() {
    operator = null;
    preconditioner = null;
    plan = null;
    permuted = null;
    ownB = new double[0];
    ownX = ownB;
  }
}
