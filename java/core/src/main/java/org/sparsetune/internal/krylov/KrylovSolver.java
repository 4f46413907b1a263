package org.sparsetune.internal.krylov;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.algebra.EntryFlaw;
import org.sparsetune.internal.algebra.Symmetry;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.dense.Workspace;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.order.Permutation;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.tune.Trial;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Solves square systems with one method and one preconditioner. It works in the operator's own
 * numbering if the preconditioner can follow, so that b and x are moved once and not at every
 * multiply.
 */
public final class KrylovSolver implements SystemSolver {
  private static final double HERMITIAN_ROUNDING = 1e-10;

  private final Workspace work = new Workspace();
  private Operator operator;
  private Vectors vectors;
  private Method method;
  private @Nullable ApproximateInverse preconditioner;

  /** Null until the next solve has looked at the operator. */
  private @Nullable Prepared prepared;

  /** The last system, whose scales hold until the operator or the numbering changes. */
  private @Nullable LinearSystem scaled;

  private record Prepared(LinearSystem system, Evidence evidence) {}

  public KrylovSolver(Operator operator, int threads, Method method) {
    this.operator = operator;
    this.method = method;
    vectors = new Vectors(threads);
  }

  @Override
  public void setOperator(Operator next, int threads) {
    operator = next;
    vectors = new Vectors(threads);
    prepared = null;
    scaled = null;
  }

  /** The preconditioner stays the caller's. */
  public void use(Method nextMethod, @Nullable ApproximateInverse nextPreconditioner) {
    method = nextMethod;
    preconditioner = nextPreconditioner;
    prepared = null;
  }

  public void setPreconditioner(ApproximateInverse next) {
    use(method, next);
  }

  public Workspace workspace() {
    return work;
  }

  public Vectors vectors() {
    return vectors;
  }

  @Override
  public List<Verdict> solve(double[][] b, double[][] x, Controls controls, List<Trial> trials) {
    List<Verdict> verdicts = new ArrayList<>();
    for (int k = 0; k < b.length; k++) {
      verdicts.add(solve(b[k], x[k], controls));
      trials.add(trial(verdicts.getLast()));
    }
    return verdicts;
  }

  public Trial trial(Verdict verdict) {
    return new Trial(
        method.name(), preconditioner == null ? "none" : preconditioner.name(), verdict);
  }

  public Verdict solve(double[] b, double[] x, Controls controls) {
    double bNorm = vectors.norm(b);
    if (Verdict.isTrivial(bNorm)) {
      return Verdict.ofTrivial(bNorm, x);
    }
    Prepared ready = prepare();
    Permutation numbering =
        ready.system.operator.equals(operator) ? null : ready.system.operator.numbering();
    try (Workspace.Scope scope = work.open()) {
      if (numbering == null) {
        return solve(ready, b, x, controls, scope);
      }
      double[] ownB = scope.take(b.length);
      double[] ownX = scope.take(x.length);
      numbering.toNew(b, ownB, vectors);
      numbering.toNew(x, ownX, vectors);
      try {
        return solve(ready, ownB, ownX, controls, scope);
      } finally {
        numbering.toOld(ownX, x, vectors);
      }
    }
  }

  private Verdict solve(
      Prepared ready, double[] b, double[] x, Controls controls, Workspace.Scope scope) {
    ConvergenceTest test = new ConvergenceTest(ready.system, ready.evidence, b, x, controls, scope);
    return explained(ConvergenceTest.solve(List.of(test)).getFirst());
  }

  private Prepared prepare() {
    if (scaled != null && scaled.scales.isStale(scaled.terms)) {
      setOperator(operator, vectors.threads);
    }
    if (prepared != null) {
      return prepared;
    }
    ApproximateInverse given = preconditioner;
    Operator supplied = given == null ? null : given.productWith(operator);
    Operator own = supplied != null ? supplied : operator.inOwnNumbering();
    Permutation numbering = own.equals(operator) ? null : own.numbering();
    ApproximateInverse following =
        given == null || numbering == null || given.rows() != own.rows()
            ? null
            : given.in(numbering);
    TermSizes terms =
        new TermSizes(given == null || following != null ? own : operator, vectors, work);
    Equilibration scales =
        scaled != null && scaled.operator.equals(terms.operator())
            ? scaled.scales
            : Equilibration.ofSquare(terms);
    scaled = new LinearSystem(terms, scales, method, following != null ? following : given);
    scaled.floating = FloatingNetwork.of(scaled, operator, given);
    prepared = new Prepared(scaled, new SquareEvidence(scaled, operator, given));
    return prepared;
  }

  /** Adds to a failure of a symmetric method what the whole matrix shows of its cause. */
  private Verdict explained(Verdict verdict) {
    // A look at all entries costs about a hundred iterations, so a short solve is left as it is.
    boolean isWorthwhile =
        switch (verdict.status()) {
          case CONVERGED, CANCELLED, INTERRUPTED, ZERO_PIVOT, SINGULAR -> false;
          case ITERATION_LIMIT -> verdict.iterations() >= ConvergenceTuning.TUNING.longSolve();
          default -> !Preconditioning.isUnderWay();
        };
    if (!isWorthwhile || !method.needsSymmetry() || !(operator instanceof TunedOperator matrix)) {
      return verdict;
    }
    try (AnyCsr values = matrix.shareValues()) {
      if (values instanceof ComplexCsr a) {
        return Symmetry.isHermitian(a, HERMITIAN_ROUNDING, vectors.threads)
            ? verdict
            : verdict.noting("the matrix is not Hermitian; GMRES and BiCGSTAB take any matrix");
      }
      Csr a = values.real();
      EntryFlaw flaw = EntryFlaw.find(a, 1, verdict.status() == Status.NOT_POSITIVE_DEFINITE);
      return flaw == null ? verdict : verdict.noting(flaw.describe("the matrix"));
    }
  }

  @Override
  public void close() {
    work.clear();
    use(method, null);
    scaled = null;
  }
}
