package org.sparsetune.internal.precond.multigrid;

import static org.sparsetune.internal.precond.multigrid.MultigridTuning.TUNING;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.CompressedRows;

/**
 * Makes each level's prolongator and coarse matrix, from the finest down. Aggregates and weights
 * come from a scalar graph: the matrix itself, or for nodes of several unknowns their {@link
 * NodeGraph}, which is coarsened alongside.
 */
final class Coarsening implements AutoCloseable {

  /** A level may keep at most this share of the rows, which bounds the number of levels. */
  private static final double MAX_KEPT = 0.75;

  /** A transfer and its coarse matrix, both of which are the caller's to close. */
  record Step(Transfer transfer, CompressedRows coarse) {}

  private final int threads;
  private Smoothing smoothing;
  private NearNullVectors modes;
  private @Nullable CompressedRows graph;

  Coarsening(NearNullVectors modes, Smoothing smoothing, int threads) {
    this.modes = modes;
    this.smoothing = smoothing;
    this.threads = threads;
  }

  /** Returns the next level, or null if this one is the last. */
  @Nullable Step next(CompressedRows matrix, Strength strength) {
    if (graph == null && !modes.isConstant()) {
      graph = NodeGraph.of(matrix, modes, threads);
    }
    CompressedRows nodes = graph == null ? matrix : graph;
    Strength connections = graph == null ? strength : new Strength(graph, threads);
    boolean hasShortRows = nodes.nonzeros() <= (long) TUNING.maxShortRow() * nodes.rows();
    Aggregates groups =
        new Aggregates(
            nodes,
            connections,
            hasShortRows ? TUNING.strongInShortRows() : TUNING.strongInLongRows(),
            threads);
    if (groups.count == 0 || (long) groups.count * modes.count() > MAX_KEPT * matrix.rows()) {
      return null;
    }
    if (smoothing == Smoothing.UPWIND && graph == null) {
      smoothing = Smoothing.PLAIN;
      try (CompressedRows plain = Weights.plain(groups.of, groups.count, threads)) {
        Transfer transfer =
            Transfer.of(Weights.smoothed(nodes, connections, groups, threads), plain, threads);
        return new Step(transfer, transfer.galerkin(matrix, threads));
      }
    }
    if (smoothing == Smoothing.SMOOTHED) {
      Step step = step(matrix, Weights.smoothed(nodes, connections, groups, threads));
      if (step != null) {
        return step;
      }
      smoothing = Smoothing.PLAIN;
    }
    return step(matrix, Weights.plain(groups.of, groups.count, threads));
  }

  /**
   * Takes over some weights. It returns null if smoothed ones fill the coarse matrix, as in a graph
   * of short paths.
   */
  private @Nullable Step step(CompressedRows matrix, CompressedRows weights) {
    if (graph == null) {
      return unlessFilled(matrix, Transfer.of(weights, weights, threads));
    }
    try (Transfer ofNodes = Transfer.of(weights, weights, threads)) {
      NearNullVectors coarseModes = modes.onAggregates(weights.cols());
      Step step =
          unlessFilled(matrix, ModeBlender.blend(modes, coarseModes, ofNodes.weights(), threads));
      if (step != null) {
        modes = coarseModes;
        try (CompressedRows fine = graph) {
          graph = ofNodes.galerkin(fine, threads);
        }
      }
      return step;
    }
  }

  /** Takes a transfer over. */
  private @Nullable Step unlessFilled(CompressedRows matrix, Transfer transfer) {
    CompressedRows coarse = transfer.galerkin(matrix, threads);
    if (smoothing == Smoothing.SMOOTHED
        && coarse.nonzeros() > TUNING.maxFill() * inWholeBlocks(matrix)) {
      coarse.close();
      transfer.close();
      return null;
    }
    return new Step(transfer, coarse);
  }

  /** The blocks of a frame are mostly empty, where those of its coarse levels are full. */
  private long inWholeBlocks(CompressedRows matrix) {
    long blocks = graph == null ? 0 : graph.nonzeros();
    return Math.max(matrix.nonzeros(), blocks * modes.blockSize() * modes.blockSize());
  }

  @Override
  public void close() {
    if (graph != null) {
      graph.close();
    }
  }
}
