package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.RowValues;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandles;

/** What only a least-squares solver has: damping, column scaling, and right-hand sides in step. */
final class LeastSquares {
  /** The interleaved entries of so many vectors fill a cache line. */
  private static final int MOST_IN_STEP = 8;

  /** The estimated norms of the damped matrix's columns. */
  final Scaling columns = new Scaling();

  private final Scaling rows = new Scaling();
  private final List<Run.Tools> lanes = new ArrayList<>();
  private double damping;

  /** Null leaves it to the columns' norms. */
  private @Nullable Boolean scalesColumns;

  private @Nullable DampedOperator operator;
  private double @Nullable [] exactWeights;

  void setDamping(double next) {
    if ((next > 0) != (damping > 0)) {
      lanes.clear();
    }
    damping = next;
    forget();
  }

  void setColumnScaling(boolean isOn) {
    scalesColumns = isOn;
  }

  /** Drops whatever it has learnt of the operator. */
  void forget() {
    columns.forget();
    rows.forget();
    operator = null;
    exactWeights = null;
  }

  /** Forgets, and lets go of the work vectors. */
  void clear() {
    forget();
    lanes.clear();
    columns.clear();
    rows.clear();
  }

  /** Returns what LSQR should multiply the columns by, if anything. */
  double @Nullable [] columnWeights() {
    LinearOperator a = requireNonNull(operator).a;
    if (scalesColumns == null) {
      // Weights would change which of a wide system's solutions is the shortest.
      return a.rows() < a.cols() ? null : columns.weightsIfFarApart();
    }
    if (scalesColumns && exactWeights == null) {
      exactWeights = a.asPlan().map(this::weightsOf).orElse(null);
    }
    return !scalesColumns ? null : exactWeights != null ? exactWeights : columns.weights();
  }

  private double[] weightsOf(Plan plan) {
    try (CsrMatrix matrix = plan.transposed().matrix();
        Csr transposed = CsrHandles.borrow(matrix)) {
      double[] norms = RowValues.norms(transposed, plan.threads());
      Arrays.setAll(norms, j -> columns.weightOf(Math.hypot(norms[j], damping)));
      return norms;
    }
  }

  /** Takes right-hand sides that are finite and not zero. */
  List<SolveResult> solve(Solver solver, List<double[]> b, List<double[]> x, Run.Limits limits) {
    if (operator == null) {
      operator = new DampedOperator(solver.operator, damping, solver.vectors);
      rows.countOnly(solver.operator.rows());
    }
    List<SolveResult> results = new ArrayList<>();
    for (int first = 0; first < b.size(); first += MOST_IN_STEP) {
      List<Run> runs = new ArrayList<>();
      for (int k = first; k < Math.min(b.size(), first + MOST_IN_STEP); k++) {
        runs.add(begin(solver, operator, runs.size(), b.get(k), x.get(k), limits));
      }
      List<SolveResult> damped = runs.size() == 1 ? List.of(runs.getFirst().solve()) : inStep(runs);
      for (int k = 0; k < runs.size(); k++) {
        results.add(damping > 0 ? withoutDamping(damped.get(k), runs.get(k)) : damped.get(k));
      }
    }
    return results;
  }

  private Run begin(
      Solver solver, DampedOperator damped, int lane, double[] b, double[] x, Run.Limits limits) {
    if (lanes.size() == lane) {
      lanes.add(new Run.Tools(new Lsqr(this), new Workspace(damped.rows(), damped.cols()), rows));
    }
    double[] padded = damping > 0 ? lanes.get(lane).work().padded(b) : b;
    return new Run(
        solver, lanes.get(lane), damped, null, padded, solver.vectors.norm(b), x, limits);
  }

  private static List<SolveResult> inStep(List<Run> runs) {
    SolveResult[] results = new SolveResult[runs.size()];
    for (boolean goesOn = true; goesOn; ) {
      List<Bidiagonalisation> going = new ArrayList<>();
      for (int k = 0; k < results.length; k++) {
        Run run = runs.get(k);
        SolveResult result = results[k] != null ? results[k] : run.restart();
        if (result == null) {
          going.add(((Lsqr) run.method).begin(run));
        } else {
          results[k] = result;
        }
      }
      Bidiagonalisation.iterate(runs.getFirst().operator, going);
      goesOn = !going.isEmpty();
    }
    return List.of(results);
  }

  /** Returns the result with the residual of A's own rows. */
  private SolveResult withoutDamping(SolveResult result, Run run) {
    run.trueResidual(run.x, run.r);
    Arrays.fill(run.r, run.r.length - run.x.length, run.r.length, 0);
    return new SolveResult(
        result.outcome(),
        result.iterations(),
        run.vectors.norm(run.r) / run.vectors.norm(run.b),
        result.note());
  }
}
