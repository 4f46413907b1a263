package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.matrix.CompressedRows;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.matrix.RowCells;
import org.sparsetune.internal.runtime.Cells;

/**
 * Groups a graph's nodes into the nodes of the next level (Vaněk, Mandel and Brezina, "Algebraic
 * multigrid by smoothed aggregation", 1996). Each node whose strong neighbours are all free starts
 * an aggregate with them. The others join the aggregate of the neighbour to which they are most
 * strongly coupled.
 */
final class Aggregates {
  static final int NONE = -1;

  /** Each node's aggregate, or {@link #NONE}. */
  final int[] of;

  int count;

  private final RowCells a;
  private final Strength strength;
  private final double threshold;

  /** Takes the θ by which {@link Strength} calls an entry strong. */
  Aggregates(CompressedRows graph, Strength strength, double threshold, int threads) {
    a = new RowCells(graph);
    this.strength = strength;
    this.threshold = threshold;
    of = new int[graph.rows()];
    Arrays.fill(of, NONE);
    for (int node = 0; node < of.length; node++) {
      if (isWaiting(node) && mayStart(node)) {
        start(node);
      }
    }
    // A node whose only strong neighbours wait too needs a second round.
    int[] known = new int[of.length];
    for (int round = 0; round < 2; round++) {
      System.arraycopy(of, 0, known, 0, of.length);
      Partition.of(graph, threads).run((from, to, _) -> join(from, to, known));
    }
    for (int node = 0; node < of.length; node++) {
      if (isWaiting(node)) {
        start(node);
      }
    }
  }

  private boolean isWaiting(int node) {
    return of[node] == NONE && strength.rootOfLargest[node] > 0;
  }

  /** Returns -sign(a[i][i]) / (θ √m[i]) for a node i, which a loop over its row computes once. */
  private double factor(int node) {
    return Math.copySign(1 / (threshold * strength.rootOfLargest[node]), -strength.diagonal[node]);
  }

  private boolean isStrong(double factor, double value, int other) {
    return factor * value > strength.rootOfLargest[other] && strength.rootOfLargest[other] > 0;
  }

  private boolean mayStart(int node) {
    double factor = factor(node);
    boolean hasStrong = false;
    for (long k = a.rowStart(node), end = a.rowEnd(node); k < end; k = Cells.next(k)) {
      int other = a.column(k);
      if (isStrong(factor, a.value(k), other)) {
        if (of[other] != NONE) {
          return false;
        }
        hasStrong = true;
      }
    }
    return hasStrong;
  }

  private void start(int node) {
    double factor = factor(node);
    for (long k = a.rowStart(node), end = a.rowEnd(node); k < end; k = Cells.next(k)) {
      int other = a.column(k);
      if (isStrong(factor, a.value(k), other) && of[other] == NONE) {
        of[other] = count;
      }
    }
    of[node] = count++;
  }

  private void join(int from, int to, int[] known) {
    for (int node = from; node < to; node++) {
      if (isWaiting(node)) {
        of[node] = strongestAggregate(node, known);
      }
    }
  }

  private int strongestAggregate(int node, int[] known) {
    double factor = factor(node);
    // A coupling's leading bits and its aggregate in one word, whose maximum needs no branch.
    long best = Double.doubleToRawLongBits(strength.rootOfLargest[node]) | 0xFFFF_FFFFL;
    for (long k = a.rowStart(node), end = a.rowEnd(node); k < end; k = Cells.next(k)) {
      long coupling = Double.doubleToRawLongBits(factor * a.value(k));
      best = Math.max(best, (coupling & -1L << Integer.SIZE) | known[a.column(k)]);
    }
    return (int) best;
  }
}
