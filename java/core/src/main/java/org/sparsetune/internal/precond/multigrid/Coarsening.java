package org.sparsetune.internal.precond.multigrid;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;

/**
 * Makes each level's prolongator and coarse matrix, from the finest down. Aggregates and weights
 * come from a scalar graph: the matrix itself, or for nodes of several unknowns their {@link
 * NodeGraph}, which is coarsened alongside.
 */
final class Coarsening implements AutoCloseable {
  /** So few rows are solved directly. */
  static final int MAX_DENSE_ROWS = 200;

  // The share of the strongest pull that is strong. A long row's entries are further apart, and
  // larger
  // aggregates pay there. Both were measured on meshes and on a layered reservoir.
  private static final double STRONG_IN_SHORT_ROWS = 0.25;
  private static final double STRONG_IN_LONG_ROWS = 0.08;
  private static final int MAX_IN_SHORT_ROWS = 10;

  /** Smoothed weights are given up once they make a level this many times the one above. */
  private static final double MAX_FILL = 1.5;

  /** A level that keeps more than this share of the rows is not worth having. */
  private static final double MAX_KEPT = 0.75;

  /** The coarse matrix Rᵀ A P, which is the caller's to close, with its R and P. */
  record Step(Prolongator restrictor, Prolongator prolongator, Csr coarse) {}

  private final int threads;
  private Smoothing smoothing;
  private NearNullVectors modes;
  private @Nullable Csr graph;

  Coarsening(NearNullVectors modes, Smoothing smoothing, int threads) {
    this.modes = modes;
    this.smoothing = smoothing;
    this.threads = threads;
  }

  /** Returns the next level, or null if this one is the last. */
  @Nullable Step next(Csr matrix, Strength strength) {
    if (matrix.rows() <= MAX_DENSE_ROWS) {
      return null;
    }
    if (graph == null && !modes.isConstant()) {
      graph = NodeGraph.of(matrix, modes, threads);
    }
    Csr nodes = graph == null ? matrix : graph;
    Strength ties = graph == null ? strength : new Strength(graph, threads);
    boolean hasShortRows = nodes.nonzeros() <= (long) MAX_IN_SHORT_ROWS * nodes.rows();
    Aggregates groups =
        new Aggregates(
            nodes, ties, hasShortRows ? STRONG_IN_SHORT_ROWS : STRONG_IN_LONG_ROWS, threads);
    if (groups.count == 0 || (long) groups.count * modes.count() > MAX_KEPT * matrix.rows()) {
      return null;
    }
    if (smoothing == Smoothing.UPWIND && graph == null) {
      smoothing = Smoothing.PLAIN;
      Prolongator r = Prolongator.scalar(Weights.plain(groups));
      Prolongator p = Prolongator.scalar(Weights.smoothed(nodes, ties, groups, threads));
      return new Step(r, p, Galerkin.product(r, matrix, p, threads));
    }
    if (smoothing == Smoothing.SMOOTHED) {
      Step step = step(matrix, Weights.smoothed(nodes, ties, groups, threads));
      if (step != null) {
        return step;
      }
      smoothing = Smoothing.PLAIN;
    }
    return step(matrix, Weights.plain(groups));
  }

  /** Returns null if smoothed weights fill the coarse matrix, as in a graph of short paths. */
  private @Nullable Step step(Csr matrix, Weights weights) {
    NearNullVectors.Coarsened blended = modes.coarsen(weights, threads);
    Csr coarse = Galerkin.product(blended.prolongator(), matrix, blended.prolongator(), threads);
    if (weights.slots > 1 && coarse.nonzeros() > MAX_FILL * matrix.nonzeros()) {
      coarse.close();
      return null;
    }
    modes = blended.modes();
    try (Csr fine = graph) {
      graph =
          fine == null
              ? null
              : Galerkin.product(
                  Prolongator.scalar(weights), fine, Prolongator.scalar(weights), threads);
    }
    return new Step(blended.prolongator(), blended.prolongator(), coarse);
  }

  @Override
  public void close() {
    if (graph != null) {
      graph.close();
    }
  }
}
