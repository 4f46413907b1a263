package org.sparsetune.internal.order;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;

/** Orders a graph's vertices by falling degree, so that its hubs share the cache's lines. */
public final class DegreeOrder {
  /** Vectors of fewer entries fit the cache in any order. */
  private static final int MIN_VERTICES = 30_000;

  /** The order pays if an eighth of the vertices have this share of the entries. */
  private static final double SKEWED = 0.35;

  /** Higher degrees count as this one. */
  private static final int MAX_DEGREE = 4095;

  private DegreeOrder() {}

  /** Returns the row at each place, with at most some empty ones; or null if that would not pay. */
  public static int @Nullable [] ofRows(Csr matrix, int mostEmpty) {
    int[] degrees = new int[matrix.rows()];
    Arrays.setAll(degrees, new CsrCells(matrix)::rowLength);
    return of(degrees, matrix.nonzeros(), mostEmpty);
  }

  /** Returns the same for the columns. */
  public static int @Nullable [] ofColumns(Csr matrix, int mostEmpty) {
    CsrCells a = new CsrCells(matrix);
    int[] degrees = new int[matrix.cols()];
    for (long k = 0, end = matrix.nonzeros(); k < end; k++) {
      degrees[a.column(k)]++;
    }
    return of(degrees, matrix.nonzeros(), mostEmpty);
  }

  private static int @Nullable [] of(int[] degrees, long entries, int mostEmpty) {
    if (degrees.length < MIN_VERTICES) {
      return null;
    }
    int[] ranks = new int[degrees.length];
    Arrays.setAll(ranks, vertex -> rank(degrees[vertex]));
    Groups byRank = new Groups(ranks, MAX_DEGREE + 1);
    int kept = (int) Math.min(degrees.length, (long) byRank.start[rank(0)] + mostEmpty);
    int[] order = byRank.members;
    long hubEntries = 0;
    for (int place = 0; place < degrees.length / 8; place++) {
      hubEntries += degrees[order[place]];
    }
    return hubEntries > SKEWED * entries ? Arrays.copyOf(order, kept) : null;
  }

  private static int rank(int degree) {
    return MAX_DEGREE - Math.min(degree, MAX_DEGREE);
  }
}
