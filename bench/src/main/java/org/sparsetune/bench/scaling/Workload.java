package org.sparsetune.bench.scaling;

import java.util.function.Consumer;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.solver.DirectSolver;
import org.sparsetune.solver.Multigrid;
import org.sparsetune.solver.Preconditioner;
import org.sparsetune.solver.Solver;

/** The whole jobs whose scaling is modelled. Each sets something up, and then uses it. */
enum Workload {
  TUNING,
  AUTO,
  MULTIGRID,
  FACTORS;

  private static final double ROUNDING = 1e-12;

  /** Does the set-up, and passes on an action that uses it once. */
  void run(CsrMatrix a, double[] b, Options options, Consumer<Runnable> user) {
    switch (this) {
      case TUNING -> {
        Plan.tune(a, options).close();
        user.accept(() -> {});
      }
      case AUTO -> {
        try (Solver solver = Solver.auto(a, options)) {
          user.accept(() -> solver.solve(b, new double[b.length]).orThrow());
        }
      }
      case MULTIGRID -> {
        try (Plan plan = Plan.tune(a, options);
            Multigrid multigrid = Preconditioner.amg(a, options);
            Solver solver = a.isSymmetric(ROUNDING) ? Solver.cg(plan) : Solver.bicgstab(plan)) {
          solver.preconditioner(multigrid);
          user.accept(() -> solver.solve(b, new double[b.length]).orThrow());
        }
      }
      case FACTORS -> {
        try (DirectSolver factors = DirectSolver.of(a, options)) {
          user.accept(() -> factors.solve(b, new double[b.length]).orThrow());
        }
      }
    }
  }
}
