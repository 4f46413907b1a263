package org.sparsetune.internal.precond;

import java.util.Arrays;
import org.sparsetune.internal.matrix.Csr;
import org.sparsetune.internal.matrix.CsrCells;
import org.sparsetune.internal.order.LevelSearch;

/**
 * Guesses the size of a matrix's complete factors without ordering it, in the time of about twenty
 * multiplies.
 *
 * <p>Each level of a breadth-first search cuts a ball of V rows off the graph with a separator of S
 * rows. Nested dissection makes about n / V cuts of that kind, which cost S³ operations and S²
 * entries each. From a root at the graph's rim, the sum over all scales is within a factor of two
 * on solid meshes, seven-point grids and frames. It is up to four times too low for wider stars on
 * a grid, and far too high for networks, which minimum degree suits. A line or a surface gets no
 * arithmetic at all, which leaves the choice to an analysis.
 *
 * @param isLowerBound whether the search stopped as soon as the factors proved too dear
 * @param flops of a symmetric factorisation; one with L and U takes twice as many, and twice the
 *     bytes
 */
public record FactorEstimate(double flops, double bytes, boolean isLowerBound) {
  private static final double FLOPS_PER_CUBE = 0.75;

  /**
   * With five or six neighbours a node, a solid is a regular grid. Its levels are then as thin as
   * the best cuts, where those of other meshes are thicker.
   */
  private static final double FLOPS_PER_CUBE_OF_GRIDS = 2.4;

  private static final double BYTES_PER_SQUARE = 7;
  private static final double BYTES_PER_ROW = 100;

  /** The factors of a line or a surface take little arithmetic, and about so much memory. */
  private static final double FLAT_BYTES_PER_ROW = 500;

  /** Twice the radius holds four times the rows in a plane, and nearly eight times in space. */
  private static final double MAX_FLAT_GROWTH = 4.5;

  /** A ball with more than one row in so many meets the boundary, and then grows as a flat one. */
  private static final int ROWS_PER_BALL_ROW = 16;

  /** Smaller balls come first, since they often show that factors are too dear. */
  private static final int BALL_HALVINGS = 6;

  private static final int LEAST_BALL = 2000;

  /** The first ball's sum, times this, stayed under the true arithmetic on all the benchmarks. */
  private static final double LEAST_FLOPS_PER_CUBE = 0.3;

  /** Takes how many consecutive unknowns form a node, and the most arithmetic that could pay. */
  public static FactorEstimate of(Csr matrix, int blockSize, double maxFlops) {
    int nodes = matrix.rows() / blockSize;
    Levels first = new Levels(matrix, blockSize, longestOfSomeRows(matrix) / blockSize);
    int largest = nodes / ROWS_PER_BALL_ROW;
    for (int halvings = BALL_HALVINGS; halvings >= 0; halvings--) {
      first.growTo(Math.max(largest >> halvings, Math.min(largest, LEAST_BALL)));
      double least = LEAST_FLOPS_PER_CUBE * first.sumOverCuts(3);
      if (!first.isFlat() && least > maxFlops) {
        return new FactorEstimate(least, FLAT_BYTES_PER_ROW * matrix.rows(), true);
      }
    }
    if (first.isFlat()) {
      return new FactorEstimate(0, FLAT_BYTES_PER_ROW * matrix.rows(), false);
    }
    first.growTo(nodes);
    Levels levels = new Levels(matrix, blockSize, first.search.node(first.search.reached() - 1));
    levels.growTo(nodes / 2);
    double bytes = BYTES_PER_SQUARE * levels.sumOverCuts(2) + BYTES_PER_ROW * matrix.rows();
    double neighbours = (double) matrix.nonzeros() / matrix.rows() / blockSize - 1;
    double perCube = neighbours > 5 && neighbours <= 6 ? FLOPS_PER_CUBE_OF_GRIDS : FLOPS_PER_CUBE;
    return new FactorEstimate(perCube * levels.sumOverCuts(3), bytes, false);
  }

  /** A row of the identity would be a poor root. */
  private static int longestOfSomeRows(Csr matrix) {
    int longest = 0;
    for (int sixth = 1; sixth < 6; sixth++) {
      int row = (int) ((long) sixth * matrix.rows() / 6);
      longest = matrix.view().rowLength(row) > matrix.view().rowLength(longest) ? row : longest;
    }
    return longest;
  }

  /** A breadth-first search over the nodes, each of which is known by its first row. */
  private static final class Levels {
    private final CsrCells a;
    private final int blockSize;

    private final int nodes;
    final LevelSearch search;

    /** For each level that is done, the nodes up to it, and those of it that touch the next. */
    private int[] ball = new int[64];

    private int[] separator = new int[64];
    private int count;

    Levels(Csr matrix, int blockSize, int root) {
      a = new CsrCells(matrix);
      this.blockSize = blockSize;
      nodes = matrix.rows() / blockSize;
      search = new LevelSearch(nodes);
      search.reach(root);
    }

    void growTo(int wanted) {
      for (; !search.isDone() && search.visited() <= wanted; count++) {
        if (count == ball.length) {
          ball = Arrays.copyOf(ball, 2 * count);
          separator = Arrays.copyOf(separator, 2 * count);
        }
        ball[count] = search.reached();
        search.visitLevel(node -> separator[count] += visit(node) ? 1 : 0);
      }
    }

    /** Queues a node's unseen neighbours, and returns whether it has any in the next level. */
    private boolean visit(int node) {
      int farthest = 0;
      int row = node * blockSize;
      for (long k = a.rowStart(row), end = a.rowEnd(row); k < end; k++) {
        int other = blockSize == 1 ? a.column(k) : a.column(k) / blockSize;
        farthest = Math.max(farthest, search.reach(other));
      }
      return farthest > search.level();
    }

    boolean isFlat() {
      return growth() <= MAX_FLAT_GROWTH;
    }

    /** Returns the nodes of the ball over those within half its radius. */
    private double growth() {
      int radius = count - 1;
      if (radius == 1) {
        return ball[1]; // a root that reaches so much in one step lies in no surface
      }
      return 2.0 * ball[radius] / (ball[radius / 2] + ball[(radius + 1) / 2]);
    }

    /** Returns the sum of a power of the separators' rows over the cuts of all scales so far. */
    double sumOverCuts(int power) {
      double sum = 0;
      for (int k = 1; k < count; k++) {
        double cuts = (double) nodes / ball[k] * (ball[k] - ball[k - 1]) / ball[k];
        sum += cuts * StrictMath.pow((double) blockSize * thinnestNear(k), power);
      }
      return sum;
    }

    /** In a frame, a level through the joints is far thinner than its neighbours. */
    private int thinnestNear(int k) {
      int least = separator[k];
      for (int j = k - k / 10; j < k; j++) {
        least = Math.min(least, separator[j]);
      }
      return least;
    }
  }
}
