package org.sparsetune.solver;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sparsetune.CsrMatrix;
import org.sparsetune.LinearOperator;
import org.sparsetune.Options;
import org.sparsetune.Plan;
import org.sparsetune.internal.face.BuiltIn;
import org.sparsetune.internal.face.Insides;
import org.sparsetune.internal.face.Results;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.precond.ApproximateInverse;
import org.sparsetune.internal.precond.multigrid.Hierarchy;
import org.sparsetune.internal.precond.multigrid.NearNullVectors;

/**
 * Algebraic multigrid by smoothed aggregation, as {@link Preconditioner#amg} returns it. Each
 * application runs one cycle, and calls from several threads take turns.
 */
public final class Multigrid implements Preconditioner, AutoCloseable {
  /**
   * One level, of which the first is the matrix itself.
   *
   * @param visits how often a cycle comes to it
   * @param solvedDirectly whether it has dense factors in place of a smoother
   */
  public record Level(int rows, long nonzeros, int visits, boolean solvedDirectly) {}

  final BuiltIn cycle;

  Multigrid(ApproximateInverse cycle) {
    this.cycle = new BuiltIn(cycle);
  }

  static Multigrid of(CsrMatrix matrix, @Nullable NearNullSpace space, Options options) {
    try (Csr a = Insides.borrow(matrix)) {
      NearNullVectors modes = space == null ? null : space.modesFor(a.rows());
      return new Multigrid(Hierarchy.of(a, modes, Insides.of(options)));
    }
  }

  /** Returns the levels from the finest down, or none if they could not be built. */
  public List<Level> levels() {
    return Results.levels(cycle.inverse());
  }

  @Override
  public void apply(double[] r, double[] z) {
    cycle.apply(r, z);
  }

  /** The operator takes up to eight vectors through one cycle. */
  @Override
  public LinearOperator asOperator(int rows) {
    return cycle.asOperator(rows);
  }

  @Override
  public Optional<Outcome> failure() {
    return cycle.failure();
  }

  @Override
  public String note() {
    return cycle.note();
  }

  @Override
  public String name() {
    return cycle.name();
  }

  @Override
  public Optional<Preconditioner> permuted(int[] order) {
    return cycle.permuted(order);
  }

  @Override
  public Preconditioner refreshed(Plan plan) {
    return new Multigrid(cycle.inverse().refreshed(Insides.of(plan)));
  }

  /** Waits for a call under way, and frees the memory. Unless it is closed, the collector does. */
  @Override
  public void close() {
    cycle.close();
  }
}
