package org.sparsetune.spark.internal.multigrid;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.sparsetune.spark.internal.cluster.Packet;
import org.sparsetune.spark.internal.local.RowReader;
import org.sparsetune.spark.internal.tuned.TunedBlock;
import org.sparsetune.spark.internal.tuned.TunedMatrix;

/**
 * What some rows of each block show of a square matrix.
 *
 * @param nodeSize how many consecutive unknowns form a node, such as the three of a solid
 */
public record Sample(int nodeSize) {
  private static final int ROWS_PER_BLOCK = 256;
  private static final int MAX_NODE_SIZE = 6;

  /** This share of a true node's rows have the pattern of the row after them. */
  private static final double TWINS = 0.85;

  /** Rows whose entries of the other sign add up to less of the diagonal converge by Jacobi. */
  private static final double WEAK_STRENGTH = 0.8;

  private static final double MIN_STRONG_ROWS = 0.1;

  private static final int STRONG = 1;
  private static final int TWIN = 2;

  public static Sample of(TunedMatrix matrix, double[] diagonal) throws Unsuited {
    DoubleSummaryStatistics entries = Arrays.stream(diagonal).summaryStatistics();
    if (!Double.isFinite(entries.getMin()) || !Double.isFinite(entries.getMax())) {
      throw new Unsuited("the diagonal is empty or not finite");
    }
    if (entries.getMin() < 0 && entries.getMax() > 0) {
      throw new Unsuited("the diagonal has both signs");
    }
    Map<Integer, Integer> marks = new HashMap<>();
    for (Packet answer : matrix.blocks().ask((block, _) -> mark(block))) {
      int[] rows = answer.ints();
      int[] found = answer.ints();
      IntStream.range(0, rows.length).forEach(k -> marks.put(rows[k], found[k]));
    }
    if (share(marks, _ -> true, STRONG) < MIN_STRONG_ROWS) {
      throw new Unsuited("the diagonal outweighs the entries of the other sign");
    }
    return new Sample(
        IntStream.iterate(MAX_NODE_SIZE, nodeSize -> nodeSize > 1, nodeSize -> nodeSize - 1)
            .filter(nodeSize -> diagonal.length % nodeSize == 0)
            .filter(nodeSize -> share(marks, row -> (row + 1) % nodeSize != 0, TWIN) >= TWINS)
            .findFirst()
            .orElse(1));
  }

  private static double share(Map<Integer, Integer> marks, IntPredicate rows, int mark) {
    return marks.keySet().stream()
        .filter(rows::test)
        .mapToInt(row -> Integer.signum(marks.getOrDefault(row, 0) & mark))
        .average()
        .orElse(0);
  }

  /** Leaves out rows of one entry, which hold boundary values. */
  private static byte[] mark(TunedBlock block) {
    int[] rows =
        new SplittableRandom(1)
            .ints(ROWS_PER_BLOCK, 0, block.matrix.rows())
            .filter(row -> block.matrix.rowLength(row) > 1)
            .toArray();
    return Packet.of(
        IntStream.of(rows).map(row -> block.firstRow + row).toArray(),
        IntStream.of(rows).map(row -> mark(block, row)).toArray());
  }

  private static int mark(TunedBlock block, int i) {
    RowReader row = new RowReader(block.matrix);
    RowReader next = new RowReader(block.matrix);
    row.read(i);
    next.read(Math.min(i + 1, block.matrix.rows() - 1));
    int own = block.firstRow + i;
    double diagonal =
        block.columns.contains(own) ? block.matrix.get(i, block.columns.rank(own) - 1) : 0;
    double strength = Arrays.stream(row.values).map(value -> Math.max(0, -value / diagonal)).sum();
    return (strength < WEAK_STRENGTH ? 0 : STRONG)
        | (Arrays.equals(row.columns, next.columns) ? TWIN : 0);
  }
}
