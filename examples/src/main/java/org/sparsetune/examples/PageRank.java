package org.sparsetune.examples;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.sparsetune.CsrMatrix;
import org.sparsetune.Plan;
import org.sparsetune.io.Generators;
import org.sparsetune.io.MatrixFiles;

/**
 * Ranks pages by power iteration, and lists the first ten. The argument is a file of the matrix
 * whose entry (i, j) is the weight of the link from page i to page j. Without one, it makes a
 * graph.
 */
public final class PageRank {
  private static final double DAMPING = 0.85;

  private PageRank() {}

  static double[] rank(CsrMatrix links) {
    int pages = links.rows();
    double[] shares = Arrays.stream(links.rowSums()).map(sum -> sum > 0 ? 1 / sum : 0).toArray();
    double[] rank = new double[pages];
    double[] received = new double[pages];
    Arrays.fill(rank, 1.0 / pages);
    try (CsrMatrix moves = links.scaled(shares, null);
        Plan plan = Plan.tune(moves)) {
      for (double change = 1; change > 1e-10; ) {
        plan.multiplyTransposed(DAMPING, rank, 0, received);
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

  /** Returns the pattern of a generated graph, whose values have both signs. */
  private static CsrMatrix generated() {
    try (CsrMatrix graph = Generators.generate("gen:rmat:14")) {
      double[] ones = new double[Math.toIntExact(graph.nonzeros())];
      Arrays.fill(ones, 1);
      return graph.inRowOrder().withValues(ones);
    }
  }

  public static void main(String[] args) throws IOException {
    try (CsrMatrix links = args.length > 0 ? MatrixFiles.read(Path.of(args[0])) : generated()) {
      double[] rank = rank(links);
      IntStream.range(0, rank.length)
          .boxed()
          .sorted(Comparator.comparingDouble(page -> -rank[page]))
          .limit(10)
          .forEach(page -> System.out.printf("page %7d: %.5f%n", page, rank[page]));
    }
  }
}
