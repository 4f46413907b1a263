package org.sparsetune.solver;

import java.util.Optional;

/** A solver that serves as another's preconditioner. */
record InnerSolve(Solver solver) implements Preconditioner {
  @Override
  public void apply(double[] r, double[] z) {
    solver.solveFromZero(r, z);
  }

  @Override
  public Optional<Outcome> failure() {
    return solver.currentPreconditioner().flatMap(Preconditioner::failure);
  }

  @Override
  public String note() {
    return solver.currentPreconditioner().map(Preconditioner::note).orElse("");
  }
}
