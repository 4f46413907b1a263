package org.sparsetune.internal.face;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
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
import org.sparsetune.internal.matrix.ComplexCsr;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrHandle;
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
  private static final MethodHandle ON_DEMAND = findOnDemand(Plan.class, CsrMatrix.class);
  private static final MethodHandle COMPLEX_ON_DEMAND =
      findOnDemand(ComplexPlan.class, ComplexMatrix.class);

  private Insides() {}

  private static MethodHandle findOnDemand(Class<?> plan, Class<?> matrix) {
    try {
      MethodType type = MethodType.methodType(plan, matrix, Options.class);
      return MethodHandles.privateLookupIn(plan, MethodHandles.lookup())
          .findStatic(plan, "onDemand", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(plan.getSimpleName() + " has no method onDemand", e);
    }
  }

  /** Returns a plan that is tuned at its first multiply. */
  public static Plan planOnDemand(CsrMatrix matrix, Options options) {
    return (Plan) call(ON_DEMAND, matrix, options);
  }

  public static ComplexPlan planOnDemand(ComplexMatrix matrix, Options options) {
    return (ComplexPlan) call(COMPLEX_ON_DEMAND, matrix, options);
  }

  private static Object call(MethodHandle onDemand, Object matrix, Options options) {
    try {
      return onDemand.invoke(matrix, options);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("onDemand threw a checked exception", e);
    }
  }

  private static VarHandle field(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getSimpleName() + " has no field " + name, e);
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
