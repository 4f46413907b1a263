package org.sparsetune.internal.face;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Optional;
import org.sparsetune.Backend;
import org.sparsetune.ComplexMatrix;
import org.sparsetune.ComplexPlan;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.RenumberedPlan;
import org.sparsetune.internal.exec.KernelChoice;
import org.sparsetune.internal.exec.Kernels;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Resources;
import org.sparsetune.internal.matrix.AnyCsr;
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandle;
import org.sparsetune.internal.runtime.Downcalls;
import org.sparsetune.internal.tune.TunedOperator;

/**
 * Opens the public classes of {@code org.sparsetune} to the rest of this module. A method for that
 * would have to be public, and programs would see it.
 */
public final class Insides {
  private static final VarHandle MATRIX = field(CsrMatrix.class, "handle", CsrHandle.class);
  private static final VarHandle REAL = field(ComplexMatrix.class, "real", CsrMatrix.class);
  private static final VarHandle IMAGINARY =
      field(ComplexMatrix.class, "imaginary", CsrMatrix.class);
  private static final VarHandle PLAN = field(Plan.class, "operator", TunedOperator.class);
  private static final VarHandle RENUMBERED =
      field(RenumberedPlan.class, "plan", TunedOperator.class);

  private static final VarHandle COMPLEX_PLAN =
      field(ComplexPlan.class, "operator", TunedOperator.class);
  private static final MethodHandle ON_DEMAND =
      find(
          Options.class,
          in ->
              in.findVirtual(
                  Options.class, "onDemand", methodType(TunedOperator.class, AnyCsr.class)));
  private static final MethodHandle NEW_PLAN =
      find(
          Plan.class,
          in -> in.findConstructor(Plan.class, methodType(void.class, TunedOperator.class)));

  private interface Finder<T> {
    T find(MethodHandles.Lookup inside) throws ReflectiveOperationException;
  }

  private Insides() {}

  private static <T> T find(Class<?> owner, Finder<T> finder) {
    try {
      return finder.find(MethodHandles.privateLookupIn(owner, MethodHandles.lookup()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getSimpleName() + " lacks a member", e);
    }
  }

  private static VarHandle field(Class<?> owner, String name, Class<?> type) {
    return find(owner, in -> in.findVarHandle(owner, name, type));
  }

  /**
   * Returns a plan or a {@link ComplexOperand} that is tuned at its first multiply. It takes the
   * matrix over.
   */
  public static LinearOperator planOnDemand(AnyCsr matrix, Options options) {
    try (matrix) {
      TunedOperator tuned =
          (TunedOperator) ON_DEMAND.invokeExact(requireNonNull(options, "options"), matrix);
      return matrix.parts() == 1 ? (Plan) NEW_PLAN.invokeExact(tuned) : new ComplexOperand(tuned);
    } catch (Throwable e) {
      throw Downcalls.unchecked(e);
    }
  }

  /** Returns a share of a matrix's storage, for the caller to close. */
  public static Csr borrow(CsrMatrix matrix) {
    return ((CsrHandle) MATRIX.get(requireNonNull(matrix, "matrix"))).borrow();
  }

  /** Returns a share of a matrix's storage, for the caller to close. */
  public static ComplexCsr borrow(ComplexMatrix matrix) {
    CsrMatrix real = (CsrMatrix) REAL.get(requireNonNull(matrix, "matrix"));
    return ComplexCsr.of(borrow(real), () -> borrow((CsrMatrix) IMAGINARY.get(matrix)));
  }

  /** Returns what is behind a plan, which stays the plan's. */
  public static TunedOperator of(Plan plan) {
    return (TunedOperator) PLAN.get(plan);
  }

  /** Returns a view of a complex plan for a solver. It lasts as long as the plan. */
  public static ComplexOperand of(ComplexPlan plan) {
    return new ComplexOperand((TunedOperator) COMPLEX_PLAN.get(requireNonNull(plan, "plan")));
  }

  /** Returns a view of a user's operator, with the entries if it has any. */
  public static Operator of(LinearOperator operator) {
    if (operator instanceof ComplexOperand complex) {
      return complex.matrix();
    }
    if (operator instanceof RenumberedPlan renumbered) {
      return ((TunedOperator) RENUMBERED.get(renumbered)).inOwnNumbering();
    }
    Optional<Plan> plan = operator.asPlan();
    return plan.isPresent() ? of(plan.get()) : new UserOperator(operator, false);
  }

  /** Returns a plan's threads, or for any other operator all processors. */
  public static int threadsOf(LinearOperator operator) {
    if (operator instanceof ComplexOperand complex) {
      return complex.matrix().threads();
    }
    Optional<Plan> plan = requireNonNull(operator, "operator").asPlan();
    return plan.isPresent() ? plan.get().threads() : Options.defaults().threads();
  }

  public static Resources of(Options options) {
    Backend backend = requireNonNull(options, "options").backend();
    return new Resources(options.threads(), kernels(backend), options.reproducible());
  }

  /**
   * Returns the kernels that a back end stands for.
   *
   * @throws UnsupportedOperationException if they cannot run here
   */
  public static KernelChoice kernels(Backend backend) {
    return backend == Backend.AUTO
        ? KernelChoice.best()
        : KernelChoice.of(Kernels.Kind.valueOf(backend.name()));
  }
}
