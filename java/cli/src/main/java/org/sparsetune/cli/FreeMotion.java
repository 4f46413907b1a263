package org.sparsetune.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sparsetune.io.NodePositions;
import org.sparsetune.solver.SolveResult;
import org.sparsetune.solver.Solver;

/**
 * Shows where a singular matrix is free. For a random v, any solution x of A x = A v leaves v - x
 * in the null space, and that random motion moves every unknown that is able to move.
 */
final class FreeMotion {
  private static final double TOLERANCE = 1e-12;

  /** An unknown moves if its motion is so many times the error of the solve. */
  private static final double MARGIN = 100;

  private static final int MAX_RANGES = 12;
  private static final int MAX_POINTS = 2000;

  /** Each unknown's motion, as a share of the largest. */
  private final double[] sizes;

  private final BitSet moving = new BitSet();

  private FreeMotion(double[] motion, double noise) {
    double largest = Arrays.stream(motion).max().orElse(0);
    sizes = Arrays.stream(motion).map(size -> size / largest).toArray();
    IntStream.range(0, motion.length).filter(i -> motion[i] > noise).forEach(moving::set);
  }

  /** Returns nothing if no motion stands out from the error. An unknown has one part or two. */
  static Optional<FreeMotion> find(Solver automatic, int parts) {
    double[] v = new SplittableRandom(1).doubles(automatic.operator().cols(), 1, 2).toArray();
    double[] b = new double[automatic.operator().rows()];
    double[] x = new double[v.length];
    automatic.operator().multiply(v, b);
    SolveResult result = automatic.tolerance(TOLERANCE).solve(b, x);

    double error = result.errorEstimate() > TOLERANCE ? result.errorEstimate() : TOLERANCE;
    double[] motion = new double[v.length / parts];
    for (int i = 0; i < v.length; i++) {
      motion[i / parts] = Math.hypot(motion[i / parts], v[i] - x[i]);
    }
    FreeMotion found = new FreeMotion(motion, MARGIN * error);
    return result.converged() && !found.moving.isEmpty() ? Optional.of(found) : Optional.empty();
  }

  void addTo(Page page, @Nullable NodePositions nodes) {
    page.section(
        "Where the matrix is free",
        String.format(
            Locale.ROOT,
            "%,d of the %,d unknowns can move with no load. Counted from 0, they are: %s. The chart"
                + " shows one such motion.",
            moving.cardinality(),
            sizes.length,
            ranges()));
    page.chart(
        Chart.lines(
            new Chart.Axis("unknown", false),
            new Chart.Axis("share of the largest motion", false),
            List.of(new Chart.Series("motion", profile()))));
    // With Lagrange multipliers among the unknowns, a node's own cannot be told by their place.
    if (nodes != null
        && nodes.dimensions() > 1
        && sizes.length % (nodes.values().length / nodes.dimensions()) == 0) {
      addNodes(page, nodes);
    }
  }

  private String ranges() {
    List<String> ranges = new ArrayList<>();
    for (int first = moving.nextSetBit(0), end; first >= 0; first = moving.nextSetBit(end)) {
      if (ranges.size() == MAX_RANGES) {
        return String.join(", ", ranges) + " and more";
      }
      end = moving.nextClearBit(first);
      ranges.add(end == first + 1 ? String.valueOf(first) : first + " to " + (end - 1));
    }
    return String.join(", ", ranges);
  }

  /** Of many unknowns, the largest motion in each stretch is drawn. */
  private List<Chart.Point> profile() {
    List<Chart.Point> points = new ArrayList<>();
    int stride = Math.ceilDiv(sizes.length, MAX_POINTS);
    for (int first = 0; first < sizes.length; first += stride) {
      int end = Math.min(sizes.length, first + stride);
      points.add(new Chart.Point(first, Arrays.stream(sizes, first, end).max().orElseThrow()));
    }
    return points;
  }

  /** Draws the nodes along the two axes on which they spread most. */
  private void addNodes(Page page, NodePositions nodes) {
    int dimensions = nodes.dimensions();
    double[] at = nodes.values();
    int count = at.length / dimensions;
    int perNode = sizes.length / count;
    int[] axes =
        IntStream.range(0, dimensions)
            .boxed()
            .sorted(Comparator.comparingDouble(axis -> -spread(nodes, axis)))
            .limit(2)
            .sorted()
            .mapToInt(axis -> axis)
            .toArray();

    List<Chart.Point> held = new ArrayList<>();
    List<Chart.Point> free = new ArrayList<>();
    for (int node = 0; node < count; node++) {
      (moving.get(node * perNode, (node + 1) * perNode).isEmpty() ? held : free)
          .add(new Chart.Point(at[node * dimensions + axes[0]], at[node * dimensions + axes[1]]));
    }
    page.chart(
        Chart.dots(
            new Chart.Axis("xyz".substring(axes[0], axes[0] + 1), false),
            new Chart.Axis("xyz".substring(axes[1], axes[1] + 1), false),
            List.of(
                new Chart.Series("held nodes", sample(held)),
                new Chart.Series("nodes that can move", sample(free)))));
  }

  private static double spread(NodePositions nodes, int axis) {
    DoubleSummaryStatistics range =
        IntStream.range(0, nodes.values().length / nodes.dimensions())
            .mapToDouble(node -> nodes.values()[node * nodes.dimensions() + axis])
            .summaryStatistics();
    return range.getMax() - range.getMin();
  }

  private static List<Chart.Point> sample(List<Chart.Point> points) {
    SplittableRandom random = new SplittableRandom(1);
    return points.stream().filter(_ -> random.nextInt(points.size()) < MAX_POINTS).toList();
  }
}
