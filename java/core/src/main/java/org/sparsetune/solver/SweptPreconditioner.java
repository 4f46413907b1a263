package org.sparsetune.solver;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.LinearOperator;
import org.sparsetune.internal.sweep.SweptInverse;

/** Multigrid or incomplete factors, or else the reason that they could not be built. */
abstract class SweptPreconditioner implements Preconditioner, AutoCloseable {
  private final @Nullable Sweeping sweeping;
  private final Sweeping.@Nullable View view;
  private final @Nullable BadPivot badPivot;

  /** Takes the inverse over. */
  SweptPreconditioner(SweptInverse inverse, int threads) {
    sweeping = new Sweeping(inverse, "the preconditioner", threads);
    view = sweeping.view();
    badPivot = null;
  }

  SweptPreconditioner(BadPivot badPivot) {
    sweeping = null;
    view = null;
    this.badPivot = badPivot;
  }

  @Override
  public void apply(double[] r, double[] z) {
    BadPivot.checkAbsent(badPivot);
    requireNonNull(view).solve(r, z);
  }

  /** The operator takes several vectors through one pass where it can. */
  @Override
  public LinearOperator asOperator(int rows) {
    return new LinearOperator() {
      @Override
      public int rows() {
        return rows;
      }

      @Override
      public int cols() {
        return rows;
      }

      @Override
      public void multiply(double[] r, double[] z) {
        apply(r, z);
      }

      @Override
      public void multiply(double[][] r, double[][] z) {
        BadPivot.checkAbsent(badPivot);
        requireNonNull(view).solve(r, z);
      }
    };
  }

  @Override
  public Optional<Outcome> failure() {
    return Optional.ofNullable(badPivot).map(BadPivot::outcome);
  }

  @Override
  public String note() {
    return badPivot == null ? "" : badPivot.note();
  }

  @Override
  public Optional<Preconditioner> permuted(int[] order) {
    if (sweeping == null || order.length != sweeping.rows) {
      return Optional.empty();
    }
    Sweeping.View permuted = sweeping.view(order);
    return Optional.of(
        new Preconditioner() {
          @Override
          public void apply(double[] r, double[] z) {
            permuted.solve(r, z);
          }

          @Override
          public String note() {
            return SweptPreconditioner.this.note();
          }

          @Override
          public boolean isLinear() {
            return SweptPreconditioner.this.isLinear();
          }
        });
  }

  /** Waits for a call under way, and frees the memory. Unless it is closed, the collector does. */
  @Override
  public void close() {
    if (sweeping != null) {
      sweeping.close();
    }
  }
}
