package org.sparsetune.internal.precond.multigrid;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.matrix.Partition;
import org.sparsetune.internal.runtime.Cells;

/**
 * Groups a graph's nodes into the nodes of the next level (Vaněk, Mandel and Brezina, "Algebraic
 * multigrid by smoothed aggregation", 1996). Each node whose strong neighbours are all free starts
 * an aggregate with them. The others join the aggregate of the neighbour that pulls them most.
 */
final class Aggregates {
  static final int NONE = -1;

  /** Each node's aggregate, or {@link #NONE}. */
  final int[] of;

  int count;

  private final CsrCells a;
  private final Strength strength;
  private final double threshold;

  /** Takes the share of both ends' strongest pulls, in their geometric mean, that is strong. */
  Aggregates(Csr graph, Strength strength, double threshold, int threads) {
    a = new CsrCells(graph);
    this.strength = strength;
    this.threshold = threshold;
    of = new int[graph.rows()];
    Arrays.fill(of, NONE);
    for (int node = 0; node < of.length; node++) {
      if (isWaiting(node) && mayStart(node)) {
        start(node);
      }
    }
    // A node whose only ties are to others that wait needs a second round.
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
    return of[node] == NONE && strength.rootOfPull[node] > 0;
  }

  /** Returns what an entry times the row's factor must exceed the column's root to be strong. */
  private double factor(int node) {
    return Math.copySign(1 / (threshold * strength.rootOfPull[node]), -strength.diagonal[node]);
  }

  private boolean mayStart(int node) {
    double[] root = strength.rootOfPull;
    double factor = factor(node);
    boolean hasStrong = false;
    for (long k = a.rowStart(node), end = a.rowEnd(node); k < end; k = Cells.next(k)) {
      int other = a.column(k);
      if (factor * a.value(k) > root[other] && root[other] > 0) {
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
      if (factor * a.value(k) > strength.rootOfPull[other] && isWaiting(other)) {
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
    // A pull's leading bits and its aggregate in one word, whose maximum needs no branch.
    long best = Double.doubleToRawLongBits(strength.rootOfPull[node]) | 0xFFFF_FFFFL;
    for (long k = a.rowStart(node), end = a.rowEnd(node); k < end; k = Cells.next(k)) {
      long pull = Double.doubleToRawLongBits(factor * a.value(k));
      best = Math.max(best, (pull & -1L << Integer.SIZE) | known[a.column(k)]);
    }
    return (int) best;
  }
}
