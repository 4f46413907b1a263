package org.sparsetune.spark.internal.multigrid;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Cuts the graph of the aggregates into compact parts of equal weight, by halving it again and
 * again. A half is the vertices that are nearer to one end of the graph than to the other.
 */
final class Bisection {
  /** Each vertex's part. While it is being cut, a piece goes by its first part. */
  final int[] partOf;

  private final int[][] neighbours;
  private final int[] weights;

  Bisection(int[][] neighbours, int[] weights, int parts) {
    this.neighbours = neighbours;
    this.weights = weights;
    partOf = new int[weights.length];
    cut(IntStream.range(0, weights.length).toArray(), 0, parts, new int[2][weights.length]);
  }

  private void cut(int[] piece, int firstPart, int parts, int[][] distances) {
    if (parts == 1 || piece.length < 2) {
      return;
    }
    int last = piece.length - 1;
    int[] fromOneEnd = search(piece, search(piece, piece[0], distances[0])[last], distances[0]);
    search(piece, fromOneEnd[last], distances[1]);
    int[] order =
        IntStream.of(fromOneEnd)
            .boxed()
            .sorted(Comparator.comparingInt(v -> distances[0][v] - distances[1][v]))
            .mapToInt(Integer::intValue)
            .toArray();
    int half = parts / 2;
    long left = IntStream.of(piece).mapToLong(v -> weights[v]).sum() * half / parts;
    int middle = 0;
    while (left > 0) {
      left -= weights[order[middle++]];
    }
    for (int k = middle; k <= last; k++) {
      partOf[order[k]] = firstPart + half;
    }
    cut(Arrays.copyOf(order, middle), firstPart, half, distances);
    cut(Arrays.copyOfRange(order, middle, order.length), firstPart + half, parts - half, distances);
  }

  /** Returns a piece in breadth-first order. What cannot be reached lies beyond all that can. */
  private int[] search(int[] piece, int start, int[] distances) {
    IntStream.of(piece).forEach(v -> distances[v] = -1);
    int[] order = new int[piece.length];
    order[0] = start;
    distances[start] = 0;
    for (int done = 0, found = 1, unseen = 0; done < order.length; done++) {
      if (done == found) {
        while (distances[piece[unseen]] >= 0) {
          unseen++;
        }
        distances[piece[unseen]] = distances[order[done - 1]] + 1;
        order[found++] = piece[unseen];
      }
      for (int other : neighbours[order[done]]) {
        if (partOf[other] == partOf[start] && distances[other] < 0) {
          distances[other] = distances[order[done]] + 1;
          order[found++] = other;
        }
      }
    }
    return order;
  }
}
