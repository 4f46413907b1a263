package org.sparsetune.spark.internal.multigrid;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.spark.internal.local.RowReader;

/**
 * The subdomain of each row. A subdomain is made of whole aggregates, and keeps its rows in the
 * matrix's own order.
 *
 * @param places each row's number, if the subdomains' rows are counted one subdomain after another
 * @param firstPlaces where each subdomain starts, and then the row count
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
record Decomposition(int[] places, int[] firstPlaces) {
  /** Makes at most so many subdomains. */
  static Decomposition of(CoarseLevel coarse, int parts) {
    Aggregates aggregates = coarse.aggregates;
    int[] sizes = new int[aggregates.count];
    for (int aggregate : aggregates.of) {
      if (aggregate != Aggregates.NONE) {
        sizes[aggregate]++;
      }
    }
    int[] partOf = new Bisection(graph(coarse), sizes, parts).partOf;
    int[] places = new int[aggregates.of.length * aggregates.nodeSize];
    int[] firstPlaces = new int[parts + 1];
    for (int row = 0; row < places.length; row++) {
      int node = row / aggregates.nodeSize;
      // A node in no aggregate does as well in any subdomain.
      int part =
          aggregates.of[node] == Aggregates.NONE
              ? (int) ((long) node * parts / aggregates.of.length)
              : partOf[aggregates.of[node]];
      places[row] = part;
      firstPlaces[part + 1]++;
    }
    Arrays.parallelPrefix(firstPlaces, Integer::sum);
    int[] next = firstPlaces.clone();
    for (int row = 0; row < places.length; row++) {
      places[row] = next[places[row]]++;
    }
    return new Decomposition(places, IntStream.of(firstPlaces).distinct().toArray());
  }

  /** Returns each aggregate's neighbours, from the row of its first unknown. */
  private static int[][] graph(CoarseLevel coarse) {
    int nodeSize = coarse.aggregates.nodeSize;
    RowReader row = new RowReader(coarse.matrix);
    int[][] neighbours = new int[coarse.aggregates.count][];
    for (int aggregate = 0; aggregate < neighbours.length; aggregate++) {
      neighbours[aggregate] = new int[row.read(aggregate * nodeSize)];
      Arrays.setAll(neighbours[aggregate], k -> row.columns[k] / nodeSize);
    }
    return neighbours;
  }
}
