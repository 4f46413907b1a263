package org.sparsetune.internal.direct.matching;

import static org.sparsetune.internal.direct.matching.Assignment.NONE;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.SparseRows;

/**
 * A scaling that keeps a matrix symmetric, and candidates for 2x2 pivots, after Duff and Pralet
 * (2005). The scales are powers of two that bring all entries to at most 1.
 *
 * @param partner the other unknown of a pair, or -1. A pair adds fill, so an unknown is given a
 *     partner only if its diagonal is too small to be a pivot.
 */
@SuppressWarnings("ArrayRecordComponent") // the arrays are shared on purpose
public record SymmetricMatching(double[] scale, int[] partner) {
  private static final double MIN_PIVOT = 0.01;

  /** Takes a matrix with both triangles. */
  public static SymmetricMatching of(SparseRows a) {
    return of(a, null);
  }

  /** Keeps the scales near some powers of two, if those are given. */
  public static SymmetricMatching of(SparseRows a, double @Nullable [] units) {
    Assignment assignment = Assignment.solve(a, units);
    int n = a.rows();
    double[] scale = new double[n];
    boolean[] isWeak = new boolean[n];
    for (int i = 0; i < n; i++) {
      scale[i] =
          Assignment.scale(Math.ceilDiv(assignment.rowDual[i] + assignment.columnDual[i], 2));
      isWeak[i] =
          assignment.columnOf[i] != i && Math.abs(a.entry(i, i)) * scale[i] * scale[i] < MIN_PIVOT;
    }
    return new SymmetricMatching(scale, pairs(assignment, isWeak));
  }

  /**
   * The matching falls into cycles and, if the pattern is singular, paths. A walk starts at a
   * path's end or else at a good diagonal, so that each run of weak ones is paired from its start.
   */
  private static int[] pairs(Assignment assignment, boolean[] isWeak) {
    int[] next = assignment.columnOf;
    int[] partner = new int[next.length];
    Arrays.fill(partner, NONE);
    boolean[] isVisited = new boolean[next.length];
    for (int round = 0; round < 3; round++) {
      for (int first = 0; first < next.length; first++) {
        boolean starts =
            round == 0 ? assignment.rowOf[first] == NONE : round == 2 || !isWeak[first];
        for (int i = first; starts && i != NONE && !isVisited[i]; i = next[i]) {
          isVisited[i] = true;
          if (isWeak[i] && partner[i] == NONE && next[i] != NONE && partner[next[i]] == NONE) {
            partner[i] = next[i];
            partner[next[i]] = i;
          }
        }
      }
    }
    return partner;
  }
}
