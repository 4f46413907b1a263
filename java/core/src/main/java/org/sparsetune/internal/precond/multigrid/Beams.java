package org.sparsetune.internal.precond.multigrid;

import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.dense.Passes;
import org.sparsetune.internal.dense.Vectors;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrView;
import org.sparsetune.internal.order.LevelSearch;

/**
 * Reads the positions of a frame's nodes from its matrix, so that it needs no coordinates.
 *
 * <p>A node has three displacements u and then three angles θ. A beam from node j to node i bears
 * no load if u[i] = u[j] + S θ, where S θ = θ × (x[i] - x[j]). Its own block at i is symmetric, and
 * so the block K that joins the nodes obeys
 *
 * <pre>
 *   K[u][u] S = K[u][θ] - K[θ][u]ᵀ
 * </pre>
 *
 * <p>The solution S is antisymmetric, which it hardly is for any other kind of matrix.
 */
final class Beams {
  private static final int UNKNOWNS = 6;
  private static final int SAMPLES = 15;

  /** How far from antisymmetric S may be. A consistent mass or few digits make it a little so. */
  private static final double TOLERANCE = 1e-2;

  private final CsrView a;
  private final int nodes;

  Beams(Csr matrix) {
    a = matrix.view();
    nodes = matrix.rows() % UNKNOWNS == 0 ? matrix.rows() / UNKNOWNS : 0;
  }

  NearNullVectors rigidMotions() {
    return RigidMotions.of(3, positions(), UNKNOWNS);
  }

  /** Returns whether most of a sample of the links are beams. */
  boolean isFrame() {
    int found = 0;
    for (long sample = 0; sample < SAMPLES && nodes > 0; sample++) {
      int node = (int) ((2 * sample + 1) * nodes / (2 * SAMPLES));
      long start = a.rowStart(node * UNKNOWNS);
      long end = a.rowStart(node * UNKNOWNS + 1);
      if (start < end) {
        int first = a.column(start) / UNKNOWNS;
        found += span(node, first != node ? first : a.column(end - 1) / UNKNOWNS) != null ? 1 : 0;
      }
    }
    return found > SAMPLES / 2;
  }

  /** Walks along the beams from one node of each connected part. */
  private double[] positions() {
    double[] positions = new double[3 * nodes];
    LevelSearch search = new LevelSearch(nodes);
    for (int root = 0; root < nodes; root++) {
      search.reach(root);
      while (!search.isDone()) {
        search.visitLevel(node -> placeNeighbours(node, search, positions));
      }
    }
    return positions;
  }

  private void placeNeighbours(int node, LevelSearch search, double[] positions) {
    for (long k = a.rowStart(node * UNKNOWNS); k < a.rowStart(node * UNKNOWNS + 1); k++) {
      int other = a.column(k) / UNKNOWNS;
      double[] span = search.levelOf(other) > 0 ? null : span(node, other);
      if (span != null) {
        search.reach(other);
        for (int axis = 0; axis < 3; axis++) {
          positions[3 * other + axis] = positions[3 * node + axis] - span[axis];
        }
      }
    }
  }

  /** Returns x[i] - x[j], or null if no beam joins the nodes. */
  private double @Nullable [] span(int i, int j) {
    // Each row has K[u][u] and then the right-hand sides. That is definite, and needs no pivoting.
    double[][] rows = new double[3][UNKNOWNS];
    for (int r = 0; r < 3; r++) {
      for (int c = 0; c < UNKNOWNS; c++) {
        rows[r][c] =
            a.entry(i * UNKNOWNS + r, j * UNKNOWNS + c)
                - (c < 3 ? 0 : a.entry(i * UNKNOWNS + c, j * UNKNOWNS + r));
      }
    }
    for (int k = 0; k < 3; k++) {
      Vectors.combine(0, rows[k], 1 / rows[k][k], rows[k], 0, UNKNOWNS);
      for (int r = 0; r < 3; r++) {
        Vectors.combine(r == k ? 0 : -rows[r][k], rows[k], 1, rows[r], 0, UNKNOWNS);
      }
    }
    double[] span = {rows[1][5], rows[2][3], rows[0][4]};
    double gap = 0;
    for (int r = 0; r < 3; r++) {
      for (int c = 0; c < 3; c++) {
        gap += Math.abs(rows[r][3 + c] + rows[c][3 + r]);
      }
    }
    return gap < TOLERANCE * Math.sqrt(Passes.dot(span, span, 0, 3)) ? span : null;
  }
}
