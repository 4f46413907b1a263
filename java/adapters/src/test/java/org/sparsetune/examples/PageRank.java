package org.sparsetune.examples;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;

/** Ranks pages by power iteration. */
public final class PageRank {
  private static final double DAMPING = 0.85;

  private PageRank() {}

  /** Entry (i, j) of {@code links} is 1 if page i links to page j. */
  static double[] rank(CsrMatrix links) {
    int pages = links.rows();
    double[] rank = new double[pages];
    double[] share = new double[pages];
    double[] received = new double[pages];
    Arrays.fill(rank, 1.0 / pages);
    try (Plan plan = Plan.tune(links.transpose())) {
      for (double change = 1; change > 1e-12; ) {
        Arrays.setAll(share, i -> DAMPING * rank[i] / Math.max(1, links.rowLength(i)));
        plan.multiply(share, received);
        // What no link carried is spread evenly.
        double jump = (1 - Arrays.stream(received).sum()) / pages;
        change =
            IntStream.range(0, pages)
                .mapToDouble(i -> Math.abs(received[i] + jump - rank[i]))
                .sum();
        Arrays.setAll(rank, i -> received[i] + jump);
      }
    }
    return rank;
  }

  public static void main(String[] args) {
    CsrMatrix links = CsrMatrix.builder(3, 3).add(0, 1, 1).add(1, 2, 1).add(2, 1, 1).build();
    System.out.println(Arrays.toString(rank(links)));
  }
}
