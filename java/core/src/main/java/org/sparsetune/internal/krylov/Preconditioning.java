package org.sparsetune.internal.krylov;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.exec.Operator;
import org.sparsetune.internal.exec.Status;
import org.sparsetune.internal.precond.ApproximateInverse;

/**
 * How one solve applies its preconditioner. If none was given and the rows' norms are far apart, or
 * far from 1, it divides by those norms. No method would reach the small rows otherwise.
 */
final class Preconditioning {
  /** Within this factor of 1, a matrix's products can be squared without leaving the doubles. */
  private static final double ORDINARY = 1e50;

  private static final ScopedValue<Boolean> UNDER_WAY = ScopedValue.newInstance();

  private final @Nullable ApproximateInverse given;
  private final ApproximateInverse.@Nullable Entrywise entrywise;
  private final ApproximateInverse.@Nullable WithProduct withProduct;
  private final Operator operator;
  private final Vectors vectors;

  Preconditioning(
      @Nullable ApproximateInverse given, Operator operator, Norms rows, Vectors vectors) {
    this.given = given;
    this.operator = operator;
    this.vectors = vectors;
    entrywise = given == null ? equilibration(rows) : given.entrywise();
    withProduct = given == null ? null : given.withProduct(operator);
  }

  private static ApproximateInverse.@Nullable Entrywise equilibration(Norms rows) {
    double[] weights = rows.weightsIfFarApart();
    double factor = 1 / Vectors.powerOfTwoNear(rows.largest);
    if (weights == null && factor < ORDINARY && factor > 1 / ORDINARY) {
      return null;
    }
    return (r, z, from, to) -> {
      for (int i = from; i < to; i++) {
        z[i] = factor * (weights == null ? r[i] : weights[i] * r[i]);
      }
    };
  }

  /** Returns whether this thread is inside a preconditioner, where any solve is an inner one. */
  static boolean isUnderWay() {
    return UNDER_WAY.isBound();
  }

  boolean isIdentity() {
    return given == null && entrywise == null;
  }

  /** Returns whether it treats each entry alone, as the identity does too. */
  boolean isEntrywise() {
    return given == null || entrywise != null;
  }

  /** Returns the form that treats each entry alone, if it has one and is not the identity. */
  ApproximateInverse.@Nullable Entrywise entrywise() {
    return entrywise;
  }

  /** Returns whether it may apply another matrix each time. */
  boolean mayVary() {
    return given != null && !given.isLinear();
  }

  @Nullable Status failure() {
    return given == null ? null : given.failure();
  }

  String note() {
    return given == null ? "" : given.note();
  }

  /** Returns the preconditioned vector: {@code into}, or for the identity v itself. */
  double[] apply(double[] v, double[] into) {
    ApproximateInverse.Entrywise parts = entrywise;
    if (parts != null) {
      vectors.passes.forEach(v.length, (from, to) -> parts.apply(v, into, from, to));
    } else if (given != null) {
      ApproximateInverse whole = given;
      ScopedValue.where(UNDER_WAY, true).run(() -> whole.apply(v, into));
    }
    return isIdentity() ? v : into;
  }

  /** Returns whether it comes with the product A z. */
  boolean hasProduct() {
    return withProduct != null;
  }

  /** Returns what {@link #apply} does, and sets the product to the operator times that. */
  double[] applyAndMultiply(double[] v, double[] into, double[] product) {
    ApproximateInverse.WithProduct fused = withProduct;
    if (fused != null) {
      ScopedValue.where(UNDER_WAY, true).run(() -> fused.apply(v, into, product));
      return into;
    }
    double[] preconditioned = apply(v, into);
    operator.apply(preconditioned, product);
    return preconditioned;
  }

  /** Preconditions v, and returns the dot product of v and the result. */
  double applyDot(double[] v, double[] into) {
    ApproximateInverse.Entrywise parts = entrywise;
    if (parts == null) {
      return vectors.passes.dot(v, apply(v, into));
    }
    return vectors.passes.run(
        v.length,
        (from, to) -> {
          parts.apply(v, into, from, to);
          return Passes.dot(v, into, from, to);
        });
  }
}
