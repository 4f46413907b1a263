package org.sparsetune.solver;

import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.internal.dense.Passes;

/**
 * How one solve applies its preconditioner. If none was given and the rows' norms are far apart, or
 * far from 1, it divides by those norms. No method would reach the small rows otherwise.
 */
final class Preconditioning {
  /** Within this factor of 1, a matrix's products can be squared without leaving the doubles. */
  private static final double ORDINARY = 1e50;

  private static final ScopedValue<Boolean> UNDER_WAY = ScopedValue.newInstance();

  private final @Nullable Preconditioner given;
  private final Preconditioner.@Nullable Pointwise pointwise;
  private final Vectors vectors;

  Preconditioning(@Nullable Preconditioner given, Scaling rows, Vectors vectors) {
    this.given = given;
    this.vectors = vectors;
    pointwise = given == null ? equilibration(rows) : given.pointwise().orElse(null);
  }

  private static Preconditioner.@Nullable Pointwise equilibration(Scaling rows) {
    double[] weights = rows.weightsIfFarApart();
    double factor = 1 / Vectors.powerOfTwoNear(rows.largest());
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
    return given == null && pointwise == null;
  }

  /** Returns whether it may apply another matrix each time. */
  boolean mayVary() {
    return given != null && !given.isLinear();
  }

  @Nullable Outcome failure() {
    return given == null ? null : given.failure().orElse(null);
  }

  String note() {
    return given == null ? "" : given.note();
  }

  /** Returns the preconditioned vector: {@code into}, or for the identity v itself. */
  double[] apply(double[] v, double[] into) {
    Preconditioner.Pointwise parts = pointwise;
    if (parts != null) {
      vectors.passes.run(
          v.length,
          (from, to) -> {
            parts.apply(v, into, from, to);
            return 0;
          });
    } else if (given != null) {
      Preconditioner whole = given;
      ScopedValue.where(UNDER_WAY, true).run(() -> whole.apply(v, into));
    }
    return isIdentity() ? v : into;
  }

  /** Returns the form that also multiplies by this operator, or null. */
  Preconditioner.@Nullable Fused fusedWith(LinearOperator operator) {
    return given == null ? null : given.fusedWith(operator).orElse(null);
  }

  /** Returns what {@link #apply} does, and sets the product to the operator times that. */
  double[] applyAndMultiply(LinearOperator operator, double[] v, double[] into, double[] product) {
    Preconditioner.Fused fused = fusedWith(operator);
    if (fused != null) {
      ScopedValue.where(UNDER_WAY, true).run(() -> fused.apply(v, into, product));
      return into;
    }
    double[] preconditioned = apply(v, into);
    operator.multiply(preconditioned, product);
    return preconditioned;
  }

  /** Preconditions v, and returns the dot product of v and the result. */
  double applyDot(double[] v, double[] into) {
    Preconditioner.Pointwise parts = pointwise;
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

  static void checkSquare(int rows, int cols) {
    if (rows != cols) {
      throw new IllegalArgumentException(
          "a preconditioner needs a square matrix, but this is " + rows + " x " + cols);
    }
  }

  static void checkLengths(int rows, double[] r, double[] z) {
    if (r.length != rows || z.length != rows) {
      throw new IllegalArgumentException(
          "the preconditioner has %d rows, but the vectors have %d and %d entries"
              .formatted(rows, r.length, z.length));
    }
  }
}
