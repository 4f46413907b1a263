package org.sparsetune.internal.algebra;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.runtime.Cells;

/** Orders a graph's vertices by falling degree, so that its hubs share the cache's lines. */
public final class DegreeOrder {
  /** Vectors of fewer entries fit the cache in any order. */
  private static final int LEAST_VERTICES = 30_000;

  /** The order pays if an eighth of the vertices have this share of the entries. */
  private static final double SKEWED = 0.35;

  /** Higher degrees count as this one. */
  private static final int MOST_DEGREE = 4095;

  private DegreeOrder() {}

  /** Returns the row at each place, or null if the order would not pay. */
  public static int @Nullable [] ofRows(Csr matrix) {
    int[] degrees = new int[matrix.rows()];
    Arrays.setAll(degrees, new CsrCells(matrix)::rowLength);
    return of(degrees, matrix.nonzeros());
  }

  /** Returns the same for the columns. */
  public static int @Nullable [] ofColumns(Csr matrix) {
    CsrCells a = new CsrCells(matrix);
    int[] degrees = new int[matrix.cols()];
    for (long k = 0, end = matrix.nonzeros(); k < end; k = Cells.next(k)) {
      degrees[a.column(k)]++;
    }
    return of(degrees, matrix.nonzeros());
  }

  private static int @Nullable [] of(int[] degrees, long entries) {
    if (degrees.length < LEAST_VERTICES) {
      return null;
    }
    int[] next = new int[MOST_DEGREE + 2];
    for (int degree : degrees) {
      next[rank(degree) + 1]++;
    }
    Arrays.parallelPrefix(next, Integer::sum);
    int[] order = new int[degrees.length];
    long hubEntries = 0;
    for (int vertex = 0; vertex < degrees.length; vertex++) {
      int place = next[rank(degrees[vertex])]++;
      order[place] = vertex;
      hubEntries += place < degrees.length / 8 ? degrees[vertex] : 0;
    }
    return hubEntries > SKEWED * entries ? order : null;
  }

  private static int rank(int degree) {
    return MOST_DEGREE - Math.min(degree, MOST_DEGREE);
  }
}
