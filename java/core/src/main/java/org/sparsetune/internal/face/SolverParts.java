package org.sparsetune.internal.face;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Plan;
import org.sparsetune.internal.algebra.ValueOrder;
import org.sparsetune.internal.krylov.KrylovSolver;
import org.sparsetune.internal.krylov.SystemSolver;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.tune.TunedOperator;
import org.sparsetune.solver.Preconditioner;

/**
 * A solver's operator and preconditioner. It passes each new one on to the engine, makes both again
 * for new values, and closes those that it made.
 */
public final class SolverParts implements AutoCloseable {
  public LinearOperator operator;
  public @Nullable Preconditioner preconditioner;

  private final SystemSolver engine;
  private final UnaryOperator<Preconditioner> unwrap;
  private boolean ownsOperator;
  private @Nullable ApproximateInverse ownPreconditioner;

  /** The most threads for passes over vectors, or 0 to follow the operator. */
  private int threads;

  /** Takes what gives the {@link BuiltIn} inside a public class, and leaves any other as it is. */
  public SolverParts(
      SystemSolver engine,
      LinearOperator operator,
      boolean ownsOperator,
      UnaryOperator<Preconditioner> unwrap) {
    this.engine = engine;
    this.operator = operator;
    this.ownsOperator = ownsOperator;
    this.unwrap = unwrap;
  }

  public void setThreads(int count) {
    threads = count;
    setOperator(operator, false);
  }

  /** One that it has already keeps its owner. */
  public void setOperator(LinearOperator next, boolean isOwn) {
    if (!next.equals(operator)) {
      closeOperator();
      ownsOperator = isOwn;
    }
    operator = next;
    engine.setOperator(Insides.of(next), threads > 0 ? threads : Insides.threadsOf(next));
    if (preconditioner != null) {
      setPreconditioner(preconditioner, false);
    }
  }

  /** The engine must be a {@link KrylovSolver}. */
  public void setPreconditioner(Preconditioner next, boolean isOwn) {
    preconditioner = next;
    ApproximateInverse inverse = requireNonNull(inverse());
    if (!inverse.equals(ownPreconditioner)) {
      closePreconditioner();
      ownPreconditioner = isOwn ? inverse : null;
    }
    ((KrylovSolver) engine).setPreconditioner(inverse);
  }

  public @Nullable ApproximateInverse inverse() {
    return preconditioner == null
        ? null
        : UserPreconditioner.adapt(unwrap.apply(preconditioner), operator);
  }

  public void update(double[] values) {
    if (operator instanceof ComplexOperand(TunedOperator matrix)) {
      takeOver(new ComplexOperand(matrix.withValues(a -> a.withValues(values, matrix.threads()))));
      return;
    }
    Plan next = plan().withValues(requireNonNull(values, "values"));
    try (Csr before = Insides.of(plan()).shareMatrix();
        Csr after = Insides.of(next).shareMatrix()) {
      ValueOrder.check(before, values, after.view()::value);
    } catch (Throwable e) {
      next.close();
      throw e;
    }
    takeOver(next);
  }

  public void update(CsrMatrix next) {
    takeOver(plan().withValues(next));
  }

  public void update(ComplexMatrix next) {
    if (!(operator instanceof ComplexOperand(TunedOperator matrix))) {
      throw new IllegalArgumentException(
          "the solver is real, but the new matrix is complex; start from a ComplexMatrix");
    }
    try (ComplexCsr values = Insides.borrow(next)) {
      takeOver(new ComplexOperand(matrix.withValuesOf(values)));
    }
  }

  private Plan plan() {
    if (operator instanceof ComplexOperand) {
      throw new IllegalArgumentException(
          "the solver is complex, but the new matrix is real; ComplexMatrix.of converts it");
    }
    return operator
        .asPlan()
        .orElseThrow(
            () ->
                new UnsupportedOperationException(
                    "only a plan can take new values; give the solver a new operator instead"));
  }

  @SuppressWarnings("ReferenceEquality") // one that ignores new values is returned as it is
  private void takeOver(LinearOperator next) {
    Preconditioner old = preconditioner;
    try {
      if (old != null) {
        Preconditioner refreshed =
            next instanceof Plan plan
                ? old.refreshed(plan)
                : old instanceof BuiltIn own
                    ? own.refreshed((TunedOperator) Insides.of(next))
                    : old;
        setPreconditioner(refreshed, unwrap.apply(old) instanceof BuiltIn && refreshed != old);
      }
    } catch (Throwable e) {
      Insides.of(next).close();
      throw e;
    }
    setOperator(next, true);
  }

  private void closeOperator() {
    if (ownsOperator) {
      Insides.of(operator).close();
    }
  }

  private void closePreconditioner() {
    if (ownPreconditioner != null) {
      ownPreconditioner.close();
    }
  }

  @Override
  public void close() {
    closeOperator();
    closePreconditioner();
    preconditioner = null;
    ownPreconditioner = null;
  }
}
