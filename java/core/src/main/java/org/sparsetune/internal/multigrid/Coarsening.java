package org.sparsetune.internal.multigrid;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;

/**
 * Makes each level's prolongator and coarse matrix, from the finest down. Aggregates and weights
 * come from a scalar graph: the matrix itself, or for nodes of several unknowns their {@link
 * NodeGraph}, which is coarsened alongside.
 */
final class Coarsening implements AutoCloseable {
  /** So few rows are solved directly. */
  static final int MOST_DENSE_ROWS = 200;

  // What share of the strongest pull is strong, on the finest level and below. Coarse rows are
  // longer
  // and their entries further apart. Both were measured on meshes and on a layered reservoir.
  private static final double STRONG = 0.25;
  private static final double STRONG_BELOW = 0.08;

  /** Smoothed weights are given up once they make a level this many times the one above. */
  private static final double MOST_FILL = 1.5;

  /** A level that keeps more than this share of the rows is not worth having. */
  private static final double MOST_KEPT = 0.75;

  /** A prolongator, and the coarse matrix, which is the caller's to close. */
  record Step(Prolongator prolongator, Csr coarse) {}

  private final int threads;
  private boolean smooths;
  private Modes modes;
  private @Nullable Csr graph;
  private int depth;

  /** Takes whether to smooth the weights, which suits diffusion but not convection. */
  Coarsening(Modes modes, boolean smooths, int threads) {
    this.modes = modes;
    this.smooths = smooths;
    this.threads = threads;
  }

  /** Returns the next level, or null if this one is the last. */
  @Nullable Step next(Csr matrix, Couplings couplings) {
    if (matrix.rows() <= MOST_DENSE_ROWS) {
      return null;
    }
    if (graph == null && !modes.isConstant()) {
      graph = NodeGraph.of(matrix, modes, threads);
    }
    Csr nodes = graph == null ? matrix : graph;
    Couplings ties = graph == null ? couplings : new Couplings(graph, threads);
    Aggregates groups = new Aggregates(nodes, ties, depth++ == 0 ? STRONG : STRONG_BELOW, threads);
    if (groups.count == 0 || (long) groups.count * modes.count() > MOST_KEPT * matrix.rows()) {
      return null;
    }
    if (smooths) {
      Step step = step(matrix, Weights.smoothed(nodes, ties, groups, threads));
      if (step != null) {
        return step;
      }
      smooths = false;
    }
    return step(matrix, Weights.plain(groups));
  }

  /** Returns null if smoothed weights fill the coarse matrix, as in a graph of short paths. */
  private @Nullable Step step(Csr matrix, Weights weights) {
    Modes.Coarsened blended = modes.coarsen(weights, threads);
    Csr coarse = Galerkin.product(matrix, blended.prolongator(), threads);
    if (weights.slots > 1 && coarse.nonzeros() > MOST_FILL * matrix.nonzeros()) {
      coarse.close();
      return null;
    }
    modes = blended.modes();
    try (Csr fine = graph) {
      graph = fine == null ? null : Galerkin.product(fine, Prolongator.scalar(weights), threads);
    }
    return new Step(blended.prolongator(), coarse);
  }

  @Override
  public void close() {
    if (graph != null) {
      graph.close();
    }
  }
}
